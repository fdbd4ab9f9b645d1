// Ties the page together.

import { EditorView, keymap } from "@codemirror/view";
import { fromFragment, toFragment } from "./address.js";
import { byId, confirmed, element, notify } from "./dom.js";
import { draftName, keep, keptDrafts, lastDraft, newDraft } from "./drafts.js";
import { editorState } from "./editor.js";
import { Engine, compileEngine } from "./engine.js";
import { help } from "./help.js";
import { showVerdict } from "./result.js";
import { Session } from "./session.js";

/** @import { Draft } from "./drafts.js" */

const FIRST_KIND = "sudoku";
/** The engine keeps its own limits. This is for when it cannot, as in the middle of a huge allocation. */
const HELP_PATIENCE = 20_000;

const view = new EditorView({ parent: byId("editor", HTMLElement) });
const menu = byId("open", HTMLSelectElement);
const module = compileEngine();
const helper = module.then((compiled) => new Engine(compiled, HELP_PATIENCE));
const session = helper.then(async (engine) => new Session(view, engine, await module));
let draft = newDraft("");

/** @param {unknown} error */
function complain(error) {
  notify(error instanceof Error ? error.message : String(error));
}

/** An address that no longer holds what the editor does would bring the old text back at a reload. */
function dropFragment() {
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
}

/** @param {boolean} isWork */
function keepDraft(isWork) {
  if (!keep(draft, isWork) && isWork) notify("This browser does not keep your work. Use Share before you leave.");
}

const extensions = [
  help(helper),
  keymap.of([{ key: "Mod-Enter", run: () => Boolean(session.then((it) => it.ask("solve"))) }]),
  EditorView.updateListener.of((update) => {
    if (!update.docChanged) return;
    const isFirstEdit = !isListed();
    draft = { ...draft, text: update.state.doc.toString(), time: Date.now() };
    notify("");
    keepDraft(true);
    dropFragment();
    if (isFirstEdit) fillMenu();
    session.then((it) => it.noteEdit(true));
  }),
];

/**
 * @param {Draft} opened
 * @param {boolean} isWork
 */
function show(opened, isWork) {
  draft = opened;
  view.setState(editorState(draft.text, extensions));
  keepDraft(isWork);
  fillMenu();
  session.then((it) => it.noteEdit(false));
}

/**
 * @param {Draft} opened
 * @param {boolean} isWork
 */
function open(opened, isWork) {
  notify("");
  dropFragment();
  show(opened, isWork);
}

function isListed() {
  return [...menu.options].some((option) => option.value === draft.key);
}

function fillMenu() {
  const drafts = keptDrafts().map((kept) => new Option(draftName(kept), kept.key));
  menu.replaceChildren(
    element("option", { value: "", selected: true, hidden: true }, "Open a puzzle…"),
    element("optgroup", { label: "Starters" }, ...STARTERS.map(({ kind }) => new Option(kind, kind))),
    ...(drafts.length > 0 ? [element("optgroup", { label: "Your work" }, ...drafts)] : []),
  );
}

/** @param {string} kind */
function starter(kind) {
  return newDraft(STARTERS.find((it) => it.kind === kind)?.text ?? "");
}

/** The puzzle in the address, if there is one that can be read. */
async function sharedDraft() {
  const text = await fromFragment(location.hash).catch(complain);
  return typeof text === "string" ? newDraft(text) : null;
}

async function share() {
  history.replaceState(null, "", await toFragment(view.state.doc.toString()));
  const address = byId("address", HTMLInputElement);
  const copied = byId("copied", HTMLElement);
  address.value = location.href;
  copied.textContent = "";
  confirmed("share-dialog");
  address.select();
  // Without the right to copy, the address is still there to be copied by hand.
  await navigator.clipboard?.writeText(address.value).then(() => (copied.textContent = "It has been copied."), () => {});
}

function download() {
  const href = URL.createObjectURL(new Blob([view.state.doc.toString()], { type: "application/toml" }));
  element("a", { href, download: "puzzle.toml" }).click();
  URL.revokeObjectURL(href);
}

async function importLink() {
  const link = byId("link", HTMLInputElement);
  const { puzzle, sentence, remarks } = await (await helper).ask("import", { text: link.value });
  if (puzzle === null) return notify([sentence, ...remarks].join("\n"));
  link.value = "";
  open(newDraft(puzzle), true);
}

async function generate() {
  const defaults = new Map(await (await helper).ask("generator_options", { text: view.state.doc.toString() }));
  const inputs = [...defaults].map(([name, placeholder]) => element("input", { name, placeholder }));
  byId("options", HTMLElement).replaceChildren(...inputs.map((input) => element("label", {}, input.name, input)));
  if (!(await confirmed("generate-dialog"))) return;
  const outcome = await (await session).ask("generate", {
    seed: crypto.getRandomValues(new Uint32Array(1))[0],
    grade: byId("grade", HTMLSelectElement).value || null,
    is_symmetric: byId("symmetric", HTMLInputElement).checked,
    options: inputs.filter(({ value }) => value.trim()).map(({ name, value }) => [name, value]),
  });
  if (outcome?.puzzle) open(newDraft(outcome.puzzle), true);
}

for (const question of /** @type {const} */ (["solve", "count", "explain", "play"])) {
  byId(question, HTMLElement).addEventListener("click", async () => (await session).ask(question));
}
byId("stop", HTMLElement).addEventListener("click", async () => (await session).stop());
byId("generate", HTMLElement).addEventListener("click", () => generate().catch(complain));
byId("share", HTMLElement).addEventListener("click", () => share().catch(complain));
byId("download", HTMLElement).addEventListener("click", download);
byId("import", HTMLElement).addEventListener("submit", (event) => {
  event.preventDefault();
  importLink().catch(complain);
});
menu.addEventListener("change", () => {
  open(keptDrafts().find(({ key }) => key === menu.value) ?? starter(menu.value), false);
});
addEventListener("storage", fillMenu);
addEventListener("hashchange", async () => {
  notify("");
  const shared = await sharedDraft();
  if (shared) show(shared, false);
});

session.catch((error) => showVerdict(`The engine could not be loaded (${error.message}).`, "bad"));
sharedDraft().then((shared) => show(shared ?? lastDraft() ?? starter(FIRST_KIND), false));
