import { type ReactNode, useEffect, useMemo, useState } from "react";
import type { TabularColumn } from "../api/schema";
import { Dialog, DialogButtons } from "../ui/Dialog";
import { writeClipboard } from "../ui/files";
import { count, sentence, typeName } from "../ui/format";
import { lengthOf } from "./table";
import { indented, piecesOf } from "./text";

/** `whole` is there if the cell was cut. */
export type Opened = { column: TabularColumn; number: number; cell: string | null; whole?: () => Promise<string | null> };

const pieceSize = 10_000;

export function ValueDialog({ column, number, cell, whole, onClose }: Opened & { onClose(): void }): ReactNode {
  const [fetched, setFetched] = useState<string | null>();
  const [outcome, setOutcome] = useState<"copied" | Error>();
  const [raw, setRaw] = useState(false);
  useEffect(() => void whole?.().then(setFetched, setOutcome), [whole]);

  const partial = whole !== undefined && fetched === undefined;
  const value = fetched === undefined ? cell : fetched;
  const length = useMemo(() => lengthOf(value ?? ""), [value]);
  const pretty = useMemo(() => (value && !partial ? indented(value, column.type) : undefined), [value, partial, column.type]);
  const text = (raw ? value : (pretty ?? value)) ?? "";
  const pieces = useMemo(() => piecesOf(partial ? `${text}…` : text, pieceSize), [text, partial]);
  const failure = outcome instanceof Error ? outcome : undefined;
  const copy = (): void => void writeClipboard(value ?? "").then(() => setOutcome("copied"), setOutcome);

  return (
    <Dialog title={column.name} onClose={onClose} wide>
      <div className="flex items-center gap-3 text-quiet">
        <span className="truncate" title={column.type}>
          {typeName(column.type)}
        </span>
        <span className="flex-1 whitespace-nowrap tabular-nums">
          Row {number}
          {value !== null && ` · ${partial ? "Only the first " : ""}${count(length, "character")}`}
        </span>
        {pretty !== undefined && (
          <label className="flex shrink-0 items-center gap-1.5 text-ink">
            <input type="checkbox" checked={raw} onChange={(event) => setRaw(event.target.checked)} />
            Raw text
          </label>
        )}
      </div>
      <section
        data-autofocus
        aria-label="Value"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keys must be able to scroll it
        tabIndex={0}
        className="wrap-anywhere min-h-16 overflow-auto whitespace-break-spaces rounded-md border bg-well p-2 font-mono"
      >
        {!value && <span className="font-sans text-quiet italic">{value === null ? "NULL" : "Empty text"}</span>}
        {/* The browser lays out only the pieces in sight. */}
        {pieces.map(({ start, text }) => (
          <div key={start} className={start > 0 ? "[contain-intrinsic-height:auto_2000px] [content-visibility:auto]" : undefined}>
            {text}
          </div>
        ))}
      </section>
      <div className="flex items-center gap-3">
        {/* A toast would lie behind the dialog. */}
        <p role="status" className={failure ? "flex-1 text-bad" : "flex-1 text-quiet"}>
          {failure ? sentence(failure.message) : partial ? "Reading the whole value…" : outcome === "copied" && "Copied"}
        </p>
        <DialogButtons onClose={onClose} close="Close">
          <button type="button" className="button primary" disabled={partial || value === null} onClick={copy}>
            Copy
          </button>
        </DialogButtons>
      </div>
    </Dialog>
  );
}
