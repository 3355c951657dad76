import type { ReactNode } from "react";
import { useStore } from "zustand";
import { stopped } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Prose } from "../ui/Prose";
import type { Running } from "./useRun";

type Props = {
  running: Running;
  /** Puts the cursor at an offset, for as long as the text is the one that was run. */
  onJump?: (offset: number) => void;
};

/** Says why a run gave no rows. */
export function Trouble({ running: { previewer, last, problems, failure }, onJump }: Props): ReactNode {
  const before = useStore(previewer.store, ({ shown }) => Boolean(shown));
  const all: Running["problems"] = failure ? [{ code: "server", message: failure }] : problems;
  return (
    <div role="alert" className="max-h-40 shrink-0 overflow-auto">
      {all.map(({ message, hint, mark, file, line }) => (
        <Notice
          key={`${file}${line}${message}`}
          tone="bad"
          actions={
            mark && onJump ? (
              <button type="button" className="link text-xs" onClick={() => onJump(mark.from)}>
                Line {last?.whole.slice(0, mark.from).split("\n").length}
              </button>
            ) : (
              file && file !== "query" && <span className="text-quiet text-xs">{line ? `${file}:${line}` : file}</span>
            )
          }
        >
          <Prose>{stopped(message)}</Prose>
          {before && " (The result below is from before.)"}
          {hint && <Prose className="block whitespace-pre-line text-quiet">{stopped(hint)}</Prose>}
        </Notice>
      ))}
    </div>
  );
}
