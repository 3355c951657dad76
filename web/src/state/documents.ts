import { create } from "zustand";
import { useChanges } from "../api/changes";
import { ApiError, answer, api } from "../api/client";
import type { FolderFile } from "../api/schema";
import { ask } from "../ui/ask";
import { serial } from "./coalesce";
import { type Document, isDirty, metWith, movesOf, opened, textChanged } from "./document";

/** Every file that this tab has opened, by path. */
export const useDocuments = create<Record<string, Document>>(() => ({}));

/** Edits, saves and reads of the disk take turns, so that none works on text that another is replacing. */
export const inTurn = serial();

export function update(path: string, change: (document: Document) => Document): void {
  const document = useDocuments.getState()[path];
  if (document) useDocuments.setState({ [path]: change(document) });
}

/** Opens a file that is not on disk yet. */
export function startDocument(path: string, text: string): void {
  useDocuments.setState({ [path]: { ...opened({ path, text: "", version: "" }), text } });
}

export function forget(path: string): void {
  const { [path]: _, ...others } = useDocuments.getState();
  useDocuments.setState(others, true);
}

export const unsavedFiles = (): string[] =>
  Object.entries(useDocuments.getState()).flatMap(([path, document]) => (isDirty(document) ? [path] : []));

export const askToDiscard = (paths: string[]): Promise<string | undefined> =>
  ask({ title: `Discard the unsaved changes to ${paths.join(" and ")}?`, action: "Discard" });

export function discardDocument(path: string): Promise<void> {
  update(path, ({ saved }) => opened(saved));
  return inTurn(() => readDocument(path));
}

/** Opens a file, or brings an open one up to date. */
export async function readDocument(path: string): Promise<void> {
  const disk = await answer(api.GET("/api/file", { params: { query: { path } } }));
  const known = useDocuments.getState()[path];
  useDocuments.setState({ [path]: known ? metWith(known, disk) : opened(disk) });
}

useChanges.subscribe((now, before) => {
  if (now.files === before.files) return;
  // The banner tells of a server that has gone, and opening the file tells of one that cannot be read.
  for (const path of Object.keys(useDocuments.getState())) inTurn(() => readDocument(path)).catch(() => undefined);
});

/** Writes a file. If that would overwrite text which this tab has not seen, it asks first, and may give nothing. */
export async function write(
  path: string,
  text: string,
  base: string,
  moves?: Record<string, string>,
): Promise<FolderFile | undefined> {
  try {
    return await answer(api.PUT("/api/file", { params: { query: { path } }, body: { text, base, moves } }));
  } catch (error) {
    const current = error instanceof ApiError && error.current;
    if (!current) throw error;
    const question = base
      ? { title: `${path} has changed on disk`, detail: "Saving would undo what was changed there since you began." }
      : { title: `${current.path} exists already`, detail: "Saving would replace all that is in it." };
    return (await ask({ ...question, action: "Overwrite" })) ? write(current.path, text, current.version, moves) : undefined;
  }
}

/** Reports whether all of it is now on disk. */
export async function saveDocument(path: string): Promise<boolean> {
  const document = useDocuments.getState()[path];
  if (!document) return true;
  const moves = movesOf(document);
  if (textChanged(document) || document.outside || Object.keys(moves).length > 0) {
    const saved = await write(path, document.text, document.saved.version, moves);
    if (!saved) return false;
    update(path, (now) => ({ ...now, saved, savedIdentities: document.identities, outside: undefined }));
  }
  if (document.positions) {
    await answer(api.PUT("/api/layout", { params: { query: { path } }, body: document.positions }));
    update(path, (now) => (now.positions === document.positions ? { ...now, positions: undefined } : now));
  }
  return true;
}
