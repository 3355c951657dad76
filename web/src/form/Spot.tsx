import { type ReactNode, use, useEffect, useRef } from "react";
import type { PreviewProblem } from "../api/schema";
import { classes } from "../ui/format";
import { Prose } from "../ui/Prose";
import { FormContext } from "./context";

/** The problems at a path or, unless `exactly`, below it. */
export function useProblemsAt(path: string[], exactly = false): PreviewProblem[] {
  return use(FormContext).problems.filter(({ place }) => {
    const at = place?.path ?? [];
    return (!exactly || at.length === path.length) && path.every((step, i) => at[i] === step);
  });
}

type Props = {
  path: string[];
  /** The keys or indexes below it that have spots of their own. */
  inner?: string[];
  className?: string;
  children?: ReactNode;
};

/** A part of a form. It is outlined for as long as it has a problem, and a jump to that problem comes here. */
export function Spot({ path, inner = [], className, children }: Props): ReactNode {
  const { jump } = use(FormContext);
  const ref = useRef<HTMLDivElement>(null);
  const problems = useProblemsAt(path).filter(({ place }) => !inner.includes(place?.path[path.length] ?? "\0"));
  const jumped = jump && problems.includes(jump.problem) ? jump : undefined;
  useEffect(() => {
    const spot = ref.current;
    if (!jumped || !spot) return;
    spot.scrollIntoView({ block: "nearest" });
    const fields = [...spot.querySelectorAll<HTMLElement>("input, select, [contenteditable]")];
    (fields.find((field) => field.isContentEditable) ?? fields[0])?.focus();
    spot.animate({ boxShadow: ["0 0 0 7px var(--color-bad)", "0 0 0 2px transparent"] }, 600);
  }, [jumped]);
  if (!children && problems.length === 0) return null;
  return (
    <div
      ref={ref}
      data-problem={problems.length > 0 || undefined}
      className={classes("min-w-0 scroll-m-6 rounded-md", className)}
    >
      <div
        className={classes("rounded-md", problems.length > 0 && Boolean(children) && "outline-2 outline-bad outline-offset-1")}
      >
        {children}
      </div>
      {problems.map(({ message, hint, column }) => (
        <p key={`${column}${message}`} className="mt-1.5 break-words text-bad">
          <Prose>{message}</Prose>
          {hint && <Prose className="text-quiet">{` — ${hint}`}</Prose>}
        </p>
      ))}
    </div>
  );
}
