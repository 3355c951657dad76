import type { ReactNode } from "react";

/** Labelled values in a row. A blank one is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="flex flex-wrap gap-x-7 gap-y-2 tabular-nums">
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <div key={name} className="min-w-0">
              <dt className="heading">{name}</dt>
              <dd className="break-words">{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
