import { lazy, type ReactNode, type Ref, Suspense } from "react";
import type { Option } from "../ui/Picker";

/** What SQL may name. */
export type Scope = { tables: Record<string, Option[]>; columns: Option[]; values: string[] };

/** A problem, from one offset in the text to another. */
export type Mark = { from: number; to: number; message: string };

export type Selected = { from: number; text: string };

/** Each gives the editor the focus. */
export type CodeHandle = { insert(word: string): void; moveTo(offset: number): void };

export type CodeProps = {
  label: string;
  language: "sql" | "yaml";
  value: string;
  /** Without it the text can only be read. */
  onChange?: (value: string) => void;
  /** Gives nothing for a bare cursor. */
  onSelect?: (selected?: Selected) => void;
  handle?: Ref<CodeHandle>;
  /** A whole file has line numbers, and fills its pane. */
  whole?: boolean;
  /** Keeps its own undo history, for text that is not part of a document. */
  undoes?: boolean;
  /** Takes the focus when it appears. */
  focused?: boolean;
  placeholder?: string;
  marks?: Mark[];
  scope?: Scope;
  /** A new object scrolls to that offset. */
  reveal?: { offset: number };
};

const Editor = lazy(() => import("./Code"));

/** A code editor. Its library is large, so plain text stands in until it has loaded. */
export function Code(props: CodeProps): ReactNode {
  return (
    <Suspense
      fallback={
        <pre className="min-h-0 flex-1 overflow-hidden whitespace-pre-wrap px-2 py-1 text-[12.5px]">{props.value || " "}</pre>
      }
    >
      <Editor {...props} />
    </Suspense>
  );
}

/** The offset of a line and a column, which count from 1 and in characters. */
export function offsetOf(text: string, line = 1, column = 1): number {
  const lines = text.split(/\r?\n/, line);
  const last = lines.pop() ?? "";
  return lines.reduce((sum, { length }) => sum + length + 1, 0) + [...last].slice(0, column - 1).join("").length;
}

/** Marks the problems that lie in a file. */
export function marksIn(
  file: string,
  text: string,
  problems: { file?: string; line?: number; column?: number; length?: number; message: string }[],
): Mark[] {
  return problems
    .filter((problem) => problem.file === file && problem.line)
    .map(({ line, column = 1, length = 1, message }) => ({
      from: offsetOf(text, line, column),
      to: offsetOf(text, line, column + length),
      message,
    }));
}
