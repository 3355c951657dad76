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

/** Follows the editor, but takes a new selection together with its rows, which spares drawing a frame while they are computed. */
export function useStateWithRows(): StoreApi<State> {
  const { store, previewer } = useEditor();
  const [following] = useState(() => createStore(() => store.getState()));
  useEffect(() => {
    let timer: number | undefined;
    const catchUp = (): void => {
      clearTimeout(timer);
      timer = undefined;
      following.setState(store.getState(), true);
    };
    const ends = [
      store.subscribe((now, before) => {
        if (now.selected !== before.selected && now.draft === before.draft && previewer.state.since)
          timer ??= setTimeout(catchUp, rightOfWay);
        else catchUp();
      }),
      previewer.store.subscribe(({ since }) => !since && timer && catchUp()),
    ];
    catchUp();
    return () => {
      clearTimeout(timer);
      for (const end of ends) end();
    };
  }, [store, previewer, following]);
  return following;
}

/** The selection, but only once its rows are painted. Rendering anything else first would make them late. */
export function useSelectedAfterRows(): string | undefined {
  const { store, previewer } = useEditor();
  const [shown, setShown] = useState(store.getState().selected);
  useEffect(() => {
    let timer: number | undefined;
    const catchUp = (): void => {
      clearTimeout(timer);
      timer = undefined;
      setShown(store.getState().selected);
    };
    const ends = [
      store.subscribe((now, before) => {
        if (now.selected === before.selected) return;
        // An edit changes the draft too, and the old selection may be gone from it.
        if (now.draft === before.draft && !now.added && previewer.state.since) timer ??= setTimeout(catchUp, rightOfWay);
        else catchUp();
      }),
      previewer.store.subscribe(({ since }) => !since && timer && requestAnimationFrame(() => setTimeout(catchUp))),
    ];
    catchUp();
    return () => {
      clearTimeout(timer);
      for (const end of ends) end();
    };
  }, [store, previewer]);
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
