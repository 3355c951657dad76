import { createContext, use } from "react";
import type { EditValue, PreviewProblem, SpecField } from "../api/schema";
import type { Scope } from "../code";
import type { Option } from "../ui/Picker";

/** What a form knows beside its values. */
export type Surroundings = {
  scope: Scope;
  problems: PreviewProblem[];
  jump?: { problem: PreviewProblem };
  /** Options that only the project knows, by the path of the field or, with a last "*", of a map's keys. */
  suggest?: (path: string) => Option[] | undefined;
};

export const FormContext = createContext<Surroundings>({ scope: { tables: {}, columns: [], values: [] }, problems: [] });

export type FieldProps = {
  field: SpecField;
  value?: EditValue;
  path: string[];
  /** The field's name for a screen reader. */
  name: string;
  /** The table that a neighbouring field names. */
  other?: string;
  onChange: (value: EditValue | undefined, typed: boolean) => void;
};

const types = [
  "VARCHAR",
  "INTEGER",
  "BIGINT",
  "DOUBLE",
  "DECIMAL(18,2)",
  "BOOLEAN",
  "DATE",
  "TIME",
  "TIMESTAMP",
  "TIMESTAMPTZ",
  "UUID",
  "JSON",
];

export function useOptions({ field, path, other }: Pick<FieldProps, "field" | "path" | "other">): Option[] {
  const { scope, suggest } = use(FormContext);
  const suggested = suggest?.(path.join("."));
  if (suggested) return suggested;
  switch (field.type) {
    case "column":
    case "order":
      return field.other
        ? (Object.entries(scope.tables).find(([name]) => name.toLowerCase() === other?.toLowerCase())?.[1] ?? [])
        : scope.columns;
    case "table":
      return Object.entries(scope.tables).map(([value, { length }]) => ({ value, detail: length ? `${length} columns` : "" }));
    case "type":
      return types.map((value) => ({ value }));
    default:
      return (field.choices ?? []).map((value) => ({ value }));
  }
}
