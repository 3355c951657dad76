import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { flushSync } from "react-dom";

export function Part({ title, action, children }: { title: string; action?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <section aria-label={title} className="grid gap-2 border-b px-3 py-2.5 *:min-w-0">
      <div className="flex h-6 items-center justify-between">
        <h2 className="heading">{title}</h2>
        {action}
      </div>
      {children}
    </section>
  );
}

/** One filter or field. */
export function Item({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    <fieldset aria-label={label} className="grid gap-1 rounded-lg border bg-well p-1.5 *:min-w-0">
      {children}
    </fieldset>
  );
}

/** Adds an item to its part, and puts the focus in it. */
export function AddItem({ label, onAdd }: { label: string; onAdd(): void }): ReactNode {
  const add = (button: HTMLElement): void => {
    flushSync(onAdd);
    button.closest("section")?.querySelector<HTMLElement>("fieldset:last-of-type :is(input, select)")?.focus();
  };
  return (
    <button type="button" aria-label={label} className="button bare -mr-1.5 h-6" onClick={(event) => add(event.currentTarget)}>
      <Plus /> Add
    </button>
  );
}

export function Aside({ children }: { children: string }): ReactNode {
  return <p className="px-0.5 text-quiet text-xs">{children}</p>;
}
