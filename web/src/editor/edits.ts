import { ApiError, answer, api } from "../api/client";
import type { Edit, EditValue, PresentPoint, PreviewDraft } from "../api/schema";
import { arrange } from "../canvas/layout";
import { withoutBlanks } from "../form/value";
import { changed, type Document, type Positions, redone, type Snapshot, undone } from "../state/document";
import { inTurn, update } from "../state/documents";
import { moved } from "../state/moves";
import { complain, toast } from "../ui/toast";
import type { Editor } from "./Editor";
import { only, vertices } from "./graph";
import { boxOf, type Site } from "./state";

function change(editor: Editor, to: Partial<Snapshot>, typing?: Document["typing"]): void {
  update(editor.state.file ?? "", (document) => changed(document, to, typing));
}

/** The positions of the nodes that there are now, for the document to keep. */
function standing(editor: Editor, to: Positions = {}): Positions {
  return only({ ...editor.positions(), ...to }, vertices(editor.state.draft?.boxes ?? []));
}

type Options = { typing?: Document["typing"]; select?: boolean; at?: PresentPoint; keepsPlaces?: boolean };

async function send(editor: Editor, edit: Edit, { typing, select, at, keepsPlaces }: Options): Promise<void> {
  const text = editor.document?.text;
  const draft: PreviewDraft = await answer(
    api.POST("/api/draft", { body: { ...editor.subject(), file: editor.state.file, edits: [edit] } }),
  );
  if (editor.document?.text !== text) return; // the YAML was typed over meanwhile
  editor.take(draft);
  if (select)
    editor.store.setState({
      selected: draft.edited,
      dataset: undefined,
      reveal: { box: draft.edited },
      added: edit.op === "add" ? draft.edited : undefined,
    });
  const placed = at && draft.edited ? { [draft.edited]: at } : {};
  const moves = edit.node && (edit.op === "delete" || (edit.op === "rename" && draft.edited !== edit.node));
  const identities = moves ? moved(editor.document?.identities, edit.node ?? "", draft.edited) : editor.document?.identities;
  change(editor, { text: draft.text, identities, ...(keepsPlaces && { positions: standing(editor, placed) }) }, typing);
  if (draft.notes) toast(`Detached ${edit.node}`, draft.notes.join(". "));
}

/** Applies an edit from the canvas. It reports whether the server took it, and says why if it did not. */
export function apply(editor: Editor, edit: Edit, at?: PresentPoint): Promise<boolean> {
  const makes = edit.op === "add" || edit.op === "duplicate";
  return inTurn(async () => {
    editor.store.setState({ form: undefined });
    await send(editor, edit, { select: makes, at, keepsPlaces: makes || edit.op === "rename" });
    return true;
  }).catch((error) => {
    complain(error);
    return false;
  });
}

export function addNode(
  editor: Editor,
  what: Pick<Edit, "kind" | "body" | "name">,
  { from, before, at }: Site,
): Promise<boolean> {
  return apply(editor, { op: "add", ...what, from: boxOf(editor.state, from)?.name ?? from, before }, at);
}

/** Shows what was typed at once. Of the changes that wait their turn, only the newest is sent. */
export function setBody(editor: Editor, node: string, body: EditValue, typed: boolean): void {
  // After an undo or a change on disk, the form shows the old body for a moment. Sending that would take the change back.
  if (editor.state.draft?.text !== editor.document?.text) return;
  const edit: Edit = { op: node ? "set" : "set_head", node, body: withoutBlanks(body) };
  const typing = typed ? { place: `form ${node} ${document.activeElement?.ariaLabel}`, at: Date.now() } : undefined;
  editor.store.setState({ form: { node, body } });
  setUnsent(editor, (all) => [...all.filter((other) => other.edit.node !== node), { edit, typing }]);
  sendUnsent(editor).catch(complain);
}

type Unsent = NonNullable<Document["unsent"]>;

function setUnsent(editor: Editor, to: (unsent: Unsent) => Unsent): void {
  update(editor.state.file ?? "", (document) => ({ ...document, unsent: to(document.unsent ?? []) }));
}

/** Makes text of what was typed in forms. While the server is away, that goes on waiting. */
export function sendUnsent(editor: Editor): Promise<void> {
  return inTurn(async () => {
    for (const waiting of editor.document?.unsent ?? []) {
      await send(editor, waiting.edit, { typing: waiting.typing }).catch((error) => {
        if (error instanceof ApiError && error.status === 0) throw error;
        editor.store.setState({ form: undefined });
        complain(error);
      });
      setUnsent(editor, (all) => all.filter((other) => other !== waiting));
    }
  });
}

export function replaceText(editor: Editor, text: string, typing?: Document["typing"]): void {
  update(editor.state.file ?? "", (document) => ({ ...changed(document, { text }, typing), unsent: [] }));
}

export const typeYaml = (editor: Editor, text: string): void => replaceText(editor, text, { place: "yaml", at: Date.now() });

export function moveNodes(editor: Editor, to: Positions, byKey: boolean): void {
  change(editor, { positions: standing(editor, to) }, byKey ? { place: "canvas", at: Date.now() } : undefined);
}

export function arrangeNodes(editor: Editor): void {
  change(editor, { positions: arrange(vertices(editor.state.draft?.boxes ?? [])) });
  editor.store.setState({ reveal: {} });
}

function travel(editor: Editor, step: (document: Document) => Document): Promise<void> {
  return inTurn(() => {
    editor.store.setState({ form: undefined });
    update(editor.state.file ?? "", step);
  });
}

export const undo = (editor: Editor): Promise<void> => travel(editor, undone);
export const redo = (editor: Editor): Promise<void> => travel(editor, redone);
