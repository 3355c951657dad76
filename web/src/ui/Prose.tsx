import type { ReactNode } from "react";

/** A message, with what stands between backticks shown as code. */
export function Prose({ children, className }: { children: string; className?: string }): ReactNode {
  let offset = 0;
  return (
    <span className={className}>
      {children.split(/(`[^`]+`)/).map((piece) => {
        offset += piece.length + 1;
        return /^`.+`$/.test(piece) ? (
          <code key={offset} className="text-[0.92em]">
            {piece.slice(1, -1)}
          </code>
        ) : (
          piece
        );
      })}
    </span>
  );
}
