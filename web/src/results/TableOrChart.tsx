import type { ReactNode } from "react";

type Props = {
  /** What the rows are called. */
  rows: string;
  charting: boolean;
  onChange: (charting: boolean) => void;
  /** The chart is about to be wanted. */
  onApproach?: () => void;
};

export function TableOrChart({ rows, charting, onChange, onApproach }: Props): ReactNode {
  return (
    <fieldset aria-label="Show as" className="-ml-1.5 flex shrink-0 gap-0.5">
      <button type="button" className="toggle" aria-pressed={!charting} onClick={() => onChange(false)}>
        {rows}
      </button>
      <button
        type="button"
        className="toggle"
        aria-pressed={charting}
        onPointerEnter={onApproach}
        onFocus={onApproach}
        onClick={() => onChange(true)}
      >
        Chart
      </button>
    </fieldset>
  );
}
