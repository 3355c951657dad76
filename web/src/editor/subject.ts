import { currentProject } from "../api/queries";
import type { PreviewSubject } from "../api/schema";
import { movesOf, textChanged } from "../state/document";
import { useDocuments } from "../state/documents";
import { paramsFor } from "../state/settings";
import type { Editor } from "./Editor";

export const fileOfPipe = (name: string): string =>
  currentProject().pipes.find((pipe) => pipe.name.toLowerCase() === name.toLowerCase())?.file ?? `pipes/${name}.yaml`;

/** What the server is asked about. The drafts always hold the pipe, the open file and the one that is named. */
export function subjectOf({ pipe, within, pipeFile, state }: Editor, also?: string): PreviewSubject {
  const { environment, draft, file } = state;
  const given = paramsFor(pipeFile);
  // Every drafted template goes along, since an edit may be about to use one.
  const drafts = Object.entries(useDocuments.getState()).filter(
    ([path, document]) => [pipeFile, file, also].includes(path) || (path.startsWith("templates/") && textChanged(document)),
  );
  return {
    environment,
    pipe,
    within,
    params: Object.fromEntries(
      draft?.params?.flatMap(({ name }) => (given.get(name) ? [[name, [given.get(name) ?? ""]]] : [])) ?? [],
    ),
    drafts: Object.fromEntries(drafts.map(([path, { text }]) => [path, text])),
    moves: Object.fromEntries(drafts.map(([path, document]) => [path, movesOf(document)])),
  };
}
