import { type ReactNode, useCallback } from "react";
import { useStore } from "zustand";
import { nameOf } from "../editor/graph";
import { Grid } from "../grid/Grid";
import type { Order } from "../grid/table";
import { roomFor, rowAt, type Shown } from "../state/pages";
import type { Previewer } from "../state/previewer";
import { classes, sentence } from "../ui/format";
import { Notes } from "../ui/Notes";
import { Empty, Notice } from "../ui/Notice";
import { Prose } from "../ui/Prose";

type Props = {
  previewer: Previewer;
  /** The box whose rows are wanted. */
  box: string;
  /** Why there are no rows, if the caller knows better than the preview. */
  excuse?: ReactNode;
  /** No preview is being asked for, so the rows may be out of date. */
  paused?: boolean;
  /** The caller tells of the problem itself. */
  told?: boolean;
  reveal?: { column: string };
};

const unsorted: Order[] = [];

function Again({ label, onClick }: { label: string; onClick: () => void }): ReactNode {
  return (
    <button type="button" className="button h-6" onClick={() => onClick()}>
      {label}
    </button>
  );
}

function Before({ shown: { look }, box }: { shown: Shown; box: string }): ReactNode {
  if (look.box === box) return " (The rows below are from before.)";
  return (
    <span>
      {" "}
      (The rows below are those of <span className="font-semibold">{nameOf(look.box)}</span>.)
    </span>
  );
}

/** The grid, under whatever there is to say about its rows. */
export function Rows({ previewer, box, excuse, paused, told, reveal }: Props): ReactNode {
  const { shown, latest, since, stuck, view } = useStore(previewer.store);
  const rowless = paused || (latest && latest.look !== shown?.look);
  const problem = latest?.failure ?? latest?.rows?.problems[0]?.message;
  const unfit = !excuse && latest?.rows?.unfit;
  const before = shown && <Before {...{ shown, box }} />;
  const reset = (): void => (view.search ? previewer.again({ search: "" }) : previewer.setSample({}));
  return (
    <>
      {rowless && !since && unfit && (
        <Notice tone="warn" actions={<Again label="Reset" onClick={reset} />}>
          <Prose>{`The sample does not apply: ${unfit.message}.${unfit.hint ? ` ${sentence(unfit.hint)}` : ""}`}</Prose>
          {before}
        </Notice>
      )}
      {rowless && !since && !unfit && !told && (
        <Notice
          tone={excuse || !problem ? "info" : "bad"}
          actions={(latest?.failure || latest?.rows?.key) && <Again label="Try again" onClick={previewer.again} />}
        >
          {excuse ?? <Prose>{problem ?? "There are no rows to show yet."}</Prose>}
          {before}
        </Notice>
      )}
      {stuck && (
        <Notice tone="warn" actions={<Again label="Try again" onClick={previewer.resume} />}>
          <Prose>{sentence(stuck)}</Prose>
        </Notice>
      )}
      {!rowless && <Notes notes={shown?.rows.notes} />}
      {shown && (
        <div
          aria-busy={Boolean(since)}
          data-rows-of={shown.look.box}
          className={classes("veiled flex min-h-0 flex-1 flex-col", Boolean(since || rowless) && "outdated")}
        >
          <Pages {...{ previewer, shown, reveal }} />
          {shown.total === 0 && <Empty>{whyEmpty(shown)}</Empty>}
        </div>
      )}
    </>
  );
}

function whyEmpty({ look }: Shown): string {
  if (look.search) return "No row matches the search.";
  if (look.sample?.filter) return "No row matches the filter.";
  return look.failing ? "No row fails the test." : "The result has no rows.";
}

function Pages({ previewer, shown, reveal }: Pick<Props, "previewer" | "reveal"> & { shown: Shown }): ReactNode {
  const { look, rows } = shown;
  return (
    <Grid
      columns={rows.columns}
      count={roomFor(shown)}
      rowAt={useCallback((index: number) => rowAt(shown, index), [shown])}
      onRange={previewer.onRange}
      clip={rows.clip}
      inFull={previewer.inFull}
      dataset={`${look.box} ${look.failing} ${look.query?.sql}`}
      order={JSON.stringify([rows.key, look.stale, look.sample, look.search])}
      sort={look.sample?.sort ?? unsorted}
      onSort={useCallback((sort: Order[]) => previewer.setSample({ ...previewer.state.view.sample, sort }), [previewer])}
      reveal={reveal}
    />
  );
}
