import { currentProject } from "../api/queries";
import { tableNamed } from "../explore/entries";
import { startDocument, useDocuments } from "../state/documents";
import { ask } from "../ui/ask";
import { fileUrl, go } from "../ui/urls";

const starter = `# Each column has a name and a type. More can be added at any time.
columns:
  happened_at: TIMESTAMP
  kind: VARCHAR
  amount: DOUBLE
# key: [kind]       # a later row replaces an earlier one with the same key
# retention: 90d    # older rows are dropped
`;

const fileOf = (name: string): string => `tables/${name}.yaml`;

function refuse(name: string): string | undefined {
  if (/[.:/\\]/.test(name)) return "A table's name cannot hold a dot, a colon or a slash.";
  const taken = tableNamed(currentProject(), name)?.kind ?? (useDocuments.getState()[fileOf(name)]?.text && "table");
  return taken ? `A ${taken} has this name.` : undefined;
}

/** Asks for a name, and opens an unsaved definition. */
export async function newTable(): Promise<void> {
  const detail = "A table keeps the events that are posted to it, and the files that are appended.";
  const name = await ask({ title: "New table", detail, action: "Create", name: { initial: "", refuse } });
  if (!name) return;
  startDocument(fileOf(name), starter);
  go(fileUrl(fileOf(name)));
}
