import type { ReactNode } from "react";
import { Notice } from "./Notice";
import { Prose } from "./Prose";

/** What there is to say about how some rows were read. */
export function Notes({ notes = [] }: { notes?: { message: string; warning?: boolean }[] }): ReactNode {
  return (
    <div className="max-h-20 shrink-0 overflow-auto">
      {notes.map(({ message, warning }) => (
        <Notice key={message} tone={warning ? "warn" : "info"}>
          <Prose>{message}</Prose>
        </Notice>
      ))}
    </div>
  );
}
