import { Download } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useStore } from "zustand";
import type { Previewer } from "../state/previewer";
import { download } from "../ui/files";
import { classes, count, duration } from "../ui/format";
import { useElapsed } from "../ui/hooks";
import { IconButton } from "../ui/IconButton";
import { Empty, Notice } from "../ui/Notice";
import { Prose } from "../ui/Prose";
import { complain } from "../ui/toast";
import { toCsv } from "./csv";
import { Grid } from "./Grid";

type Props = {
  previewer: Previewer;
  /** Names a download. */
  name: string;
  banner: ReactNode;
  /** Why there are no rows, if the caller knows better than the preview. */
  excuse?: ReactNode;
  /** No preview is being asked for, so the rows may be out of date. */
  paused?: boolean;
};

/** A preview's rows, under a line that states their scope. */
export function Rows({ previewer, name, banner, excuse, paused }: Props): ReactNode {
  const { shown, latest, since, view } = useStore(previewer);
  const rowless = paused || (latest && latest.look !== shown?.look);
  const problem = latest?.failure ?? latest?.rows?.problems[0]?.message;
  const rows = shown?.rows;
  const save = (): void => {
    try {
      if (rows) download(`${name}.csv`, toCsv(rows));
    } catch (error) {
      complain(error);
    }
  };
  const retry = (latest?.failure || latest?.rows?.key) && (
    <button type="button" className="button" onClick={previewer.again}>
      Try again
    </button>
  );
  return (
    <>
      <div className="flex h-9 shrink-0 items-center gap-3 border-b pr-2 pl-3">
        {banner}
        <span className="flex-1" />
        {rows && (
          <span role="status" className="shrink-0 text-quiet tabular-nums" title={`Computed in ${duration(rows.seconds)}`}>
            {rows.more
              ? `First ${count(rows.rows.length, "row")}; there are more`
              : count(rows.rows.length, shown.look.search ? "matching row" : "row")}
            {rows.sample && (
              <span className="text-warn" title={rows.sample.join("\n")}>
                {" "}
                · from a sample
              </span>
            )}
          </span>
        )}
        <Search value={view.search ?? ""} previewer={previewer} />
        <IconButton icon={Download} label="Download these rows as CSV" className="-ml-2" disabled={!rows} onClick={save} />
      </div>
      {rowless && !since && (
        <Notice tone={excuse || !problem ? "info" : "bad"} actions={retry}>
          {excuse ?? <Prose>{problem ?? "There are no rows to show yet."}</Prose>}
          {shown && <span> (The rows below are from before.)</span>}
        </Notice>
      )}
      {!rowless && (
        <div className="max-h-20 shrink-0 overflow-auto">
          {rows?.notes.map(({ message, warning }) => (
            <Notice key={message} tone={warning ? "warn" : "info"}>
              <Prose>{message}</Prose>
            </Notice>
          ))}
        </div>
      )}
      {shown && (
        <div
          aria-busy={Boolean(since)}
          data-rows-of={shown.look.box}
          className={classes("veiled flex min-h-0 flex-1 flex-col", Boolean(since || rowless) && "outdated")}
        >
          <Grid rows={shown.rows} view={shown.look} onSort={previewer.setView} />
          {shown.rows.rows.length === 0 && (
            <Empty>{shown.look.search ? "No row matches the search." : "The result has no rows."}</Empty>
          )}
        </div>
      )}
    </>
  );
}

function Search({ value, previewer }: { value: string; previewer: Previewer }): ReactNode {
  const [typed, setTyped] = useState<string>();
  useEffect(() => {
    if (typed === undefined) return;
    const timer = setTimeout(() => {
      previewer.setView({ search: typed });
      setTyped(undefined);
    }, 250);
    return () => clearTimeout(timer);
  }, [typed, previewer]);
  return (
    <input
      type="search"
      aria-label="Search all rows"
      placeholder="Search all rows"
      className="input w-40"
      value={typed ?? value}
      onChange={(event) => setTyped(event.target.value)}
    />
  );
}

/** Tells of a preview that takes over a second: how long so far, how far if the engine knows, and how to stop it. */
export function Waiting({ previewer }: { previewer: Previewer }): ReactNode {
  const { since, progress } = useStore(previewer);
  const seconds = useElapsed(since);
  if (seconds < 1) return null;
  const percent = progress?.share === undefined ? undefined : Math.floor(progress.share * 100);
  return (
    <div className="flex min-w-0 items-center gap-2 text-quiet tabular-nums">
      {percent !== undefined && (
        <div className="absolute top-0 left-0 h-0.5 bg-accent transition-[width]" style={{ width: `${percent}%` }} />
      )}
      <span className="truncate">
        Previewing… {progress?.label.startsWith("computing") ? "" : progress?.label && `${progress.label} · `}
        {percent !== undefined && `${percent}% · `}
        {seconds} s
      </span>
      <button type="button" className="button h-6" onClick={previewer.cancel}>
        Cancel preview
      </button>
    </div>
  );
}
