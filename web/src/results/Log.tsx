import type { ReactNode } from "react";
import type { RunLog } from "../api/schema";
import { classes, clock } from "../ui/format";

const colours: Record<string, string> = { error: "text-bad", warning: "text-warn" };

/** A run's log. Lines are only ever added, so a line's place identifies it. */
export function Log({ lines }: { lines: (RunLog & { kind?: string })[] }): ReactNode {
  return (
    <ol className="px-3 py-1.5 font-mono text-xs leading-5">
      {[...lines.entries()].map(([place, { at, level, node, kind, message }]) => (
        <li key={place} className={classes("flex gap-3", colours[level])}>
          <time className="shrink-0 text-quiet">{at && clock(at)}</time>
          {kind && <span className="w-20 shrink-0 text-quiet">{kind}</span>}
          <span className="min-w-0 whitespace-pre-wrap break-words">
            {colours[level] && kind !== level && `${level}: `}
            {node && <span className="font-semibold">{node} </span>}
            {message}
          </span>
        </li>
      ))}
    </ol>
  );
}
