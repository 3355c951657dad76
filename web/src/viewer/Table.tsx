import { type ReactNode, useCallback } from "react";
import type { SampleOrder, View } from "../api/schema";
import { Grid } from "../grid/Grid";
import { classes, count, grouped } from "../ui/format";
import { Notes } from "../ui/Notes";
import { Empty } from "../ui/Notice";
import { Problem } from "./Problem";
import { beforeSort, canonical } from "./settings";
import { type Shown, type ViewRows, wholeRows } from "./useRows";

type Props = { view: View; rows: ViewRows; onSort(sort: SampleOrder[]): void };

const unsorted: SampleOrder[] = [];
const noPaging = (): void => undefined;

export function scopeOf({ rows: { rows, more, columns }, total }: Shown): string {
  const first = `First ${grouped(rows.length)} ${total === undefined ? "rows" : `of ${count(total, "row")}`}`;
  return `${more ? first : count(rows.length, "row")} · ${count(columns.length, "column")}`;
}

export function Table({ view, rows: { shown, problems, busy, again }, onSort }: Props): ReactNode {
  const [problem] = problems;
  const mend =
    problem?.setting === "sort" ? { action: "Remove the sort", onAct: () => onSort([]) } : { action: "Try again", onAct: again };
  return (
    <>
      {problem && <Problem problem={problem} {...mend} after={shown && "(The rows below are from before.)"} />}
      {!problem && <Notes notes={shown?.rows.notes} />}
      {shown && (
        <div
          aria-busy={busy}
          className={classes("veiled flex min-h-0 flex-1 flex-col", (busy || Boolean(problem)) && "outdated")}
        >
          <Cells {...{ shown, view, onSort }} />
          {shown.rows.rows.length === 0 && (
            <Empty>{shown.target.view?.filters ? "No row passes the filters." : "There are no rows."}</Empty>
          )}
        </div>
      )}
    </>
  );
}

function Cells({ shown, view, onSort }: Omit<Props, "rows"> & { shown: Shown }): ReactNode {
  const { rows, target } = shown;
  const computed = target.view ?? view;
  // A header of rows from before may name a column that the view no longer has.
  const current = canonical(beforeSort(computed)) === canonical(beforeSort(view));
  return (
    <Grid
      columns={rows.columns}
      count={rows.rows.length}
      rowAt={useCallback((index: number) => rows.rows[index] && { cells: rows.rows[index] }, [rows])}
      onRange={noPaging}
      clip={rows.clip}
      inFull={(first, last) => wholeRows(shown, first, last)}
      dataset={canonical({ source: computed.source, pivot: computed.pivot })}
      order={JSON.stringify([target, rows.key])}
      sort={(current ? view : computed).sort ?? unsorted}
      onSort={(sort) => current && onSort(sort)}
      labels={view.pivot?.hide_repeats ? computed.pivot?.rows?.length : 0}
    />
  );
}
