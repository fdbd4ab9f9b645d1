// Runs the check and the short search that follow each edit, and the questions of the buttons.

import { byId } from "./dom.js";
import { select } from "./editor.js";
import { Engine, Stopped } from "./engine.js";
import { applyFix, mark } from "./help.js";
import { showAsStale, showOutput, showProblems, showProgress, showVerdict } from "./result.js";

/** @import { EditorView } from "@codemirror/view" */
/** @import { Annotation, Outcome, Progress, Question, Wishes } from "./types.js" */

/** Milliseconds without typing before a check and its search. */
const PAUSE = 200;
/** A question that is answered sooner replaces the last result without a flicker in between. */
const SILENCE = 150;
const TICK = 100;

/** @type {Record<Question, string>} */
const DOING = {
  glance: "Solving…",
  solve: "Solving…",
  count: "Counting…",
  explain: "Explaining…",
  generate: "Generating…",
  play: "Making the board…",
};

export class Session {
  #view;
  #helper;
  /** It has a worker of its own, so that help goes on during a search, and stopping it costs no help. */
  #solver;
  /** Counts edits and questions. A result that belongs to an earlier one is dropped. */
  #turn = 0;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #pause;
  /** @type {Annotation[]} */
  #checked = [];

  /**
   * @param {EditorView} view
   * @param {Engine} helper
   * @param {WebAssembly.Module} module
   */
  constructor(view, helper, module) {
    this.#view = view;
    this.#helper = helper;
    this.#solver = new Engine(module);
  }

  /** @param {boolean} isTyping */
  noteEdit(isTyping) {
    const turn = this.#nextTurn();
    this.#checked = [];
    if (!isTyping) {
      showAsStale();
      showVerdict(DOING.glance);
    }
    this.#pause = setTimeout(() => this.#review(turn), isTyping ? PAUSE : 0);
  }

  stop() {
    this.#nextTurn();
    showVerdict("Stopped.", "open");
  }

  /**
   * @param {Question} question
   * @param {Wishes} [wishes]
   * @returns {Promise<Outcome | null>} Null if it was stopped or has failed.
   */
  ask(question, wishes) {
    showVerdict(DOING[question]);
    return this.#run(this.#nextTurn(), question, showAsStale, wishes);
  }

  #nextTurn() {
    clearTimeout(this.#pause);
    this.#solver.stop();
    byId("stop", HTMLButtonElement).disabled = true;
    return ++this.#turn;
  }

  /** @param {number} turn */
  async #review(turn) {
    const check = await this.#helper.ask("check", { text: this.#view.state.doc.toString() }).catch((error) => {
      this.#fail(turn, error);
    });
    if (!check || turn !== this.#turn) return;
    this.#checked = check.annotations;
    this.#annotate([]);
    const errors = check.annotations.filter(({ severity }) => severity === "error").length;
    if (errors === 0) {
      await this.#run(turn, "glance", () => showOutput({ picture: check.picture }));
      return;
    }
    showVerdict(errors === 1 ? "The puzzle has an error." : `The puzzle has ${errors} errors.`, "bad");
    showProgress(null);
    showAsStale();
  }

  /**
   * @param {number} turn
   * @param {Question} question
   * @param {() => void} showMeanwhile
   * @param {Wishes} [wishes]
   */
  async #run(turn, question, showMeanwhile, wishes) {
    const start = performance.now();
    /** @type {Progress | undefined} */
    let progress;
    const whileCurrent = (/** @type {() => void} */ show) => () => turn === this.#turn && show();
    const announce = () => {
      showVerdict(DOING[question]);
      showMeanwhile();
    };
    const announcing = setTimeout(whileCurrent(announce), SILENCE);
    const ticking = setInterval(whileCurrent(() => showProgress(performance.now() - start, progress)), TICK);
    const stopButton = byId("stop", HTMLButtonElement);
    stopButton.disabled = false;
    try {
      const request = { text: this.#view.state.doc.toString(), wishes };
      const outcome = await this.#solver.ask(question, request, (latest) => (progress = latest));
      if (turn !== this.#turn) return null;
      if (outcome.annotations) this.#annotate(outcome.annotations);
      showVerdict(outcome.sentence, outcome.mood);
      showProgress(performance.now() - start);
      showOutput(outcome);
      return outcome;
    } catch (error) {
      this.#fail(turn, error);
      return null;
    } finally {
      clearTimeout(announcing);
      clearInterval(ticking);
      if (turn === this.#turn) stopButton.disabled = true;
    }
  }

  /**
   * @param {number} turn
   * @param {unknown} error
   */
  #fail(turn, error) {
    if (turn !== this.#turn || error instanceof Stopped) return;
    showVerdict(error instanceof Error ? error.message : String(error), "bad");
    showAsStale();
  }

  /**
   * A check looks for some faults that a search passes by, so its marks stay.
   * @param {Annotation[]} found
   */
  #annotate(found) {
    const identity = (/** @type {Annotation} */ { range, code }) => JSON.stringify([range, code]);
    const known = new Set(found.map(identity));
    const annotations = [...found, ...this.#checked.filter((annotation) => !known.has(identity(annotation)))];
    const view = this.#view;
    const { doc } = view.state;
    mark(view, annotations);
    showProblems(annotations, ({ range }) => select(view, range), ({ fix }) => view.state.doc === doc && applyFix(view, fix));
  }
}
