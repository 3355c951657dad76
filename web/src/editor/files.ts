import { announce } from "../api/changes";
import { answer, api } from "../api/client";
import { refuseFileName } from "../home/newPipe";
import { opened, pinned } from "../state/document";
import { forget, inTurn, readDocument, saveDocument, update, useDocuments, write } from "../state/documents";
import { useSettings } from "../state/settings";
import { ask } from "../ui/ask";
import { download } from "../ui/files";
import { go, nameOfFile, pipeUrl } from "../ui/urls";
import type { Editor } from "./Editor";
import { sendUnsent } from "./edits";
import { only, vertices } from "./graph";
import { isSampled } from "./state";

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
  const name = await ask({
    title: "Save as another pipe",
    action: "Save",
    name: { initial: editor.pipe, refuse: refuseFileName },
  });
  if (name === editor.pipe) await save(editor);
  if (!name || name === editor.pipe) return;
  const saved = await inTurn(() =>
    write(
      editor.pipeFile.replace(/[^/]*$/, () => `${name}.yaml`),
      editor.document?.text ?? "",
      "",
    ),
  );
  if (!saved) return;
  const positions = only(editor.positions(), vertices(editor.state.draft?.boxes ?? []));
  await answer(api.PUT("/api/layout", { params: { query: { path: saved.path } }, body: positions }));
  useDocuments.setState({ [saved.path]: opened(saved) });
  announce("files");
  go(pipeUrl(nameOfFile(saved.path)));
  if (saved.path !== editor.pipeFile) forget(editor.pipeFile);
}

export async function discard(editor: Editor): Promise<void> {
  const { file = "" } = editor.state;
  if (!(await ask({ title: `Discard the unsaved changes to ${file}?`, action: "Discard" }))) return;
  const saved = editor.document?.saved;
  if (saved?.version) {
    useDocuments.setState({ [file]: opened(saved) });
    await inTurn(() => readDocument(file));
  } else {
    go("/");
    forget(file);
  }
}

export async function deletePipe(editor: Editor): Promise<void> {
  const detail = "The file is removed from the project. Its exports and its history stay.";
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
  { node, full, force }: { node?: string; full?: boolean; force?: boolean },
): Promise<void> {
  if (!(await save(editor))) return;
  const { environment, params } = editor.subject();
  const targets = [[editor.pipe, editor.within, node].filter(Boolean).join(".")];
  const sampled = !full && isSampled(editor.state);
  await answer(
    api.POST("/api/jobs", {
      body: { targets, environment, params, sampled, force, reuse_downloads: useSettings.getState().reuseDownloads },
    }),
  );
  editor.showTab("log");
  await editor.readJobs();
}

export async function cancelRun(id: string): Promise<void> {
  await answer(api.POST("/api/jobs/{id}/cancel", { params: { path: { id } } }));
}
