// The book: its list of puzzles, the one in play, and the answers, which are there only while it is printed.
import { button, make, parsed, part } from "./dom.js";
import { Table, progressOf } from "./player.js";

const book = part(document, "#book");
const figures = /** @type {HTMLElement[]} */ ([...book.querySelectorAll(".puzzle")]);
const isSingle = figures.length === 1;
const player = make("main", { id: "player", hidden: "" });
/** @type {Table | undefined} */
let table;
/** @type {HTMLElement | undefined} */
let opened;

/**
 * Undoes what `render/book/payload.rs` has done.
 * @param {HTMLElement} figure
 * @returns {import("./player.js").Payload}
 */
function payloadOf(figure) {
  const bytes = Uint8Array.from(atob(figure.dataset.game ?? ""), (character) => character.charCodeAt(0));
  let state = new DataView(bytes.buffer).getUint32(0);
  const plain = bytes.subarray(4).map((byte) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return byte ^ state;
  });
  return JSON.parse(new TextDecoder().decode(plain));
}

/**
 * A payload starts with its own hash, so progress stays with a puzzle when the book around it changes.
 * @param {HTMLElement} figure
 */
function storageKey(figure) {
  const payload = figure.dataset.game ?? "";
  return `gordian ${payload.slice(0, 12)} ${payload.length}`;
}

/** @param {number} number From 1; any other shows the list. */
function turnTo(number) {
  const figure = figures[number - 1];
  const before = opened;
  opened = figure;
  table = undefined;
  player.hidden = !figure;
  book.classList.toggle("closed", Boolean(figure));
  if (!figure) {
    for (const each of figures) each.classList.toggle("done", progressOf(storageKey(each))?.isSolved === true);
    player.replaceChildren();
    before?.querySelector("button")?.focus();
    return;
  }
  const chapter = /** @type {HTMLElement} */ (figure.closest(".chapter"));
  const payload = payloadOf(figure);
  const caption = [...part(figure, "figcaption").cloneNode(true).childNodes];
  const heading = make("h1", {}, ...caption.slice(0, 2), `${part(chapter, "h2").textContent} `, ...caption.slice(2));
  table = payload.marks || payload.moves ? new Table(payload, figure, storageKey(figure)) : undefined;
  const onPaper = [...figure.querySelectorAll(".picture, .obstacle")].map((it) => it.cloneNode(true));
  const rules = [part(chapter, ".rules"), part(figure, ".rules")].map((it) => it.cloneNode(true));
  player.replaceChildren(navigation(number), heading, ...(table ? [table.element] : onPaper), ...rules);
  scrollTo(0, 0);
  if (!isSingle) table?.game.board?.svg.focus({ preventScroll: true });
}

/** @param {number} number */
function navigation(number) {
  if (isSingle) return make("nav", { class: "row" }, button("Print", () => print()));
  const [back, next] = [button("Previous", () => go(number - 1)), button("Next", () => go(number + 1), { id: "next" })];
  back.disabled = number === 1;
  next.disabled = number === figures.length;
  return make("nav", { class: "row" }, button("All puzzles", () => go(0), { id: "all" }), back, next);
}

/** @param {number} number */
function go(number) {
  turnTo(number);
  try {
    history.pushState(null, "", `#${number || ""}`);
  } catch {
    // A sandboxed frame has no history.
  }
}

function followAddress() {
  turnTo(isSingle ? 1 : Number(location.hash.slice(1)));
}

/** @param {boolean} isPrinting */
function showAnswers(isPrinting) {
  document.querySelector("#answers")?.remove();
  if (!isPrinting) return;
  const answers = figures.map((figure, at) => {
    const answer = parsed(payloadOf(figure).answer);
    const isText = !answer.querySelector("svg");
    const style = { class: `answer ${isText ? "text" : figure.classList.contains("wide") ? "wide" : ""}` };
    return make("figure", style, make("figcaption", {}, make("b", { class: "number" }, String(at + 1))), answer);
  });
  book.append(make("section", { id: "answers" }, make("h2", {}, isSingle ? "Answer" : "Answers"), ...answers));
}

figures.forEach((figure, at) => {
  const label = figure.querySelector(".obstacle") ? "Open" : "Play";
  figure.append(button(label, () => go(at + 1), { class: "play", "aria-label": `${label} puzzle ${at + 1}` }));
});
part(book, "#cover").append(button("Print", () => print(), { id: "print" }));
document.body.append(player);
addEventListener("keydown", (event) => table?.press(event));
addEventListener("popstate", followAddress);
addEventListener("beforeprint", () => showAnswers(true));
addEventListener("afterprint", () => showAnswers(false));
matchMedia("print").addEventListener("change", (event) => event.matches && showAnswers(true));
followAddress();
