import { announce } from "../api/changes";
import { answer, api } from "../api/client";
import { refuseFileName } from "../home/newPipe";
import { movesOf, opened, pinned } from "../state/document";
import {
  askToDiscard,
  discardDocument,
  forget,
  inTurn,
  saveDocument,
  unsavedFiles,
  update,
  useDocuments,
  write,
} from "../state/documents";
import { useSettings } from "../state/settings";
import { ask } from "../ui/ask";
import { download } from "../ui/files";
import { toast } from "../ui/toast";
import { go, nameOfFile, pipeUrl } from "../ui/urls";
import type { Editor } from "./Editor";
import { sendUnsent } from "./edits";
import { only, vertices } from "./graph";
import { offeredAs, offerKeys } from "./offers";
import { boxOf, isSampled } from "./state";

/** Reports whether everything is now on disk. */
export async function save(editor: Editor): Promise<boolean> {
  await sendUnsent(editor);
  return inTurn(async () => {
    const { file = "", positions } = editor.state;
    if (editor.document?.positions) update(file, (document) => pinned(document, positions));
    editor.store.setState({ positions: editor.positions() });
    for (const path of editor.files()) if (!(await saveDocument(path))) return false;
    return true;
  });
}

export async function saveAs(editor: Editor): Promise<void> {
  const pathOf = (name: string): string => editor.pipeFile.replace(/[^/]*$/, () => `${name}.yaml`);
  const isDrafted = (name: string): boolean =>
    name !== editor.pipe &&
    unsavedFiles().some((path) => path.startsWith("pipes/") && nameOfFile(path).toLowerCase() === name.toLowerCase());
  const refuse = (name: string): string | undefined =>
    refuseFileName(name) ?? (isDrafted(name) ? "That pipe has unsaved changes." : undefined);
  const offered = editor.document?.saved.version ? offerKeys.filter((key) => offeredAs(editor.state, key)) : [];
  const detail =
    offered.length > 0 ? "The copy is a draft, so that it takes no name and fills no table of this pipe's." : undefined;
  const name = await ask({ title: "Save as another pipe", detail, action: "Save", name: { initial: editor.pipe, refuse } });
  if (name === editor.pipe) await save(editor);
  if (!name || name === editor.pipe) return;
  await sendUnsent(editor);
  const saved = await inTurn(async () => {
    const edits = offered.map((kind) => ({ op: "offer" as const, kind }));
    const { text } = await answer(api.POST("/api/draft", { body: { ...editor.subject(), file: editor.pipeFile, edits } }));
    return write(pathOf(name), text, "");
  });
  if (!saved) return;
  const positions = only(editor.positions(), vertices(editor.state.draft?.boxes ?? []));
  await answer(api.PUT("/api/layout", { params: { query: { path: saved.path } }, body: positions }));
  useDocuments.setState({ [saved.path]: opened(saved) });
  announce("files");
  go(pipeUrl(nameOfFile(saved.path)));
  if (saved.path === editor.pipeFile) return;
  const moves = movesOf(useDocuments.getState()[editor.pipeFile]);
  forget(editor.pipeFile);
  await answer(api.POST("/api/copies", { body: { from: editor.pipeFile, to: saved.path, moves } }));
}

export const unsavedIn = (editor: Editor): string[] =>
  editor.files().filter((path) => unsavedFiles().includes(path) || useDocuments.getState()[path]?.outside);

export async function discard(editor: Editor): Promise<void> {
  const paths = unsavedIn(editor);
  if (!(await askToDiscard(paths))) return;
  for (const path of paths) {
    if (!useDocuments.getState()[path]?.saved.version && path === editor.pipeFile) go("/");
    await discardDocument(path);
  }
}

export async function deletePipe(editor: Editor): Promise<void> {
  const detail = "The file is removed from the project. Its exports, its history and the rows that it has written stay.";
  if (!(await ask({ title: `Delete ${editor.pipeFile}?`, detail, action: "Delete" }))) return;
  const base = editor.document?.saved.version;
  if (base) await answer(api.DELETE("/api/file", { params: { query: { path: editor.pipeFile, base } } }));
  go("/");
  forget(editor.pipeFile);
}

export async function exportScript(editor: Editor): Promise<void> {
  const { script } = await inTurn(() => answer(api.POST("/api/bundle", { body: editor.subject() })));
  download(`${editor.pipe}.py`, script);
}

/** Saves first, so that what a run publishes can always be traced to the project's files. */
export async function run(
  editor: Editor,
  { boxes, full, force, stay }: { boxes?: string[]; full?: boolean; force?: boolean; stay?: boolean },
): Promise<void> {
  await sendUnsent(editor);
  const { environment, params } = editor.subject();
  const unset = editor.state.draft?.outline?.nodes.find((other) => other.unset)?.name;
  const lacking = editor.state.draft?.params?.find((param) => param.default === undefined && !params?.[param.name])?.name;
  if (unset || lacking) {
    editor.select(unset, Boolean(unset));
    return toast(unset ? `Set up or delete ${unset} before a run` : `Give the param ${lacking} a value before a run`);
  }
  if (!(await save(editor))) return;
  const targets = boxes?.flatMap((id) => targetOf(editor, id)) ?? targetOf(editor);
  if (targets.length === 0) return toast("There is nothing above it to run");
  const sampled = !full && isSampled(editor.state);
  await answer(
    api.POST("/api/jobs", {
      body: { targets, environment, params, sampled, force, reuse_downloads: useSettings.getState().reuseDownloads },
    }),
  );
  if (!stay) editor.showLog("pipe");
  await editor.readJobs();
}

/** What the command line calls a box or, with none, what is open. A source needs no run. */
function targetOf(editor: Editor, id?: string): string[] {
  const box = boxOf(editor.state, id);
  if (box?.role === "source") return [];
  if (box?.role === "pipe") return [box.name];
  if (box?.role === "input") return [editor.state.checked?.boxes[box.id]?.step ?? box.name];
  // A run of a node computes its other outputs only if they are named.
  const names = box?.of ? [box.of, box.name] : [box?.name];
  return names.map((name) => [editor.pipe, editor.within, name].filter(Boolean).join("."));
}

export async function cancelRun(id: string): Promise<void> {
  await answer(api.POST("/api/jobs/{id}/cancel", { params: { path: { id } } }));
}
