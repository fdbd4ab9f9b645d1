// What every game has around it: undoing, checking, hints, the finish, and progress that is kept.
import { button, make, part } from "./dom.js";
import { MarkGame } from "./marks.js";
import { MoveGame } from "./moves.js";

/** @typedef {{ lines: string[], offer?: { label: string, act: () => void } }} Advice */
/** @typedef {{ answer: string, marks?: import("./marks.js").MarkData } & Partial<import("./moves.js").MovePayload>} Payload */
/** @typedef {{ now: string, past: string[], isSolved: boolean }} Progress */

const MOST_UNDOS = 1000;
/** Storage is small, and shared by all books. */
const KEPT_UNDO_BYTES = 20_000;
/** @type {Map<string, Progress>} Stands in where the browser refuses storage. */
const remembered = new Map();

/**
 * @param {string} key
 * @returns {Progress | undefined}
 */
export function progressOf(key) {
  try {
    return remembered.get(key) ?? JSON.parse(localStorage.getItem(key) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/**
 * @param {string} key
 * @param {Progress} progress
 */
function keep(key, progress) {
  remembered.set(key, progress);
  const count = Math.floor(KEPT_UNDO_BYTES / progress.now.length);
  try {
    localStorage.setItem(key, JSON.stringify({ ...progress, past: count > 0 ? progress.past.slice(-count) : [] }));
  } catch {
    // Progress then lasts as long as the page does.
  }
}

/** One puzzle in play. */
export class Table {
  /**
   * @param {Payload} payload
   * @param {HTMLElement} figure The puzzle as it is printed.
   * @param {string} key Where its progress is kept.
   */
  constructor(payload, figure, key) {
    this.key = key;
    /** @type {string[]} */
    this.past = [];
    /** @type {string[]} */
    this.future = [];
    this.stage = make("div", { class: "stage" }, ...part(figure, ".picture").cloneNode(true).childNodes);
    this.message = make("div", { id: "message", role: "status" });
    this.helpLine = make("p", { class: "help" });
    this.game = payload.marks
      ? new MarkGame(payload.marks, this.stage, this)
      : new MoveGame(/** @type {import("./moves.js").MovePayload} */ (payload), this.stage, this);
    const blank = this.game.save();
    this.buttons = {
      undo: button("Undo", () => this.travel(this.past, this.future), { id: "undo" }),
      redo: button("Redo", () => this.travel(this.future, this.past), { id: "redo" }),
      check: button("Check", () => this.say(this.game.check()), { id: "check" }),
      hint: button("Hint", () => this.say(this.game.hint()), { id: "hint" }),
      restart: button("Restart", () => this.change(() => this.game.load(blank), false, true), { id: "restart" }),
    };
    const commands = make("div", { class: "row commands" }, ...Object.values(this.buttons));
    this.element = make("div", { class: "table" }, this.stage, make("div", { class: "side" }, commands, this.message, this.game.tools, this.helpLine));
    const progress = progressOf(key);
    try {
      this.game.load(progress?.now ?? blank);
      this.past = [...(progress?.past ?? [])];
    } catch {
      this.game.load(blank);
    }
    this.showHelp();
    this.refresh();
  }

  showHelp() {
    this.helpLine.textContent = this.game.help();
  }

  /**
   * Lets `act` change the game, unless that is over. Gives whether it did.
   * @param {() => unknown} act
   * @param {boolean} goesOn Whether it is one with the last change, for undoing.
   */
  change(act, goesOn = false, evenIfSolved = false) {
    if (this.game.finish() && !evenIfSolved) return false;
    const before = this.game.save();
    act();
    if (this.game.save() === before) return false;
    if (!goesOn) this.past = [...this.past.slice(1 - MOST_UNDOS), before];
    this.future = [];
    this.commit();
    return true;
  }

  /**
   * @param {string[]} from
   * @param {string[]} to
   */
  travel(from, to) {
    const state = from.pop();
    if (state === undefined) return;
    to.push(this.game.save());
    this.game.load(state);
    this.commit();
  }

  commit() {
    this.refresh();
    keep(this.key, { now: this.game.save(), past: this.past, isSolved: this.game.finish() !== undefined });
  }

  refresh() {
    const finish = this.game.finish();
    this.game.forgetAdvice();
    this.say({ lines: finish ? [finish] : [] });
    this.element.classList.toggle("solved", finish !== undefined);
    this.buttons.undo.disabled = this.past.length === 0;
    this.buttons.redo.disabled = this.future.length === 0;
    this.buttons.check.disabled = this.buttons.hint.disabled = finish !== undefined;
  }

  /** @param {Advice} advice */
  say({ lines, offer }) {
    this.message.replaceChildren(...lines.map((line) => make("p", {}, /[.!?]$/.test(line) ? line : `${line}.`)));
    if (offer) this.message.append(button(offer.label, () => this.change(offer.act), { id: "offer" }));
    this.game.draw();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const key = event.key.toLowerCase();
    const target = event.target;
    const isOnControl = target instanceof HTMLSelectElement || (target instanceof HTMLButtonElement && (key === " " || key === "enter"));
    if ((event.ctrlKey || event.metaKey) && (key === "z" || key === "y")) {
      (key === "y" || event.shiftKey ? this.buttons.redo : this.buttons.undo).click();
      event.preventDefault();
    } else if (!event.ctrlKey && !event.metaKey && !event.altKey && !isOnControl && this.game.press(event)) {
      // Space is then for the board, and no longer for the button that was used last.
      this.game.board?.svg.focus({ preventScroll: true });
      event.preventDefault();
    }
  }
}
