import { CircleCheck, Eye, History, type LucideIcon, RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useStore } from "zustand";
import type { StoreRun } from "../api/schema";
import { pageSize, roomFor, type Shown } from "../state/pages";
import type { Previewer } from "../state/previewer";
import { isAll, isPlain } from "../state/samples";
import { useEnvironment } from "../state/settings";
import { classes, count, duration, grouped, moment } from "../ui/format";
import { runUrl } from "../ui/urls";
import { DownloadMenu } from "./Downloads";

const badges: Record<string, [string, LucideIcon, string, string]> = {
  valid: ["Valid", CircleCheck, "text-good", "A run computed and tested these rows, and nothing behind them has changed."],
  stale: ["Stale", History, "bg-warn-wash text-warn", "These rows are from before a change."],
  preview: ["Preview", Eye, "text-quiet", "These rows were computed just now. No test has vouched for them."],
};

function Badge({ state }: { state: string }): ReactNode {
  const [label, Icon, colours, meaning] = badges[state] ?? [];
  return (
    Icon && (
      <span data-state={state} title={meaning} className={classes("badge", colours)}>
        <Icon /> {label}
      </span>
    )
  );
}

export function RunLink({ id }: { id: string }): ReactNode {
  return (
    <Link className="link" href={runUrl(id)}>
      run {id}
    </Link>
  );
}

export const shortCommit = (commit: string): string => commit.replace(/^([0-9a-f]{7})[0-9a-f]*/, "$1");

function MadeBy({ run }: { run: StoreRun }): ReactNode {
  // Environments share a result whose values agree.
  const elsewhere = run.environment !== useEnvironment() && `in ${run.environment}`;
  const facts = [elsewhere, moment(run.started), duration(run.seconds), shortCommit(run.commit)].filter(Boolean).join(" · ");
  return (
    <span className="truncate text-quiet tabular-nums" title={facts}>
      <RunLink id={run.id} /> · {facts}
    </span>
  );
}

function rowCount(shown: Shown, whole?: boolean): string {
  const { look, total, all } = shown;
  if (whole && !isPlain(look)) return all === undefined || look.failing ? "" : count(all, "row");
  const noun = look.failing ? "failing row" : "row";
  const chosen = total === undefined ? `${grouped(roomFor(shown) - pageSize)}+` : grouped(total);
  if (!look.search && isAll({ ...look.sample, sort: [] })) return total === undefined ? `${chosen} ${noun}s` : count(total, noun);
  return all === undefined ? `${chosen} of the ${noun}s` : `${chosen} of ${count(all, noun)}`;
}

type Props = {
  previewer: Previewer;
  /** The box whose rows are wanted. Nothing is said of any other's. */
  box?: string;
  /** What is below is about the whole result, whatever sample the grid has. */
  whole?: boolean;
  /** The rows are no node's, so they are neither valid nor a preview. */
  plain?: boolean;
  children: ReactNode;
  actions?: ReactNode;
};

/** Says what the rows on screen are, and how many. */
export function Header({ previewer, box, whole, plain, children, actions }: Props): ReactNode {
  const shown = useStore(previewer.store, ({ shown }) => (shown?.look.box === box ? shown : undefined));
  const rows = useStore(previewer.store, ({ latest }) =>
    latest?.look.box === box && latest?.rows?.columns.length ? latest.rows : undefined,
  );
  const behind = useStore(previewer.store, (preview) => preview.behind);
  return (
    <header className="flex h-9 shrink-0 items-center gap-2.5 border-b pr-2 pl-3">
      {children}
      {rows && !plain && <Badge state={rows.state} />}
      {rows?.run && <MadeBy run={rows.run} />}
      <span
        role="status"
        className="ml-auto shrink-0 text-quiet tabular-nums"
        title={rows && `Fetched in ${duration(rows.seconds)}`}
      >
        {rows &&
          [shown?.rows === rows && rowCount(shown, whole), count(rows.columns.length, "column")].filter(Boolean).join(" · ")}
        {rows?.sample && (
          <span className="text-warn" title={rows.sample.join("\n")}>
            {" "}
            · from a development sample
          </span>
        )}
      </span>
      {behind && (
        <button type="button" className="button h-6" title="A table has changed since" onClick={() => previewer.again()}>
          <RefreshCw /> Show the latest
        </button>
      )}
      {actions}
      <DownloadMenu look={shown?.rows === rows ? shown?.look : undefined} />
    </header>
  );
}
