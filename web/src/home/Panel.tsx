import type { ReactNode } from "react";

export function Panel({ title, action, children }: { title: string; action?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <section aria-label={title} className="overflow-hidden rounded-lg border">
      <div className="flex h-10 items-center justify-between border-b bg-well pr-1.5 pl-3">
        <h2 className="font-semibold">{title}</h2>
        {action}
      </div>
      {children}
    </section>
  );
}
