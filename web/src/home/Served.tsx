import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { useProject } from "../api/queries";
import { aboutTable, keptTables } from "../explore/entries";
import { complain } from "../ui/toast";
import { endpointUrl, tableUrl } from "../ui/urls";
import { newTable } from "./newTable";
import { Panel } from "./Panel";

function List({ items, none }: { items: { name: string; url: string; detail: string }[]; none: string }): ReactNode {
  if (items.length === 0) return <p className="p-3 text-quiet">{none}</p>;
  return (
    <ul className="divide-y">
      {items.map(({ name, url, detail }) => (
        <li key={name}>
          <Link href={url} className="flex items-center gap-3 px-3 py-2 hover:bg-well">
            <span className="min-w-28 shrink-0 font-medium text-accent">{name}</span>
            <span className="flex-1 truncate text-quiet">{detail}</span>
          </Link>
        </li>
      ))}
    </ul>
  );
}

export function Tables(): ReactNode {
  const project = useProject();
  const create = (
    <button type="button" className="button" onClick={() => newTable().catch(complain)}>
      <Plus /> New table
    </button>
  );
  const items = keptTables(project).map((table) => ({ ...table, url: tableUrl(table.name), detail: aboutTable(project, table) }));
  return (
    <Panel title="Tables" action={create}>
      <List items={items} none="A table keeps events, or the output of a materialized pipe." />
    </Panel>
  );
}

export function Endpoints(): ReactNode {
  const items = useProject().pipes.flatMap(({ published: name, description }) =>
    name ? [{ name, url: endpointUrl(name), detail: description }] : [],
  );
  return (
    <Panel title="Endpoints">
      <List items={items} none="Publish a pipe to serve its output over HTTP." />
    </Panel>
  );
}
