import { Command } from "cmdk";
import { type ReactNode, useState } from "react";
import { useProject, useSpecs } from "../api/queries";
import { iconOf, inOrderOfUse } from "../canvas/kinds";
import { tablesFor } from "../explore/entries";
import { record, text } from "../form/value";
import { Dialog } from "../ui/Dialog";
import { label, plain } from "../ui/format";
import { ActionLabel } from "./ActionButtons";
import { perform } from "./actions";
import { useActions, useEditor } from "./context";
import { addNode } from "./edits";
import { boxOf, type Site } from "./state";

type Entry = { name: string; kind?: string; detail?: string; content?: ReactNode; run: () => unknown };

const mostShown = 50;

/** A name that starts with the search comes first, then one that holds it, then a description that does. */
function rank({ name, detail = "" }: Entry, search: string): number {
  const at = name.toLowerCase().replaceAll("_", " ").indexOf(search);
  return at === 0 ? 0 : at > 0 ? 1 : detail.toLowerCase().includes(search) ? 2 : Infinity;
}

function useGroups(all: boolean, site: Site): Record<string, Entry[]> {
  const editor = useEditor();
  const [project, specs, actions] = [useProject(), useSpecs(), useActions()];
  const { draft } = editor.state;
  const kinds = inOrderOfUse(specs?.kinds ?? []).filter((kind) => kind !== "use" && (site.from || kind === "sql"));
  const table = (name: string, kind: string, detail: string): Entry => ({
    ...{ name, kind, detail },
    run: () => addNode(editor, { kind: "sql", name: `all_${name}` }, { from: name, at: site.at }),
  });
  const adding = {
    "Add a node": kinds.map((kind) => ({
      ...{
        name: label(kind),
        kind,
        detail: plain(specs?.node.fields?.find((field) => field.key === kind)?.doc).split(/(?<=\.) /)[0],
      },
      run: () => addNode(editor, { kind }, site),
    })),
    "Use a template": project.templates.map(({ name, description, inputs = [] }) => ({
      ...{ name, kind: "use", detail: description },
      run: () =>
        addNode(
          editor,
          {
            name,
            body: record({
              use: record({
                template: text(name),
                inputs: record(Object.fromEntries(inputs.slice(1).map((input) => [input, text("")]))),
              }),
            }),
          },
          site,
        ),
    })),
    "Start from a table": site.before
      ? []
      : tablesFor(project, editor.pipe).map(({ name, kind, detail }) => table(name, kind, detail)),
  };
  if (!all) return adding;
  return {
    Actions: Object.values(actions)
      .filter((action) => action.enabled && action !== actions.palette)
      .map((action) => ({ name: action.label, content: <ActionLabel action={action} />, run: () => perform(action) })),
    "Go to a node": (draft?.outline?.nodes ?? []).map(({ name, kind }) => ({
      name,
      kind,
      detail: kind,
      run: () => editor.select(name, true),
    })),
    ...(actions.add.enabled && adding),
  };
}

export function Palette({ all, site, onClose }: { all: boolean; site: Site; onClose: () => void }): ReactNode {
  const { state } = useEditor();
  const [search, setSearch] = useState("");
  const wanted = search.trim().toLowerCase().replaceAll("_", " ");
  const groups = Object.entries(useGroups(all, site))
    .map(([heading, entries]) => {
      const ranked = entries.map((entry) => ({ entry, rank: rank(entry, wanted) })).filter((match) => match.rank < Infinity);
      return { heading, matches: ranked.sort((a, b) => a.rank - b.rank).slice(0, mostShown) };
    })
    .filter(({ matches }) => matches.length > 0)
    .sort((a, b) => (a.matches[0]?.rank ?? 0) - (b.matches[0]?.rank ?? 0));
  const from = boxOf(state, site.from)?.name;
  const title = all
    ? "Find an action or a node"
    : site.before
      ? `Add a node between ${from} and ${site.before}`
      : `Add a node${from ? ` after ${from}` : ""}`;
  return (
    <Dialog title={title} onClose={onClose} bare wide>
      <Command label={title} shouldFilter={false} vimBindings={false} loop className="flex min-h-0 flex-col">
        <Command.Input
          data-autofocus
          value={search}
          onValueChange={setSearch}
          placeholder={`${title}…`}
          className="h-11 shrink-0 border-b px-3.5 outline-none"
        />
        <Command.List tabIndex={0} className="max-h-[28rem] scroll-py-8 overflow-auto p-1.5 outline-none">
          {groups.map(({ heading, matches }) => (
            <Command.Group key={heading} heading={<span className="heading block px-2 pt-2 pb-1">{heading}</span>}>
              {matches.map(({ entry }) => {
                const Icon = iconOf(entry.kind);
                const choose = (): void => {
                  onClose();
                  entry.run();
                };
                return (
                  <Command.Item key={entry.name} value={`${heading} ${entry.name}`} className="option" onSelect={choose}>
                    {entry.content ?? (
                      <>
                        <Icon className="text-accent" />
                        <span className="min-w-24 shrink-0 font-medium">{entry.name}</span>
                        <span className="truncate text-quiet">{entry.detail?.replaceAll("`", "")}</span>
                      </>
                    )}
                  </Command.Item>
                );
              })}
            </Command.Group>
          ))}
        </Command.List>
        {groups.length === 0 && <p className="p-3.5 pt-0 text-quiet">Nothing matches.</p>}
      </Command>
    </Dialog>
  );
}
