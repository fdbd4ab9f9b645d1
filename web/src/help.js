// Marks, completion, hover, definitions and renaming in the editor. The engine has all the answers.

import { acceptCompletion, autocompletion } from "@codemirror/autocomplete";
import { setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, hoverTooltip, keymap } from "@codemirror/view";
import { byId, confirmed, element, notify, prose } from "./dom.js";
import { editorState, offsetsOf, positionAt, select } from "./editor.js";

/** @import { CompletionContext, CompletionResult } from "@codemirror/autocomplete" */
/** @import { Tooltip } from "@codemirror/view" */
/** @import { Engine } from "./engine.js" */
/** @import { Annotation, Request } from "./types.js" */

/**
 * @param {EditorState} state
 * @param {number} offset
 * @returns {Request}
 */
const requestAt = (state, offset) => ({ text: state.doc.toString(), position: positionAt(state.doc, offset) });

/** Help that fails is left out. What is wrong with the puzzle shows in the verdict. */
const nothing = () => null;

/**
 * @param {string} code
 * @param {string} text
 */
const description = (code, text) => element("div", { className: "help" }, element("strong", {}, code), ...prose(text));

/**
 * @param {EditorView} view
 * @param {Annotation[]} annotations Of the text that the editor has now.
 */
export function mark(view, annotations) {
  const { doc } = view.state;
  const diagnostics = annotations.map(({ range, severity, message, fix }) => {
    const apply = () => view.state.doc === doc && applyFix(view, fix);
    return { ...offsetsOf(doc, range), severity, message, actions: fix ? [{ name: `Change to ${fix.text}`, apply }] : [] };
  });
  view.dispatch(setDiagnostics(view.state, diagnostics));
}

/**
 * @param {EditorView} view
 * @param {Annotation["fix"]} fix
 */
export function applyFix(view, fix) {
  if (fix) view.dispatch({ changes: { ...offsetsOf(view.state.doc, fix.range), insert: fix.text } });
}

/** @param {Promise<Engine>} engine */
export function help(engine) {
  /**
   * @param {CompletionContext} context
   * @returns {Promise<CompletionResult | null>}
   */
  async function complete(context) {
    if (!context.explicit && !context.matchBefore(/[\p{L}\p{N}_.["]$/u)) return null;
    const offer = await (await engine).ask("complete", requestAt(context.state, context.pos)).catch(nothing);
    if (!offer) return null;
    const options = offer.items.map(({ label, insert, sort, detail, about }) => ({
      label,
      apply: insert,
      boost: sort === "function" ? -1 : 0,
      detail: sort === "kind" ? detail : undefined,
      info: about ? () => description(detail, about) : undefined,
    }));
    return { from: offsetsOf(context.state.doc, offer.range).from, options, validFor: /^[\p{L}\p{N}_]+$/u };
  }

  /**
   * @param {EditorView} view
   * @param {number} offset
   * @returns {Promise<Tooltip | null>}
   */
  async function hover(view, offset) {
    const { state } = view;
    const found = await (await engine).ask("hover", requestAt(state, offset)).catch(nothing);
    if (!found) return null;
    const { from, to } = offsetsOf(state.doc, found.range);
    return { pos: from, end: to, above: true, create: () => ({ dom: description(found.code, found.text) }) };
  }

  /**
   * @param {EditorView} view
   * @param {number} offset
   */
  async function goToDefinition(view, offset) {
    const place = await (await engine).ask("definition", requestAt(view.state, offset)).catch(nothing);
    if (!place) return;
    if (place.file.is === "stored") return select(view, place.range);
    byId("source-title", HTMLElement).textContent = place.file.name;
    const closed = confirmed("source-dialog");
    const state = editorState(place.file.text, EditorState.readOnly.of(true));
    const source = new EditorView({ state, parent: byId("source", HTMLElement) });
    select(source, place.range);
    await closed;
    source.destroy();
  }

  /** @param {EditorView} view */
  async function rename(view) {
    const { state } = view;
    const word = state.wordAt(state.selection.main.head);
    if (!word) return;
    const input = byId("new-name", HTMLInputElement);
    input.value = state.sliceDoc(word.from, word.to);
    input.select();
    if (!(await confirmed("rename-dialog"))) return;
    const request = { ...requestAt(state, word.from), name: input.value.trim() };
    const reply = await (await engine).ask("rename", request).catch((error) => ({ refusal: error.message }));
    if ("refusal" in reply) return notify(reply.refusal);
    if (view.state.doc !== state.doc) return;
    view.dispatch({ changes: reply.edits.map(({ place, text }) => ({ ...offsetsOf(state.doc, place.range), insert: text })) });
  }

  return [
    autocompletion({ override: [complete], icons: false }),
    hoverTooltip(hover, { hideOnChange: true }),
    keymap.of([
      { key: "Tab", run: acceptCompletion },
      { key: "F2", run: (view) => Boolean(rename(view)) },
      { key: "F12", run: (view) => Boolean(goToDefinition(view, view.state.selection.main.head)) },
    ]),
    EditorView.domEventHandlers({
      click(event, view) {
        const offset = view.posAtCoords(event);
        if (offset !== null && (event.ctrlKey || event.metaKey)) goToDefinition(view, offset);
      },
    }),
  ];
}
