import { FileCode, Plus, Telescope } from "lucide-react";
import { Tabs } from "radix-ui";
import { type ReactNode, useEffect, useState } from "react";
import { Link, Redirect } from "wouter";
import { useProject, useTableState } from "../api/queries";
import type { Table, TableState } from "../api/schema";
import { aboutTable } from "../explore/entries";
import { sameName } from "../explore/shelves";
import { newPipe } from "../home/newPipe";
import { Problems } from "../serving/parts";
import { inAddress, setInAddress } from "../state/address";
import { useEnvironment } from "../state/settings";
import { grouped, label } from "../ui/format";
import { Empty, Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Split } from "../ui/Split";
import { complain } from "../ui/toast";
import { fileUrl, tableUrl, viewerUrl } from "../ui/urls";
import { About } from "./About";
import { LiveRows } from "./LiveRows";
import { Versions } from "./Versions";

export function TablePage({ name }: { name: string }): ReactNode {
  const table = useProject().tables.find((other) => sameName(other.name, name));
  const environment = useEnvironment();
  if (table?.of) return <Redirect href={tableUrl(table.of, "quarantine")} replace />;
  if (!table) {
    return (
      <Page title={name}>
        <Empty>There is no table of this name.</Empty>
      </Page>
    );
  }
  const actions = (
    <>
      {table.definition.startsWith("tables/") && (
        <Link className="button" href={fileUrl(table.definition)}>
          <FileCode /> Edit its definition
        </Link>
      )}
      <Link className="button" href={viewerUrl(table.name)}>
        <Telescope /> Open in Viewer
      </Link>
      <button type="button" className="button primary" onClick={() => newPipe(table.name).catch(complain)}>
        <Plus /> New pipe from it
      </button>
    </>
  );
  return (
    <Page title={table.name} status={<span className="badge text-quiet">Table</span>} actions={actions}>
      <Panes key={environment} table={table} />
    </Page>
  );
}

function Panes({ table }: { table: Table }): ReactNode {
  const [project, environment] = [useProject(), useEnvironment()];
  const { name } = table;
  const { data: state, error } = useTableState(environment, name);
  const quarantine = project.tables.find(({ of }) => of === name)?.name;
  const tabs = ["rows", "chart", "versions", ...(quarantine ? ["quarantine"] : [])];
  const [chosen, choose] = useState(() => inAddress("tab"));
  const tab = tabs.find((known) => known === chosen) ?? "rows";
  useEffect(() => setInAddress({ tab: tab === "rows" ? undefined : tab }), [tab]);
  const content = (state: TableState): ReactNode =>
    tab === "versions" ? (
      <Versions state={state} />
    ) : tab === "quarantine" && quarantine ? (
      <LiveRows key={quarantine} name={quarantine} stamp={String(state.quarantined)} newestBy="received_at">
        The rows that did not fit, each with the reason
      </LiveRows>
    ) : (
      <LiveRows key={name} name={name} stamp={state.stamp} charting={tab === "chart"}>
        {aboutTable(project, table)}
      </LiveRows>
    );
  return (
    <>
      {error && <Notice tone="bad">{error.message}</Notice>}
      <Problems problems={state?.problems ?? []} />
      {state && (
        <Split name="table" initial={68}>
          <Tabs.Root value={tab} onValueChange={choose} className="flex min-h-0 flex-1 flex-col">
            <Tabs.List aria-label="Parts of the table" className="flex h-9 shrink-0 border-b px-1.5">
              {tabs.map((each) => (
                <Tabs.Trigger key={each} value={each} className="tab">
                  {label(each)}
                  {each === "quarantine" && state.quarantined > 0 && (
                    <span className="rounded-full bg-warn-wash px-1.5 text-warn text-xs tabular-nums">
                      {grouped(state.quarantined)}
                    </span>
                  )}
                </Tabs.Trigger>
              ))}
            </Tabs.List>
            <Tabs.Content value={tab} forceMount tabIndex={-1} className="relative flex min-h-0 flex-1 flex-col outline-none">
              {content(state)}
            </Tabs.Content>
          </Tabs.Root>
          <About table={table} state={state} />
        </Split>
      )}
    </>
  );
}
