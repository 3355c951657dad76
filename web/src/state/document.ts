import type { Edit, FolderFile, PresentPoint } from "../api/schema";

import { type Identities, movesBetween } from "./moves";

export type Positions = Record<string, PresentPoint>;

/** What undo brings back. With no positions, the nodes stand where layout.json or the automatic layout puts them. */
export type Snapshot = { text: string; positions?: Positions; identities?: Identities };

/** A file as it is being edited. Every function here is pure. */
export type Document = Snapshot & {
  /** The file as it was when the text was last the same. */
  saved: FolderFile;
  savedIdentities?: Identities;
  /** The file as it is now, if it has changed under unsaved work. */
  outside?: FolderFile;
  /** The step before a conflict was settled brings its old base back, so that saving it asks again. */
  past: (Snapshot & { saved?: FolderFile })[];
  future: Snapshot[];
  /** Typing in one place is one step to undo, until a pause. */
  typing?: { place: string; at: number };
  /** What was typed in forms, until the server has made text of it. It is unsaved work like the rest. */
  unsent?: { edit: Edit; typing?: Document["typing"] }[];
};

const undoSteps = 200;
const pause = 1000;

export const opened = (saved: FolderFile): Document => ({ text: saved.text, saved, past: [], future: [] });
export const textChanged = (document: Document): boolean => document.text !== document.saved.text;
const hasTyping = (document: Document): boolean => textChanged(document) || Boolean(document.unsent?.length);
/** What has become of the saved file's nodes. */
export const movesOf = (document?: Document): Record<string, string> =>
  movesBetween(document?.savedIdentities, document?.identities);
export const isDirty = (document: Document): boolean => hasTyping(document) || document.positions !== undefined;

const snapshot = ({ text, positions, identities }: Snapshot): Snapshot => ({ text, positions, identities });

export function changed(document: Document, change: Partial<Snapshot>, typing?: Document["typing"]): Document {
  const next = { ...snapshot(document), ...change };
  if (next.text === document.text && next.positions === document.positions) return document;
  const goesOn = typing && document.typing?.place === typing.place && typing.at - document.typing.at < pause;
  const past = goesOn ? document.past : [...document.past.slice(1 - undoSteps), snapshot(document)];
  return { ...document, ...next, past, future: [], typing };
}

export function undone(document: Document): Document {
  if (document.unsent?.length) return { ...document, unsent: document.unsent.slice(0, -1) };
  const before = document.past.at(-1);
  if (!before) return document;
  return {
    ...document,
    ...before,
    past: document.past.slice(0, -1),
    future: [...document.future, snapshot(document)],
    typing: undefined,
  };
}

export function redone(document: Document): Document {
  const after = document.future.at(-1);
  if (!after) return document;
  return {
    ...document,
    ...after,
    past: [...document.past, snapshot(document)],
    future: document.future.slice(0, -1),
    typing: undefined,
  };
}

/** Gives positions to the steps that have none, so that undo still finds them once others are saved. */
export function pinned(document: Document, positions: Positions): Document {
  const pin = (step: Snapshot): Snapshot => ({ ...step, positions: step.positions ?? positions });
  return { ...document, past: document.past.map(pin), future: document.future.map(pin) };
}

/** Takes in the file as it is on disk. Unsaved text is never replaced, nor is the text of a deleted file. */
export function metWith(document: Document, disk: FolderFile): Document {
  if (disk.version === document.saved.version) return document.outside ? { ...document, outside: undefined } : document;
  if (disk.text === document.text) return { ...document, saved: disk, savedIdentities: document.identities, outside: undefined };
  if (hasTyping(document) || !disk.version) return { ...document, outside: disk };
  // Undoing across someone else's edit would silently take it back.
  return { ...opened(disk), positions: document.positions };
}

/** Settles a conflict. What was typed stays one undo away. */
export function resolved(document: Document, keep: "mine" | "theirs"): Document {
  if (!document.outside) return document;
  const settled = { ...document, saved: document.outside, outside: undefined };
  if (keep === "mine") return settled;
  const past = [...document.past, { ...snapshot(document), saved: document.saved }];
  return {
    ...settled,
    text: document.outside.text,
    identities: document.savedIdentities,
    past,
    future: [],
    unsent: [],
    typing: undefined,
  };
}
