import type { EditValue } from "../api/schema";
import { get, put, record, text } from "../form/value";

export type NewTest = { name: string; severity: "error" | "warning"; filter: string; node: string };

/** A sql node keeps its tests in its code, and any other in its list. */
export function withTest(body: EditValue, { name, severity, filter, node }: NewTest): EditValue {
  const sql = get(body, "sql")?.text?.trimEnd();
  if (sql === undefined) {
    const listed = get(body, "tests");
    const others = listed?.shape === "map" ? [{ ...listed, key: undefined }] : (listed?.items ?? []);
    const test = record({
      name: text(name),
      fail_when: text(filter),
      ...(severity === "warning" && { severity: text(severity) }),
    });
    return put(body, "tests", { shape: "list", items: [...others, test] });
  }
  // A sample's filter may call the rows by the node's name.
  const alias = filter.toLowerCase().includes(node.toLowerCase()) ? ` AS "${node.replaceAll('"', '""')}"` : "";
  const query = ended(`SELECT * FROM {{ output }}${alias} WHERE ${filter}`);
  return put(body, "sql", text(`${ended(sql)}\n-- @test ${name}: ${severity}\n${query}\n`));
}

/** The semicolon is only for the reader, so it is left out where it could fall in a comment or be a second one. */
const ended = (sql: string): string => (/(;|%\}|\*\/|--.*)$/.test(sql) ? sql : `${sql};`);
