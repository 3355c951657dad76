import { type Completion, type CompletionSource, ifNotIn } from "@codemirror/autocomplete";
import { SQLDialect, schemaCompletionSource } from "@codemirror/lang-sql";
import type { Extension } from "@codemirror/state";
import { loadFunctions } from "../api/queries";
import type { Option } from "../ui/Picker";
import type { Scope } from ".";
import { keywords, quoted } from "./names";

const dialect = SQLDialect.define({
  keywords: keywords.join(" "),
  types:
    "boolean tinyint smallint integer bigint hugeint float double decimal varchar date time timestamp timestamptz uuid json blob",
  caseInsensitiveIdentifiers: true,
});

export const duckdb: Extension = dialect.language.extension;

const column = ({ value, detail }: Option): Completion => ({ label: value, apply: quoted(value), detail, boost: 2 });

async function functions(): Promise<Completion[]> {
  const all = await loadFunctions().catch(() => []);
  return all.map(({ name, parameters, doc }) => ({ label: name, detail: `(${parameters})`, info: doc || undefined, boost: -1 }));
}

/** Completes values in {{ }}, tables after FROM, a table's columns after its name or alias, and otherwise all the rest. */
export function completions(scopeNow: () => Scope | undefined): CompletionSource[] {
  const source: CompletionSource = async (context) => {
    const scope = scopeNow();
    const word = context.matchBefore(/[\p{L}\d_]*/u);
    if (!scope || !word) return null;
    const value = context.matchBefore(/\{\{\s*[\w.]*/);
    if (value)
      return { from: value.to - value.text.replace(/^\{\{\s*/, "").length, options: scope.values.map((label) => ({ label })) };
    const before = context.state.sliceDoc(Math.max(0, word.from - 40), word.from);
    if (/\b(from|join)\s+$/i.test(before)) {
      const apply = (name: string): string => (name.endsWith(".rejects") ? `${quoted(name.slice(0, -8))}.rejects` : quoted(name));
      return { from: word.from, options: Object.keys(scope.tables).map((label) => ({ label, apply: apply(label) })) };
    }
    if (before.endsWith(".")) {
      const tables = Object.entries(scope.tables).filter(([name]) => !name.includes("."));
      return schemaCompletionSource({
        dialect,
        schema: Object.fromEntries(tables.map(([name, columns]) => [name, columns.map(column)])),
      })(context);
    }
    if ((!word.text && !context.explicit) || /^\d/.test(word.text) || /\bas\s+$/i.test(before)) return null;
    const options = [
      ...scope.columns.map(column),
      ...keywords.map((label) => ({ label: label.toUpperCase() })),
      ...(await functions()),
    ];
    // The focus may have left while the functions loaded, and the list would then stay open.
    if (context.view && !context.view.hasFocus) return null;
    return { from: word.from, options, validFor: /^[\p{L}\d_]*$/u };
  };
  return [ifNotIn(["String", "LineComment", "BlockComment"], source)];
}
