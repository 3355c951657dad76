import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import type { SampleOrder } from "../api/schema";
import { IconButton } from "../ui/IconButton";

type WholeProps = { label: string; least: number; most: number; value?: number; onChange: (value: number) => void };

export function Whole({ label, least, most, value, onChange }: WholeProps): ReactNode {
  return (
    <label className="flex items-center gap-2 text-quiet">
      {label}
      <input
        type="number"
        required
        min={least}
        max={most}
        className="input w-24 text-ink"
        defaultValue={value}
        onChange={(event) => event.target.validity.valid && onChange(event.target.valueAsNumber)}
      />
    </label>
  );
}

export function Sort({
  names,
  sort,
  onChange,
}: {
  names: string[];
  sort: SampleOrder[];
  onChange: (sort: SampleOrder[]) => void;
}): ReactNode {
  const unused = names.filter((name) => !sort.some(({ column }) => column === name));
  return (
    <div className="grid justify-items-start gap-1.5">
      {[...sort.entries()].map(([i, order]) => (
        <div key={i} className="flex gap-2">
          <select
            aria-label={`Sort column ${i + 1}`}
            className="input w-56"
            value={order.column}
            onChange={(event) => onChange(sort.with(i, { ...order, column: event.target.value }))}
          >
            {[...new Set([...names, order.column])].map((name) => (
              <option key={name} value={name} disabled={name !== order.column && !unused.includes(name)}>
                {name}
              </option>
            ))}
          </select>
          <select
            aria-label={`Sort direction ${i + 1}`}
            className="input"
            value={order.descending ? "descending" : "ascending"}
            onChange={(event) => onChange(sort.with(i, { ...order, descending: event.target.value === "descending" }))}
          >
            <option>ascending</option>
            <option>descending</option>
          </select>
          <IconButton icon={X} label={`Remove sort column ${i + 1}`} onClick={() => onChange(sort.toSpliced(i, 1))} />
        </div>
      ))}
      <button
        type="button"
        className="button bare -ml-1.5"
        disabled={unused.length === 0}
        onClick={() => onChange([...sort, { column: unused[0] ?? "" }])}
      >
        <Plus /> Add a sort column
      </button>
    </div>
  );
}
