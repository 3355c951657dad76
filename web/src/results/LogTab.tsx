import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import type { JournalEntry, JournalLog } from "../api/schema";
import { Code } from "../code";
import { ActionButton } from "../editor/ActionButtons";
import { useEditor, usePart } from "../editor/context";
import { useLog, useOutcome } from "../editor/queries";
import { Folded, Pairs } from "../editor/Summary";
import { boxOf, nodeShown } from "../editor/state";
import { bytes, clock, duration, moment, sentence } from "../ui/format";
import { Empty } from "../ui/Notice";
import { Status } from "../ui/Status";
import { runUrl } from "../ui/urls";
import { RunLink, shortCommit } from "./Header";
import { JobControls, Jobs } from "./Jobs";
import { Log } from "./Log";
import { ExportButton } from "./NodeHeader";

const filters: Record<string, (entry: JournalEntry) => boolean> = {
  All: () => true,
  Messages: ({ kind }) => kind === "message",
  Warnings: ({ level }) => level === "warning",
  Errors: ({ level }) => level === "error",
};

export function LogTab(): ReactNode {
  const editor = useEditor();
  const node = usePart((state) => boxOf(state, nodeShown(state)));
  const ofNode = usePart((state) => state.logOf === "node") && node?.role === "node";
  return (
    <>
      <div className="flex h-9 shrink-0 items-center gap-1.5 border-b pr-2 pl-1.5">
        <button
          type="button"
          className="toggle"
          aria-pressed={ofNode}
          disabled={node?.role !== "node"}
          onClick={() => editor.showLog("node")}
        >
          This node
        </button>
        <button type="button" className="toggle mr-auto" aria-pressed={!ofNode} onClick={() => editor.showLog("pipe")}>
          Runs from this editor
        </button>
        {!ofNode && <JobControls />}
      </div>
      {ofNode ? <NodeLog node={node.id} /> : <Jobs />}
    </>
  );
}

function NodeLog({ node }: { node: string }): ReactNode {
  const { data, error } = useLog();
  const file = useOutcome()?.file;
  const [filter, setFilter] = useState("All");
  if (error || !data) return error && <Empty>{sentence(error.message)}</Empty>;
  const { log, current } = data;
  if (!log) {
    return (
      <Empty>
        {node} has not run in this environment.
        <ActionButton name="runShown" label />
      </Empty>
    );
  }
  const lines = log.timeline.filter(filters[filter] ?? Boolean);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section aria-label="The node's latest run" tabIndex={0} className="min-h-0 flex-1 overflow-auto *:border-b *:px-3 *:py-2">
      <Summary log={log} current={current} />
      {file && (
        <div className="flex items-center gap-3">
          <span className="min-w-0 flex-1 truncate">
            {file.name}, {bytes(file.bytes)}
            {file.run && (
              <>
                , written {moment(file.run.started)} by <RunLink id={file.run.id} />
              </>
            )}
          </span>
          <ExportButton node={node} file={file} label="Download exported data" />
        </div>
      )}
      <div>
        <div className="flex items-center gap-1.5">
          <h3 className="heading mr-2">Timeline</h3>
          {Object.entries(filters).map(([name, keeps]) => (
            <button key={name} type="button" className="toggle" aria-pressed={name === filter} onClick={() => setFilter(name)}>
              {name} {log.timeline.filter(keeps).length}
            </button>
          ))}
        </div>
        <div className="-mx-3">
          <Log lines={lines} />
        </div>
      </div>
      <div>
        <Folded title="Executed SQL">
          <Executed log={log} />
        </Folded>
      </div>
    </section>
  );
}

function Summary({ log: { run, node, warnings }, current }: { log: JournalLog; current?: boolean }): ReactNode {
  const ended = run.seconds === null ? "" : clock(new Date(Date.parse(run.started) + run.seconds * 1000).toISOString());
  const facts: [string, ReactNode][] = [
    [
      "Status",
      <Status key="" status={node.status}>
        {node.reused ? "Up to date" : node.blocked_by && "Blocked"}
      </Status>,
    ],
    ["Started", moment(run.started)],
    ["Ended", ended && `${ended}, after ${duration(run.seconds)}`],
    ["Definition", current !== undefined && (current ? "as it is now" : "changed since")],
    ["Commit", shortCommit(run.commit)],
    ["By", `${run.user}, from the ${run.trigger}`],
    ["Scope", run.command],
    ["Warnings", String(warnings)],
  ];
  return (
    <div className="flex items-start gap-3">
      <dl className="flex min-w-0 flex-1 flex-wrap gap-x-6 gap-y-1.5">
        {facts.map(
          ([name, fact]) =>
            fact && (
              <div key={name} className="min-w-0">
                <dt className="text-quiet text-xs">{name}</dt>
                <dd className="break-words tabular-nums">{fact}</dd>
              </div>
            ),
        )}
      </dl>
      <Link className="link shrink-0" href={runUrl(run.id)}>
        Open run {run.id} in History
      </Link>
    </div>
  );
}

function Executed({ log: { statements, variables, computed_in } }: { log: JournalLog }): ReactNode {
  const values = Object.assign({}, variables, ...statements.map((statement) => statement.values));
  return (
    <div className="grid gap-2 *:min-w-0">
      {computed_in && (
        <p className="text-quiet">
          The result was reused. This is the SQL of <RunLink id={computed_in} />, which computed it.
        </p>
      )}
      {statements.length === 0 ? (
        <p className="text-quiet">The run executed no SQL for this node.</p>
      ) : (
        <div className="flex rounded-md border bg-well">
          <Code label="Executed SQL" language="sql" value={statements.map(({ sql }) => `${sql};`).join("\n\n")} />
        </div>
      )}
      <h4 className="heading">Values</h4>
      <div className="max-w-md">
        <Pairs pairs={Object.entries(values)} />
      </div>
    </div>
  );
}
