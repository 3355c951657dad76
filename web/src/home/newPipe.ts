import { answer, api } from "../api/client";
import { currentProject } from "../api/queries";
import { startDocument, useDocuments } from "../state/documents";
import { ask } from "../ui/ask";
import { go, pipeUrl } from "../ui/urls";

export const refuseFileName = (name: string): string | undefined =>
  /[.:/\\]/.test(name) ? "A pipe's name cannot hold a dot, a colon or a slash." : undefined;

const fileOf = (pipe: string): string => `pipes/${pipe}.yaml`;

function isTaken(name: string): boolean {
  const drafts = Object.entries(useDocuments.getState()).filter(([, document]) => document.text);
  const path = fileOf(name).toLowerCase();
  return (
    currentProject().pipes.some((pipe) => pipe.name.toLowerCase() === name.toLowerCase()) ||
    drafts.some(([other]) => other.toLowerCase() === path)
  );
}

function askName(title: string, suggestedName: string): Promise<string | undefined> {
  const refuse = (name: string): string | undefined =>
    refuseFileName(name) ?? (isTaken(name) ? "Another pipe has this name." : undefined);
  return ask({ title, action: "Create", name: { initial: suggestedName.replace(/[^\p{L}\d_]+/gu, "_"), refuse } });
}

function openUnsaved(pipe: string, text: string, node = ""): void {
  startDocument(fileOf(pipe), text);
  go(pipeUrl(pipe, "", node));
}

/** Asks for a name, and opens an unsaved pipe that is empty or reads a source. */
export async function newPipe(source?: string): Promise<void> {
  const pipe = await askName(source ? `New pipe from ${source}` : "New pipe", source ? `${source}_report` : "");
  if (!pipe) return;
  const [file, empty] = [fileOf(pipe), "nodes: []\n"];
  if (!source) return openUnsaved(pipe, empty);
  const edits = [{ op: "add" as const, kind: "sql", from: source, name: `all_${source}` }];
  const { text, edited } = await answer(api.POST("/api/draft", { body: { pipe, file, drafts: { [file]: empty }, edits } }));
  openUnsaved(pipe, text, edited);
}

/** Asks for a name, and opens an unsaved pipe that holds the given YAML. */
export async function newPipeFromText(suggestedName: string, text: string): Promise<void> {
  const pipe = await askName("Turn into a pipe", suggestedName);
  if (pipe) openUnsaved(pipe, text);
}
