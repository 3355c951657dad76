import { type ReactNode, useState } from "react";
import { answer, api } from "../api/client";
import { get } from "../form/value";
import { changed } from "../state/document";
import { inTurn, readDocument, update } from "../state/documents";
import { Dialog, DialogButtons } from "../ui/Dialog";
import { complain, toast } from "../ui/toast";
import { useEditor } from "./context";
import type { Editor } from "./Editor";
import { apply } from "./edits";
import { nodeOf } from "./state";
import { type NewTest, withTest } from "./tests";

export const askForTest = async (editor: Editor, node: string, filter: string): Promise<void> =>
  editor.store.setState({ dialog: { test: { node, filter } } });

async function addToNode(editor: Editor, name: string, test: NewTest): Promise<void> {
  const node = nodeOf(editor.state, name);
  if (!node) throw new Error(`There is no node named ${name} any more`);
  await apply(editor, { op: "set", node: name, body: withTest(node.body, test) });
}

/** The template becomes an open file, which is saved with the pipe. */
function addToTemplate(editor: Editor, use: string, test: NewTest): Promise<void> {
  return inTurn(async () => {
    const within = [editor.within, use].filter(Boolean).join(".");
    const { file, outline, output } = await answer(api.POST("/api/draft", { body: { ...editor.subject(), within } }));
    const node = outline?.nodes.find(({ name }) => name === output);
    if (!node) throw new Error(`The output of ${file} is not one of its nodes, so add the test to this use alone`);
    await readDocument(file);
    const subject = editor.subject(file);
    const edits = [{ op: "set" as const, node: node.name, body: withTest(node.body, test) }];
    const { text } = await answer(api.POST("/api/draft", { body: { ...subject, within, file, edits } }));
    update(file, (document) => changed(document, { text }));
    toast(`The test is in ${file}`, "It checks every use of the template, and is saved with this pipe.");
  });
}

const places = {
  template: "In the template, where it checks every use",
  own: "On this use alone",
  detached: "Detach this node from the template first",
};

export function NewTestDialog({ node, filter, onClose }: { node: string; filter: string; onClose: () => void }): ReactNode {
  const editor = useEditor();
  const linked = Boolean(get(nodeOf(editor.state, node)?.body, "use"));
  const [test, setTest] = useState<NewTest>({ name: "", severity: "error", filter, node });
  const [place, setPlace] = useState(linked ? "template" : "own");
  const create = async (): Promise<void> => {
    if (place === "template") await addToTemplate(editor, node, test);
    else if (place === "own" || (await apply(editor, { op: "detach", node }))) await addToNode(editor, node, test);
    editor.showTab("tests");
  };
  return (
    <Dialog title={`Create a test on ${node}`} onClose={onClose}>
      <form
        className="grid gap-3"
        onSubmit={(event) => {
          event.preventDefault();
          onClose();
          create().catch(complain);
        }}
      >
        <p className="text-quiet">
          It fails for each row where <code className="break-words text-ink text-xs">{filter}</code>
        </p>
        <label className="grid gap-1">
          Name
          <input
            data-autofocus
            required
            pattern="[\p{L}\d_\-]+"
            title="Letters, digits, _ and -"
            className="input"
            value={test.name}
            onChange={(event) => setTest({ ...test, name: event.target.value })}
          />
        </label>
        <label className="grid gap-1">
          Severity
          <select
            className="input"
            value={test.severity}
            onChange={(event) => setTest({ ...test, severity: event.target.value as NewTest["severity"] })}
          >
            <option value="error">Error: blocks what depends on the node</option>
            <option value="warning">Warning</option>
          </select>
        </label>
        {linked &&
          Object.entries(places).map(
            ([value, label]) =>
              (value !== "detached" || !editor.within) && (
                <label key={value} className="flex items-center gap-2">
                  <input
                    type="radio"
                    name="place"
                    className="accent-accent"
                    checked={place === value}
                    onChange={() => setPlace(value)}
                  />
                  {label}
                </label>
              ),
          )}
        <DialogButtons onClose={onClose}>
          <button type="submit" className="button primary">
            Create
          </button>
        </DialogButtons>
      </form>
    </Dialog>
  );
}
