import { useMemo, useRef } from "react";
import { useProject } from "../api/queries";
import type { EditValue, Project, TabularColumn } from "../api/schema";
import type { Scope } from "../code";
import { tablesFor } from "../explore/entries";
import type { Surroundings } from "../form/context";
import { get } from "../form/value";
import { typeName } from "../ui/format";
import type { Option } from "../ui/Picker";
import { useEditor, usePart } from "./context";
import { isTable } from "./graph";
import type { State } from "./state";

const asOptions = (columns: TabularColumn[] = []): Option[] =>
  columns.map(({ name, type }) => ({ value: name, detail: typeName(type) }));
const named = (names: string[] = []): Option[] => names.map((value) => ({ value }));

const paramsOf = (head?: EditValue): EditValue[] => get(head, "params")?.items ?? [];

/** What a node may read: the nodes above it, the nearest first, and then the project's tables. */
function scopeOf({ draft, checked }: Pick<State, "draft" | "checked">, project: Project, pipe: string, node: string): Scope {
  const boxes = draft?.boxes ?? [];
  const own = boxes.findIndex((box) => box.id === node);
  const columnsOf = (id: string): Option[] => asOptions(checked?.boxes[id]?.columns);
  const readable = [...boxes.slice(0, Math.max(own, 0)).reverse(), ...boxes.filter((box) => isTable(box.id))];
  const tables = new Map<string, Option[]>();
  for (const box of readable) if (!tables.has(box.name)) tables.set(box.name, columnsOf(box.id));
  for (const { name } of tablesFor(project, pipe)) if (!tables.has(name)) tables.set(name, []);
  const reads = boxes[own]?.reads ?? [];
  const isSql = draft?.outline?.nodes.find(({ name }) => name === node)?.kind === "sql";
  return {
    tables: Object.fromEntries(tables),
    columns: [
      ...new Map((isSql ? reads : reads.slice(0, 1)).flatMap(columnsOf).map((option) => [option.value, option])).values(),
    ],
    values: [
      ...paramsOf(draft?.outline?.head).map((param) => get(param, "name")?.text ?? ""),
      ...Object.keys(checked?.variables ?? {}),
    ],
  };
}

/** The surroundings of a node's settings, and those of its tests, which see its own columns. With no node, those of the head. */
export function useSurroundings(node: string, body: EditValue): { settings: Surroundings; tests: Surroundings } {
  const { pipe } = useEditor();
  const project = useProject();
  const [draft, checked] = [usePart((state) => state.draft), usePart((state) => state.checked)];
  const [all, jump] = [usePart((state) => state.problems), usePart((state) => state.jump)];
  const used = get(get(body, "use"), "template")?.text;
  // A test that is half filled in costs its node the columns from which it is to be finished.
  const own = useRef<TabularColumn[]>(undefined);
  own.current = checked?.boxes[node]?.columns ?? own.current;
  return useMemo(() => {
    const scope = scopeOf({ draft, checked }, project, pipe, node);
    const template = project.templates.find(({ name }) => name === used);
    const suggestions: Record<string, Option[]> = {
      "use.template": named(project.templates.map(({ name }) => name)),
      "use.inputs.*": named(template?.inputs),
      "use.params.*": named(template?.params),
      output: named(draft?.outline?.nodes.map(({ name }) => name)),
    };
    const problems = all.filter((problem) => (problem.box ?? "") === node && (node || problem.place?.path.length));
    const settings = { scope, problems, jump, suggest: (path: string) => suggestions[path] };
    return { settings, tests: { ...settings, scope: { ...scope, columns: asOptions(own.current) } } };
  }, [draft, checked, project, pipe, node, used, all, jump]);
}
