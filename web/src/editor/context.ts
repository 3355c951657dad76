import { createContext, use, useEffect, useState } from "react";
import { useStore } from "zustand";
import type { Document } from "../state/document";
import { useDocuments } from "../state/documents";
import { type Action, type ActionName, actions } from "./actions";
import type { Editor } from "./Editor";
import type { State } from "./state";

export const EditorContext = createContext<Editor | null>(null);

export const useEditor = (): Editor => use(EditorContext) as Editor;

/** Renders again only when the chosen part changes. */
export const usePart = <T>(choose: (state: State) => T): T => useStore(useEditor().store, choose);

/** How long the rows may hold the rest of the page back. */
const rightOfWay = 100;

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
