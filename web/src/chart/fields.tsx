import { type ReactNode, useState } from "react";
import type { TabularColumn } from "../api/schema";
import { columnNamed } from "./columns";
import { usePause } from "./usePause";

type Labelled = {
  label: string;
  /** What a screen reader calls it, where the label says too little. */
  name?: string;
};

const control = "input h-6 min-h-0 w-full text-ink";

function Field({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is among the children
    <label className="grid grid-cols-[4.25rem_1fr] items-center gap-1 text-quiet">
      {label}
      {children}
    </label>
  );
}

type ChoiceProps = Labelled & { value?: string; onChange: (value?: string) => void };

export function Choice({
  label,
  name = label,
  value = "",
  onChange,
  children,
}: ChoiceProps & { children: ReactNode }): ReactNode {
  return (
    <Field label={label}>
      <select
        aria-label={name}
        className={`${control} truncate px-1`}
        value={value}
        onChange={(event) => onChange(event.target.value || undefined)}
      >
        {children}
      </select>
    </Field>
  );
}

type ColumnProps = ChoiceProps & {
  columns: TabularColumn[];
  /** What it is called to choose no column, if one may. */
  none?: string;
};

export function ColumnChoice({ columns, none, value, ...choice }: ColumnProps): ReactNode {
  const found = columnNamed(columns, value)?.name;
  return (
    <Choice {...choice} value={found ?? value}>
      {none && <option value="">{none}</option>}
      {!found && (value || !none) && (
        <option value={value ?? ""} disabled>
          {value ?? "Choose a column"}
        </option>
      )}
      {columns.map(({ name }) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </Choice>
  );
}

type NumberProps = Labelled & { value?: number; placeholder: string; whole?: boolean; onChange: (value?: number) => void };

export function NumberField({ label, value, placeholder, whole, onChange }: NumberProps): ReactNode {
  // The text stands until the field is left, since "1." and "-" are on the way to a number.
  const [text, setText] = useState<string>();
  const isFit = (typed: string): boolean => !typed || !whole || /^[1-9]\d{0,8}$/.test(typed);
  const { type, flush } = usePause((typed) => isFit(typed) && onChange(typed ? Number(typed) : undefined));
  return (
    <Field label={label}>
      <input
        type="number"
        min={whole ? 1 : undefined}
        step={whole ? 1 : "any"}
        placeholder={placeholder}
        className={`${control} tabular-nums invalid:border-bad invalid:outline-bad`}
        value={text ?? value ?? ""}
        onChange={({ target }) => {
          setText(target.value);
          type(target.value);
        }}
        onBlur={() => {
          flush();
          setText(undefined);
        }}
      />
    </Field>
  );
}
