import { ChevronRight, CircleCheck, CircleDashed, CircleX, type LucideIcon, TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import type { PreviewTest } from "../api/schema";
import { Code } from "../code";
import { ActionButton } from "../editor/ActionButtons";
import { useEditor, usePart } from "../editor/context";
import { useOutcomeQuery } from "../editor/queries";
import { boxOf, nodeShown } from "../editor/state";
import { classes, count, moment, sentence } from "../ui/format";
import { Empty } from "../ui/Notice";
import { runUrl } from "../ui/urls";
import { RunLink } from "./Header";
import { Position } from "./ProblemsTab";

type Outcome = "passed" | "warning" | "error" | "not run";

const looks: Record<Outcome, [LucideIcon, string]> = {
  error: [CircleX, "text-bad"],
  warning: [TriangleAlert, "text-warn"],
  passed: [CircleCheck, "text-good"],
  "not run": [CircleDashed, "text-quiet"],
};

const outcomeOf = ({ failures, severity }: { failures?: number; severity: string }): Outcome =>
  failures === undefined ? "not run" : failures === 0 ? "passed" : (severity as Outcome);

function Mark({ outcome, children }: { outcome: Outcome; children: ReactNode }): ReactNode {
  const [Icon, colour] = looks[outcome];
  return (
    <span className={classes("inline-flex items-center gap-1.5 whitespace-nowrap align-top", colour)}>
      <Icon /> {children}
    </span>
  );
}

/** Such as "1 error, 2 passed", the worst first. */
export function TestCounts({ tests }: { tests: PreviewTest[] }): ReactNode {
  return (Object.keys(looks) as Outcome[]).map((outcome) => {
    const { length } = tests.filter((test) => outcomeOf(test) === outcome);
    const counted = outcome === "error" || outcome === "warning" ? count(length, outcome) : `${length} ${outcome}`;
    return (
      length > 0 && (
        <Mark key={outcome} outcome={outcome}>
          {counted}
        </Mark>
      )
    );
  });
}

export function TestsTab(): ReactNode {
  const node = usePart((state) => boxOf(state, nodeShown(state)));
  const { data, error } = useOutcomeQuery();
  if (node?.role !== "node") return <Empty>Select a node to see its tests.</Empty>;
  if (error || !data) return error && <Empty>{sentence(error.message)}</Empty>;
  const { tests } = data;
  if (tests.length === 0)
    return <Empty>{node.name} has no tests. Add one in its settings, or create one from a sample's filter.</Empty>;
  return (
    <>
      <div role="status" className="flex h-9 shrink-0 items-center gap-4 border-b pr-2 pl-3">
        <TestCounts tests={tests} />
        {tests.some(({ failures }) => failures === undefined) && <ActionButton name="runShown" label="Run" className="ml-auto" />}
      </div>
      <div className="min-h-0 flex-1 overflow-auto">
        <table aria-label="Tests" className="list-table">
          <thead className="sticky top-0 z-10 bg-well">
            <tr>
              <th>Status</th>
              <th className="w-full">Test</th>
              <th>Severity</th>
              <th>Output</th>
              <th className="text-right">Failing</th>
              <th>Last ten runs</th>
            </tr>
          </thead>
          {tests.map((test) => (
            <Test key={`${node.id} ${test.id}`} test={test} />
          ))}
        </table>
      </div>
    </>
  );
}

function Test({ test }: { test: PreviewTest }): ReactNode {
  const editor = useEditor();
  const [chosen, setChosen] = useState<boolean>();
  const { failures, failing_since: since, runs } = test;
  const open = chosen ?? Boolean(failures);
  return (
    <tbody>
      <tr className="*:whitespace-nowrap">
        <td>
          <button type="button" aria-expanded={open} className="-ml-1.5 flex items-center gap-1" onClick={() => setChosen(!open)}>
            <ChevronRight className={open ? "rotate-90 text-quiet" : "text-quiet"} />
            <Mark outcome={outcomeOf(test)}>{sentence(`${outcomeOf(test)} `)}</Mark>
          </button>
        </td>
        <td className="max-w-0 truncate font-medium">{test.name}</td>
        <td className="text-quiet">{test.severity}</td>
        <td className="text-quiet">{test.node}</td>
        <td className="text-right tabular-nums">{failures !== undefined && count(failures, test.unit ?? "row")}</td>
        <td>
          <div className="-my-0.5 flex w-60">
            {runs.toReversed().map((verdict) => {
              const [Icon, colour] = looks[outcomeOf(verdict)];
              const told = `Run ${verdict.run}, ${moment(verdict.at)}: ${verdict.failures ? `failed for ${count(verdict.failures, test.unit ?? "row")}` : "passed"}`;
              return (
                <Link
                  key={verdict.run}
                  href={runUrl(verdict.run)}
                  aria-label={told}
                  title={told}
                  className={classes("grid size-6 place-items-center", colour)}
                >
                  <Icon />
                </Link>
              );
            })}
          </div>
        </td>
      </tr>
      {open && (
        <tr>
          <td colSpan={6} className="max-w-0 border-t-0! pt-0! pl-8!">
            {test.built_in ? (
              <p className="text-quiet">This kind of node checks this by itself.</p>
            ) : (
              <div className="flex rounded-md border bg-well">
                <Code label={`Query of ${test.name}`} language="sql" value={test.sql} />
              </div>
            )}
            <div className="flex items-center gap-3 pt-1.5">
              {since && failures !== 0 && (
                <span className="text-quiet">
                  Failing since <RunLink id={since.run} />, {moment(since.at)}
                </span>
              )}
              <span className="flex-1" />
              <Position problem={test.where} label="Edit the test" />
              <button type="button" className="button h-6" disabled={failures === 0} onClick={() => editor.showFailing(test.id)}>
                Show the failing rows
              </button>
            </div>
          </td>
        </tr>
      )}
    </tbody>
  );
}
