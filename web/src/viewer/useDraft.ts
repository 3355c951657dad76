import { type RefObject, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { View } from "../api/schema";
import { applied, type Draft, draftOf, gapsIn } from "./draft";
import { beforeSort, canonical } from "./settings";

export type Drafting = {
  draft: Draft;
  /** The view as the side panel has it, gaps and all. */
  drafted: View;
  unapplied: boolean;
  /** The gaps that have stopped an Apply and are still there. */
  gaps: Map<string, string>;
  form: RefObject<HTMLFormElement | null>;
  change(change: Partial<Draft>): void;
  revert(): void;
  /** Gives the view that is then on screen, or nothing after pointing out what is missing. */
  apply(): View | undefined;
};

/** Holds the side panel's settings. They start again when the place or the applied settings change, as by Back. */
export function useDraft(view: View, place: string, show: (view: View) => void): Drafting {
  const form = useRef<HTMLFormElement>(null);
  const basis = `${place} ${canonical(beforeSort(view))}`;
  const [held, setHeld] = useState({ basis, source: view.source, draft: draftOf(view), stopped: [] as string[] });
  const afresh = (): typeof held => {
    const draft = draftOf(view, held.source === view.source ? held.draft.pivot : undefined);
    return { basis, source: view.source, draft, stopped: [] };
  };
  if (held.basis !== basis) setHeld(afresh());

  // This one needs no Apply, so the view has the say.
  const hide_repeats = (view.pivot ?? held.draft.pivot).hide_repeats;
  const draft = { ...held.draft, pivot: { ...held.draft.pivot, hide_repeats } };
  const [drafted, gaps] = [applied(draft, view), gapsIn(draft)];
  const apply = (): View | undefined => {
    flushSync(() => setHeld({ ...held, stopped: [...gaps.keys()] }));
    if (gaps.size > 0) form.current?.querySelector("[role=alert]")?.scrollIntoView({ block: "nearest" });
    // Only the browser knows of a time that is half typed.
    if (gaps.size > 0 || form.current?.reportValidity() === false) return undefined;
    if (drafted !== view) show(drafted);
    return drafted;
  };
  return {
    ...{ draft, drafted, form, apply },
    unapplied: drafted !== view,
    gaps: new Map([...gaps].filter(([setting]) => held.stopped.includes(setting))),
    change: (change) => setHeld((now) => ({ ...now, draft: { ...now.draft, ...change } })),
    revert: () => setHeld(afresh()),
  };
}
