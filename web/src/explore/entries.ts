import type { PresentSaved, Project, Table } from "../api/schema";
import { endpointUrl, pipeUrl, savedViewUrl, sourceUrl, tableUrl } from "../ui/urls";

export const kinds = ["view", "pipe", "endpoint", "table", "source"] as const;

export type Entry = {
  kind: (typeof kinds)[number];
  folder: string;
  name: string;
  detail: string;
  url: string;
  /** The name under which the Viewer can read it. */
  table?: string;
  saved?: PresentSaved;
  problem?: string;
};

export const tableGroups = { source: "Sources", table: "Tables", pipe: "Shared pipes" };

type Readable = { name: string; kind: keyof typeof tableGroups; detail: string; params: string[] };

/** What SQL can read. */
export function tablesOf(project: Project): Readable[] {
  return [
    ...byName(project.sources).map(({ name, location }): Readable => ({ name, kind: "source", detail: location, params: [] })),
    ...byName(project.tables).map(
      (table): Readable => ({ name: table.name, kind: "table", detail: aboutTable(project, table), params: [] }),
    ),
    ...project.pipes.flatMap(({ shared_as = [], description, params = [] }) =>
      shared_as.map((name): Readable => ({ name, kind: "pipe", detail: description, params })),
    ),
  ];
}

/** A pipe cannot read its own output. */
export function tablesFor(project: Project, pipe: string): Readable[] {
  const { shared_as = [], to } = project.pipes.find(({ name }) => name === pipe) ?? {};
  return tablesOf(project).filter(({ name }) => name !== to && !shared_as.includes(name));
}

/** A quarantine is shown as a part of its table. */
export const keptTables = (project: Project): Table[] => byName(project.tables).filter(({ of }) => !of);

export function aboutTable({ pipes }: Project, { name, description, of }: Table): string {
  const writers = pipes.filter(({ to }) => to?.toLowerCase() === name.toLowerCase()).map((pipe) => pipe.name);
  if (of) return `The rows that did not fit ${of}`;
  return description || (writers.length > 0 ? `The output of ${writers.join(" and ")}` : "Events and appended files");
}

export const tableNamed = (project: Project, wanted: string): Readable | undefined =>
  tablesOf(project).find(({ name }) => name.toLowerCase() === wanted.toLowerCase());

/** The folders between pipes/, tables/, sources/ or data/ and the file. */
const folderOf = (path: string): string => path.split("/").slice(1, -1).join("/");

const byName = <T extends { name: string }>(all: T[]): T[] =>
  all.toSorted((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }));

export function entriesOf(project: Project, views: PresentSaved[]): Entry[] {
  const gone = (source: string): string | undefined =>
    tableNamed(project, source) ? undefined : `Its source, ${source}, is gone. Open the view to choose another.`;
  return [
    ...views.map((saved): Entry => {
      const { folder, name, view, problem = gone(view.source) } = saved;
      return { kind: "view", folder, name, detail: view.source, url: savedViewUrl(folder, name), saved, problem };
    }),
    ...byName(project.pipes).map(({ name, file, description, shared_as, to }): Entry => {
      return { kind: "pipe", folder: folderOf(file), name, detail: description, url: pipeUrl(name), table: shared_as?.[0] ?? to };
    }),
    ...byName(project.pipes).flatMap(({ published: name, file, description }): Entry[] =>
      name ? [{ kind: "endpoint", folder: folderOf(file), name, detail: description, url: endpointUrl(name), table: name }] : [],
    ),
    ...keptTables(project).map((table): Entry => {
      const { name, definition } = table;
      return {
        kind: "table",
        folder: folderOf(definition),
        name,
        detail: aboutTable(project, table),
        url: tableUrl(name),
        table: name,
      };
    }),
    ...byName(project.sources).map(({ name, definition, location }): Entry => {
      return {
        kind: "source",
        folder: folderOf(definition),
        name,
        detail: location || "a download",
        url: sourceUrl(name),
        table: name,
      };
    }),
  ];
}

/** Every word of the search must be somewhere in the entry. */
export function matches({ folder, name, detail, table = "" }: Entry, search: string): boolean {
  const text = [folder, name, detail, table].join("\n").toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

/** Groups things by folder, in any letter case. Those in no folder come last, as files do. */
export function byFolder<T extends { folder: string }>(all: T[]): [string, T[]][] {
  const groups = new Map<string, [string, T[]]>();
  for (const item of all) {
    const group = groups.get(item.folder.toLowerCase()) ?? [item.folder, []];
    group[1].push(item);
    groups.set(item.folder.toLowerCase(), group);
  }
  return [...groups.values()].sort(([a], [b]) => Number(!a) - Number(!b) || a.localeCompare(b, "en", { numeric: true }));
}
