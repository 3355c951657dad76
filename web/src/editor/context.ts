import { createContext, use } from "react";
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
