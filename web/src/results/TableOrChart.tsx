import type { ReactNode } from "react";

type Props = {
  /** What the rows are called. */
  rows: string;
  charting: boolean;
  onChange: (charting: boolean) => void;
};

export function TableOrChart({ rows, charting, onChange }: Props): ReactNode {
  return (
    <fieldset aria-label="Show as" className="-ml-1.5 flex shrink-0 gap-0.5">
      <button type="button" className="toggle" aria-pressed={!charting} onClick={() => onChange(false)}>
        {rows}
      </button>
      <button type="button" className="toggle" aria-pressed={charting} onClick={() => onChange(true)}>
        Chart
      </button>
    </fieldset>
  );
}
