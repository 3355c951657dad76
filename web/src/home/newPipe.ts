import { answer, api } from "../api/client";
import { currentProject } from "../api/queries";
import { changed, opened } from "../state/document";
import { useDocuments } from "../state/documents";
import { ask } from "../ui/ask";
import { go, pipeUrl } from "../ui/urls";

export const refuseFileName = (name: string): string | undefined =>
  /[.:/\\]/.test(name) ? "A pipe's name cannot hold a dot, a colon or a slash." : undefined;

function isTaken(name: string): boolean {
  const drafts = Object.entries(useDocuments.getState()).filter(([, document]) => document.text);
  const path = `pipes/${name}.yaml`.toLowerCase();
  return (
    currentProject().pipes.some((pipe) => pipe.name.toLowerCase() === name.toLowerCase()) ||
    drafts.some(([other]) => other.toLowerCase() === path)
  );
}

/** Asks for a name, and opens an unsaved pipe that is empty or reads a source. */
export async function newPipe(source?: string): Promise<void> {
  const refuse = (name: string): string | undefined =>
    refuseFileName(name) ?? (isTaken(name) ? "Another pipe has this name." : undefined);
  const initial = source ? `${source.replace(/[^\p{L}\d_]+/gu, "_")}_report` : "";
  const pipe = await ask({ title: source ? `New pipe from ${source}` : "New pipe", action: "Create", name: { initial, refuse } });
  if (!pipe) return;
  const file = `pipes/${pipe}.yaml`;
  let [text, node] = ["nodes: []\n", ""];
  if (source) {
    const edits = [{ op: "add" as const, kind: "sql", from: source, name: `all_${source}` }];
    ({ text, edited: node = "" } = await answer(
      api.POST("/api/draft", { body: { pipe, file, drafts: { [file]: text }, edits } }),
    ));
  }
  useDocuments.setState({ [file]: { ...changed(opened({ path: file, text: "", version: "" }), { text }), past: [] } });
  go(pipeUrl(pipe, "", node));
}
