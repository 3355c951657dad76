import { Tabs } from "radix-ui";
import type { ReactNode } from "react";
import { useChartsAhead } from "../chart/saved";
import { StateContext, useEditor, usePart, useStateWithRows } from "../editor/context";
import { draftOf, showsDraft, type Tab, tabs } from "../editor/state";
import { RunList } from "../home/RunList";
import { label } from "../ui/format";
import { ChartTab } from "./ChartTab";
import { ColumnsTab } from "./ColumnsTab";
import { DataTab } from "./DataTab";
import { LogTab } from "./LogTab";
import { NodeHeader } from "./NodeHeader";
import { ProblemsTab } from "./ProblemsTab";
import { TestsTab } from "./TestsTab";
import { SqlTab, YamlTab } from "./TextTabs";
import { WaitingForRows } from "./Waiting";

const contents: Record<Tab, () => ReactNode> = {
  data: DataTab,
  chart: ChartTab,
  columns: ColumnsTab,
  tests: TestsTab,
  log: LogTab,
  problems: ProblemsTab,
  sql: SqlTab,
  yaml: YamlTab,
  history: HistoryTab,
};

const aboutNode: Tab[] = ["data", "chart", "columns", "tests", "log"];

export function Results(): ReactNode {
  return (
    <StateContext value={useStateWithRows()}>
      <Panel />
    </StateContext>
  );
}

function Panel(): ReactNode {
  const editor = useEditor();
  const tab = usePart((state) => state.tab);
  const draft = usePart(draftOf);
  const problems = usePart((state) => state.problems.length);
  // Preview is the Data tab with the draft's rows, so that the grid stays when an edit begins.
  const active = usePart((state) => (state.tab === "data" && showsDraft(state) ? "preview" : state.tab));
  const names = [...(draft ? ["preview"] : []), ...tabs.filter((name) => name !== "data" || draft !== "new")];
  const show = (name: string): void =>
    name === "preview" || name === "data" ? editor.showRows(name === "data" && draft === "edited") : editor.showTab(name as Tab);
  useChartsAhead(editor.previewer);
  const Content = contents[tab];
  return (
    <Tabs.Root asChild value={active} onValueChange={show}>
      <section aria-label="Results" className="flex min-h-0 flex-1 flex-col">
        <div className="relative flex h-9 shrink-0 items-center justify-between gap-2 border-b px-1.5">
          <Tabs.List aria-label="Results" className="flex h-full">
            {names.map((name) => (
              <Tabs.Trigger
                key={name}
                value={name}
                // A click on the tab that opened by itself is a choice too.
                onClick={() => show(name)}
                className="-mb-px flex items-center gap-1.5 border-transparent border-b-2 px-2.5 font-medium text-quiet hover:text-ink aria-selected:border-accent aria-selected:text-ink"
              >
                {name === "yaml" ? "YAML" : label(name)}
                {name === "problems" && problems > 0 && (
                  <span className="rounded-full bg-bad px-1.5 text-page text-xs">{problems}</span>
                )}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
          <WaitingForRows previewer={editor.previewer} />
        </div>
        <Tabs.Content value={active} forceMount className="flex min-h-0 flex-1 flex-col">
          {aboutNode.includes(tab) && <NodeHeader />}
          <Content />
        </Tabs.Content>
      </section>
    </Tabs.Root>
  );
}

function HistoryTab(): ReactNode {
  const { pipe } = useEditor();
  return (
    <div className="min-h-0 flex-1 overflow-auto">
      <RunList pipe={pipe} limit={200} />
    </div>
  );
}
