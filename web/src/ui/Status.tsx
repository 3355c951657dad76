import { Ban, CircleCheck, CircleDashed, CircleMinus, CircleX, LoaderCircle, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { classes, label } from "./format";

const looks: Record<string, [LucideIcon, string]> = {
  finished: [CircleCheck, "text-good"],
  running: [LoaderCircle, "text-accent *:motion-safe:animate-spin"],
  failed: [CircleX, "text-bad"],
  error: [CircleX, "text-bad"],
  aborted: [Ban, "text-quiet"],
  skipped: [CircleMinus, "text-quiet"],
};

/** The status of a run, or of a node in one. */
export function Status({ status, children }: { status: string; children?: ReactNode }): ReactNode {
  const [Icon, colour] = looks[status] ?? [CircleDashed, "text-quiet"];
  return (
    <span className={classes("inline-flex items-center gap-1.5 whitespace-nowrap align-top", colour)}>
      <Icon />
      {children ?? label(status)}
    </span>
  );
}
