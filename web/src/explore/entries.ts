import type { PresentSaved, Project } from "../api/schema";
import { pipeUrl, savedViewUrl, sourceUrl } from "../ui/urls";

export const kinds = ["view", "pipe", "source"] as const;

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

type Table = { name: string; kind: "pipe" | "source"; params: string[] };

/** What the Viewer can read. */
export function tablesOf({ sources, pipes }: Project): Table[] {
  return [
    ...byName(sources).map(({ name }) => ({ name, kind: "source" as const, params: [] })),
    ...pipes.flatMap(({ shared_as = [], params = [] }) => shared_as.map((name) => ({ name, kind: "pipe" as const, params }))),
  ];
}

export const tableNamed = (project: Project, wanted: string): Table | undefined =>
  tablesOf(project).find(({ name }) => name.toLowerCase() === wanted.toLowerCase());

/** The folders between pipes/, sources/ or data/ and the file. */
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
    ...byName(project.pipes).map(({ name, file, description, shared_as }): Entry => {
      return { kind: "pipe", folder: folderOf(file), name, detail: description, url: pipeUrl(name), table: shared_as?.[0] };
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
