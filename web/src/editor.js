// CodeMirror, set up for puzzle files.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

/** @import { Extension, Text } from "@codemirror/state" */
/** @import { TextPosition, TextRange } from "./types.js" */

/** Only for colours. All that needs the meaning of the text comes from the engine. */
const toml = StreamLanguage.define({
  /** @returns {{ openQuotes: string, depth: number }} */
  startState: () => ({ openQuotes: "", depth: 0 }),
  token(stream, state) {
    if (!state.openQuotes) {
      if (stream.sol() && state.depth === 0 && stream.match(/^\s*\[("[^"]*"|'[^']*'|[^\]])*\]?/)) return "heading";
      if (stream.eatSpace()) return null;
      if (stream.match(/^#.*/)) return "comment";
      if (stream.match(/^([\w-]+|"[^"]*"|'[^']*')(?=\s*(=|\.\D))/)) return "propertyName";
      if (stream.match(/^[\w+-][\w.]*/)) return "atom";
      state.openQuotes = ['"""', "'''"].find((quotes) => stream.match(quotes)) ?? "";
    }
    if (state.openQuotes) {
      if (stream.skipTo(state.openQuotes) && stream.match(state.openQuotes)) state.openQuotes = "";
      else stream.skipToEnd();
      return "string";
    }
    if (stream.match(/^("(\\.|[^"\\])*"?|'[^']*'?)/)) return "string";
    const sign = stream.next();
    state.depth = Math.max(0, state.depth + Number(sign === "[") - Number(sign === "]"));
    return null;
  },
  languageData: { commentTokens: { line: "#" } },
});

const colours = HighlightStyle.define([
  { tag: tags.heading, class: "token-table" },
  { tag: tags.propertyName, class: "token-key" },
  { tag: tags.string, class: "token-text" },
  { tag: tags.atom, class: "token-atom" },
  { tag: tags.comment, class: "token-comment" },
]);

const panel = { backgroundColor: "var(--panel)", color: "var(--ink)", borderColor: "var(--line)" };
const theme = EditorView.theme({
  "&": { height: "100%", fontSize: "var(--code-size)" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)" },
  ".cm-content": { caretColor: "var(--ink)" },
  ".cm-gutters": { ...panel, color: "var(--faint)" },
  ".cm-tooltip, .cm-panels": panel,
  ".cm-completionDetail": { color: "var(--faint)", fontStyle: "normal" },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: "var(--selection)", color: "var(--ink)" },
  ".cm-tooltip.cm-completionInfo": { padding: "0" },
  ".cm-diagnostic": { maxWidth: "min(520px, 90vw)" },
  ".cm-diagnosticAction": { minHeight: "28px" },
  ".cm-lintRange-error": { backgroundColor: "color-mix(in srgb, var(--bad) 18%, transparent)" },
});

/**
 * @param {string} text
 * @param {Extension} more
 */
export function editorState(text, more) {
  return EditorState.create({
    doc: text,
    extensions: [
      more,
      [toml, syntaxHighlighting(colours), theme, lineNumbers(), highlightSpecialChars(), EditorView.lineWrapping],
      [history(), closeBrackets(), keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...searchKeymap])],
      EditorView.contentAttributes.of({ "aria-label": "Puzzle file" }),
    ],
  });
}

/**
 * @param {Text} doc
 * @param {number} offset
 * @returns {TextPosition}
 */
export function positionAt(doc, offset) {
  const line = doc.lineAt(offset);
  return { line: line.number - 1, character: offset - line.from };
}

/**
 * @param {Text} doc
 * @param {TextRange} range
 */
export function offsetsOf(doc, { start, end }) {
  const [from, to] = [start, end].map(({ line, character }) => {
    const found = doc.line(Math.min(line + 1, doc.lines));
    return Math.min(found.from + character, found.to);
  });
  return { from, to };
}

/**
 * @param {EditorView} view
 * @param {TextRange} range
 */
export function select(view, range) {
  const { from, to } = offsetsOf(view.state.doc, range);
  view.dispatch({ selection: { anchor: from, head: to }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
  view.focus();
}
