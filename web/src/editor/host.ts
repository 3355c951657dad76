import { record, text } from "../form/value";
import type { Host } from "../sample/SamplePopover";
import { movesOf } from "../state/document";
import { useDocuments } from "../state/documents";
import { ask } from "../ui/ask";
import type { Editor } from "./Editor";
import { addNode } from "./edits";
import { save } from "./files";
import { askForTest } from "./NewTest";
import { boxOf, datasetOf } from "./state";

/** Views, charts and descriptions are written under the names on disk. */
export async function settleNames(editor: Editor): Promise<boolean> {
  const isNew = editor.state.checked?.boxes[datasetOf(editor.state) ?? ""]?.draft === "new";
  const moved = editor.files().some((path) => Object.keys(movesOf(useDocuments.getState()[path])).length > 0);
  if (!isNew && !moved) return true;
  const detail = "Views, charts and descriptions are kept under the node's name, and the pipe has unsaved changes to its names.";
  return Boolean(await ask({ title: "Save the pipe too?", detail, action: "Save both" })) && save(editor);
}

export function hostOf(editor: Editor): Host {
  return {
    variables: () => Object.keys(editor.state.checked?.variables ?? {}),
    settleNames: () => settleNames(editor),
    fromFilter() {
      const box = boxOf(editor.state, datasetOf(editor.state));
      if (!box || editor.state.frozen) return [];
      const addFilter = (where: string): Promise<unknown> =>
        addNode(editor, { name: "filter", body: record({ filter: record({ where: text(where) }) }) }, { from: box.id });
      return [
        { label: "Add as a Filter node", run: addFilter },
        ...(box.role === "node"
          ? [{ label: "Create a test…", run: (filter: string) => askForTest(editor, box.id, filter) }]
          : []),
      ];
    },
  };
}
