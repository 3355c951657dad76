import { createContext, use, useEffect, useState } from "react";
import { createStore, type StoreApi, useStore } from "zustand";
import type { Document } from "../state/document";
import { useDocuments } from "../state/documents";
import { type Action, type ActionName, actions } from "./actions";
import type { Editor } from "./Editor";
import type { State } from "./state";

export const EditorContext = createContext<Editor | null>(null);

export const useEditor = (): Editor => use(EditorContext) as Editor;

/** The state that a part of the page is drawn from, if that is not the editor's own. */
export const StateContext = createContext<StoreApi<State> | null>(null);

/** Renders again only when the chosen part changes. */
export function usePart<T>(choose: (state: State) => T): T {
  const { store } = useEditor();
  return useStore(use(StateContext) ?? store, choose);
}

/** How long the rows may hold the rest of the page back. */
const rightOfWay = 100;

type Pace = {
  /** What to do about a change of the editor's state. Only a new selection in the same draft can wait. */
  on(now: State, before: State): "take" | "wait" | "ignore";
  /** Is called when the rows that were waited for have come. */
  release(catchUp: () => void): void;
};

/** Hands on the editor's state, but lets the rows of a new selection go first. It gives the function that ends this. */
function followAfterRows({ store, previewer }: Editor, pace: Pace, take: (state: State) => void): () => void {
  let timer: number | undefined;
  const catchUp = (): void => {
    clearTimeout(timer);
    timer = undefined;
    take(store.getState());
  };
  const ends = [
    store.subscribe((now, before) => {
      const verdict = pace.on(now, before);
      // An edit changes the draft too, and the old selection may be gone from it.
      if (verdict === "wait" && now.draft === before.draft && previewer.state.since) timer ??= setTimeout(catchUp, rightOfWay);
      else if (verdict !== "ignore") catchUp();
    }),
    previewer.store.subscribe(({ since }) => !since && timer && pace.release(catchUp)),
  ];
  catchUp();
  return () => {
    clearTimeout(timer);
    for (const end of ends) end();
  };
}

const withRows: Pace = {
  on: (now, before) => (now.selected === before.selected ? "take" : "wait"),
  release: (catchUp) => catchUp(),
};

const afterPaint: Pace = {
  on: (now, before) => (now.selected === before.selected ? "ignore" : now.added ? "take" : "wait"),
  release: (catchUp) => requestAnimationFrame(() => setTimeout(catchUp)),
};

/** Follows the editor, but takes a new selection together with its rows, which spares drawing a frame while they are computed. */
export function useStateWithRows(): StoreApi<State> {
  const editor = useEditor();
  const [following] = useState(() => createStore(() => editor.state));
  useEffect(() => followAfterRows(editor, withRows, (state) => following.setState(state, true)), [editor, following]);
  return following;
}

/** The selection, but only once its rows are painted. Rendering anything else first would make them late. */
export function useSelectedAfterRows(): string | undefined {
  const editor = useEditor();
  const [shown, setShown] = useState(editor.state.selected);
  useEffect(() => followAfterRows(editor, afterPaint, ({ selected }) => setShown(selected)), [editor]);
  return shown;
}

export function useDocument(): Document | undefined {
  const file = usePart((state) => state.file);
  return useDocuments((documents) => documents[file ?? ""]);
}

/** Renders again only when what the action shows changes. */
export function useAction(name: ActionName): Action {
  const editor = useEditor();
  const shown = (): string => {
    const { label, enabled } = actions(editor)[name];
    return `${enabled} ${label}`;
  };
  usePart(shown);
  useDocuments(shown);
  return { ...actions(editor)[name], run: () => actions(editor)[name].run() };
}

export function useActions(): Record<ActionName, Action> {
  usePart((state) => state);
  useDocuments();
  return actions(useEditor());
}
