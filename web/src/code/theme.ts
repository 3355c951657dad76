import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const colour = (name: string): string => `var(--color-${name})`;

export const theme: Extension = [
  EditorView.theme({
    "&": { fontSize: "12.5px" },
    "&.cm-focused, .cm-content:focus-visible": { outline: "none" },
    ".cm-scroller": { fontFamily: "var(--font-mono)", lineHeight: "18px" },
    ".cm-content": { caretColor: colour("ink") },
    ".cm-line": { padding: "0 8px" },
    ".cm-placeholder": { color: colour("quiet") },
    ".cm-gutters": { background: colour("well"), color: colour("quiet"), borderColor: colour("line") },
    ".cm-activeLineGutter": { background: colour("accent-wash"), color: colour("accent") },
    "&.cm-focused .cm-matchingBracket": { background: colour("hover") },
    ".cm-lintRange-error": {
      backgroundImage: "none",
      textDecoration: `underline wavy ${colour("bad")}`,
      textDecorationSkipInk: "none",
    },
    ".cm-tooltip": { background: colour("page"), border: `1px solid ${colour("line")}`, borderRadius: "6px", maxWidth: "32rem" },
    // The list turns pages and never scrolls, since it cannot take the focus.
    ".cm-tooltip.cm-tooltip-autocomplete > ul": { fontFamily: "var(--font-mono)", maxHeight: "none" },
    ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "3px 8px" },
    ".cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]": { background: colour("accent-wash"), color: colour("ink") },
    ".cm-completionDetail": { color: colour("quiet"), fontStyle: "normal" },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: [tags.keyword, tags.typeName, tags.null, tags.bool], color: colour("keyword") },
      { tag: tags.string, color: colour("good") },
      { tag: tags.number, color: colour("warn") },
      { tag: tags.comment, color: colour("quiet"), fontStyle: "italic" },
      { tag: [tags.propertyName, tags.brace], color: colour("accent") },
    ]),
  ),
];
