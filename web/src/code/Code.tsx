import { acceptCompletion, autocompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { yaml } from "@codemirror/lang-yaml";
import { bracketMatching } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { Annotation, EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightActiveLineGutter, keymap, lineNumbers, placeholder, tooltips } from "@codemirror/view";
import { type ReactNode, useEffect, useImperativeHandle, useLayoutEffect, useRef } from "react";
import { nonce } from "../ui/nonce";
import type { CodeProps } from ".";
import { completions, duckdb } from "./completion";
import { theme } from "./theme";

const fromOutside = Annotation.define<boolean>();

/** Left to type over a selection itself, Chromium sets inline styles, which the page's policy refuses. */
const typingOver = EditorView.domEventHandlers({
  beforeinput({ inputType, data }, view) {
    const { state } = view;
    const { from, to } = state.selection.main;
    if (inputType !== "insertText" || !data || state.readOnly || from === to) return false;
    const typed = state.update(state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
    if (!state.facet(EditorView.inputHandler).some((handle) => handle(view, from, to, data, () => typed))) view.dispatch(typed);
    return true;
  },
});

function extensions(latest: { current: CodeProps }): Extension {
  const { label, language, whole, undoes, onChange, placeholder: hint = "" } = latest.current;
  return [
    theme,
    EditorView.cspNonce.of(nonce),
    EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0", ...(undoes && { "data-undoes": "" }) }),
    EditorState.readOnly.of(!onChange),
    language === "sql"
      ? [
          duckdb,
          closeBrackets(),
          autocompletion({ override: completions(() => latest.current.scope), icons: false, maxRenderedOptions: 12 }),
        ]
      : yaml(),
    whole ? [lineNumbers(), highlightActiveLineGutter()] : EditorView.lineWrapping,
    undoes ? [history(), keymap.of(historyKeymap)] : [],
    bracketMatching(),
    typingOver,
    hint ? placeholder(hint) : [],
    tooltips({ position: "fixed" }),
    keymap.of([{ key: "Tab", run: acceptCompletion }, ...closeBracketsKeymap, ...defaultKeymap]),
    EditorView.updateListener.of((update) => {
      const { from, to } = update.state.selection.main;
      if (update.selectionSet || update.docChanged)
        latest.current.onSelect?.(from === to ? undefined : { from, text: update.state.sliceDoc(from, to) });
      if (!update.docChanged || update.transactions.every((transaction) => transaction.annotation(fromOutside))) return;
      // The editor knows only \n, and a file that has \r\n must keep it.
      const { value, onChange } = latest.current;
      onChange?.(update.state.doc.sliceString(0, undefined, value.includes("\r\n") ? "\r\n" : "\n"));
    }),
  ];
}

/** Replaces only what differs, so that the cursor and the scroll stay. */
function replaceText(view: EditorView, value: string): void {
  const [old, text] = [view.state.doc.toString(), value.replace(/\r\n?/g, "\n")];
  if (old === text) return;
  let [start, end] = [0, 0];
  const shorter = Math.min(old.length, text.length);
  while (start < shorter && old[start] === text[start]) start++;
  while (end < shorter - start && old.at(-1 - end) === text.at(-1 - end)) end++;
  view.dispatch({
    changes: { from: start, to: old.length - end, insert: text.slice(start, text.length - end) },
    annotations: fromOutside.of(true),
  });
}

/** Keeps the word apart from its neighbours. */
function insertWord(view: EditorView, word: string): void {
  const { state } = view;
  const { from, to } = state.selection.main;
  const gap = (neighbour: string): string => (/[\p{L}\d_"',*]/u.test(neighbour) ? " " : "");
  const spaced = gap(state.sliceDoc(Math.max(0, from - 1), from)) + word + gap(state.sliceDoc(to, to + 1).replace(",", ""));
  view.dispatch(state.replaceSelection(spaced), { scrollIntoView: true });
  view.focus();
}

export default function Code(props: CodeProps): ReactNode {
  const { value, marks, reveal, whole } = props;
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    const made = new EditorView({
      parent: parent.current ?? undefined,
      doc: latest.current.value,
      extensions: extensions(latest),
    });
    view.current = made;
    if (latest.current.focused) {
      made.dispatch({ selection: { anchor: made.state.doc.length } });
      made.focus();
    }
    return () => made.destroy();
  }, []);
  useLayoutEffect(() => {
    if (view.current) replaceText(view.current, value);
  }, [value]);
  useImperativeHandle(props.handle, () => ({
    insert: (word) => void (view.current && insertWord(view.current, word)),
    moveTo(anchor) {
      view.current?.dispatch({ selection: { anchor }, scrollIntoView: true });
      view.current?.focus();
    },
  }));
  // Between checks, the marks move with the text.
  const marked = JSON.stringify(marks ?? []);
  useEffect(() => {
    const editor = view.current;
    if (!editor) return;
    const { length } = editor.state.doc;
    const diagnostics = (JSON.parse(marked) as NonNullable<typeof marks>).map(({ from, to, message }) => ({
      from: Math.min(from, length),
      to: Math.min(Math.max(to, from), length),
      message,
      severity: "error" as const,
    }));
    editor.dispatch(setDiagnostics(editor.state, diagnostics));
  }, [marked]);
  useEffect(() => {
    if (!reveal || !view.current) return;
    const anchor = Math.min(reveal.offset, view.current.state.doc.length);
    view.current.dispatch({
      selection: { anchor },
      effects: EditorView.scrollIntoView(anchor, { y: whole ? "start" : "nearest" }),
    });
  }, [reveal, whole]);

  return <div ref={parent} className={whole ? "min-h-0 flex-1 *:h-full" : "min-w-0 flex-1 *:h-full"} />;
}
