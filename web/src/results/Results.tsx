import { Tabs } from "radix-ui";
import type { ReactNode } from "react";
import { useEditor, usePart } from "../editor/context";
import { type Tab, tabs } from "../editor/state";
import { RunList } from "../home/RunList";
import { label } from "../ui/format";
import { DataTab } from "./DataTab";
import { LogTab } from "./LogTab";
import { ProblemsTab } from "./ProblemsTab";
import { Waiting } from "./Rows";
import { SqlTab, YamlTab } from "./TextTabs";

const contents: Record<Tab, () => ReactNode> = {
  data: DataTab,
  problems: ProblemsTab,
  sql: SqlTab,
  yaml: YamlTab,
  log: LogTab,
  history: HistoryTab,
};

export function Results(): ReactNode {
  const editor = useEditor();
  const tab = usePart((state) => state.tab);
  const problems = usePart((state) => state.problems.length);
  const Content = contents[tab];
  return (
    <Tabs.Root asChild value={tab} onValueChange={(to) => editor.showTab(to as Tab)}>
      <section aria-label="Results" className="flex min-h-0 flex-1 flex-col">
        <div className="relative flex h-9 shrink-0 items-center justify-between border-b px-1.5">
          <Tabs.List aria-label="Results" className="flex h-full">
            {tabs.map((name) => (
              <Tabs.Trigger
                key={name}
                value={name}
                // A click on the tab that opened by itself is a choice too.
                onClick={() => editor.showTab(name)}
                className="-mb-px flex items-center gap-1.5 border-transparent border-b-2 px-2.5 font-medium text-quiet hover:text-ink aria-selected:border-accent aria-selected:text-ink"
              >
                {name === "yaml" ? "YAML" : label(name)}
                {name === "problems" && problems > 0 && (
                  <span className="rounded-full bg-bad px-1.5 text-page text-xs">{problems}</span>
                )}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
          <Waiting previewer={editor.previewer} />
        </div>
        <Tabs.Content value={tab} className="flex min-h-0 flex-1 flex-col">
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
