import type { UseQueryResult } from "@tanstack/react-query";
import { Download, RefreshCw } from "lucide-react";
import { Tabs } from "radix-ui";
import type { ReactNode } from "react";
import { useChanges } from "../api/changes";
import type { TabularColumn, View } from "../api/schema";
import { ChartPane } from "../chart/ChartPane";
import { downloadRows } from "../results/Downloads";
import { Waiting } from "../results/Waiting";
import { useEnvironment } from "../state/settings";
import { Notice } from "../ui/Notice";
import { Problem } from "./Problem";
import { asTable, beforePivot } from "./settings";
import { scopeOf, Table } from "./Table";
import { useTarget } from "./useColumns";
import type { Drafting } from "./useDraft";
import type { ViewRows } from "./useRows";

type Props = {
  view: View;
  /** What files are named after. */
  name: string;
  rows: ViewRows;
  /** Those of the chart. */
  columns: UseQueryResult<TabularColumn[]>;
  drafting: Drafting;
  onChange(view: View): void;
};

export function Result(props: Props): ReactNode {
  const { view, name, rows, drafting, onChange } = props;
  const environment = useEnvironment();
  const { tab = "table" } = view;
  const exportAs = (format: "csv" | "xlsx", title: string): ReactNode => {
    const run = (): void => {
      const shown = drafting.apply();
      if (shown) void downloadRows({ environment, box: name, view: asTable(shown), format });
    };
    return (
      <button type="button" className="button bare" title="Every row of the table, not only those shown" onClick={run}>
        <Download /> Export {title}
      </button>
    );
  };
  return (
    <Tabs.Root asChild value={tab} onValueChange={(tab) => onChange({ ...view, tab: tab as View["tab"] })}>
      <section aria-label="Results" className="flex min-h-0 flex-1 flex-col">
        <div className="relative flex h-9 shrink-0 items-center gap-1 border-b px-1.5">
          <Tabs.List aria-label="Results" className="flex h-full">
            <Tabs.Trigger value="table" className="tab">
              Table
            </Tabs.Trigger>
            <Tabs.Trigger value="chart" className="tab">
              Chart
            </Tabs.Trigger>
          </Tabs.List>
          <p role="status" aria-label="Scope of the table" className="truncate px-2 text-quiet tabular-nums">
            {tab === "table" && rows.shown && !rows.wait && rows.problems.length === 0 && scopeOf(rows.shown)}
          </p>
          {drafting.unapplied && <span className="badge border-transparent bg-warn-wash text-warn">Before your changes</span>}
          {tab === "table" && rows.outdated && (
            <button type="button" className="button h-6" title="A table may have changed since" onClick={rows.again}>
              <RefreshCw /> Show the latest
            </button>
          )}
          <div className="flex-1" />
          <Waiting wait={rows.wait} doing="Computing" cancel="Cancel preview" onCancel={rows.cancel} />
          {exportAs("csv", "CSV")}
          {exportAs("xlsx", "Excel")}
        </div>
        <Tabs.Content value={tab} forceMount tabIndex={-1} className="flex min-h-0 flex-1 flex-col outline-none">
          {tab === "table" ? <Table {...{ view, rows }} onSort={(sort) => onChange({ ...view, sort })} /> : <Chart {...props} />}
        </Tabs.Content>
      </section>
    </Tabs.Root>
  );
}

const none: TabularColumn[] = [];

function Chart({ view, name, rows, columns, onChange }: Props): ReactNode {
  const target = useTarget(beforePivot(view));
  const version = useChanges((changes) => changes.files);
  const problem = columns.error && (rows.problems[0] ?? columns.error);
  return (
    <>
      {problem && <Problem problem={problem} action="Try again" onAct={columns.refetch} />}
      {view.pivot && <Notice tone="info">The chart draws the filtered rows as they are before the pivot.</Notice>}
      <ChartPane
        key={view.source}
        {...{ target, version }}
        identity={name}
        name={name === view.source ? undefined : name}
        columns={columns.data ?? none}
        paused={!columns.isSuccess || columns.isPlaceholderData}
        chart={view.chart}
        onChange={(chart) => onChange({ ...view, chart })}
      />
    </>
  );
}
