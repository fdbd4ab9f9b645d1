// Playing a puzzle with unknowns: writing, shading, and drawing lines and borders.
import { button, counted, make, shape } from "./dom.js";
import { ARROWS, Board, CELL, cellAt, disc, isSame, keyOf, lengthOf, minus, plus, square, stepAlong } from "./board.js";
import { CROSSED, Sheet, edgeKey } from "./sheet.js";

/** @typedef {import("./board.js").Point} Point */
/** @typedef {{ way: number, spot: number, value: number }} HintMark */
/** @typedef {{ lines: string[], grounds: number[][], marks: HintMark[] }} Hint */
/** @typedef {{ ways: import("./sheet.js").Way[], hints: Hint[] }} MarkData */

const WAY_NAMES = { text: "Write", fill: "Shade", circle: "Circles", shape: "Shapes", line: "Lines", border: "Borders", field: "" };
/** With more numbers than this to choose from, they are typed digit by digit. */
const MOST_KEYS = 16;
/** How near to a node a stroke must come, in cells, for a line to go there. */
const REACH = 0.45;

export class MarkGame {
  /**
   * @param {MarkData} data
   * @param {HTMLElement} stage Has the bare puzzle.
   * @param {import("./player.js").Table} table
   */
  constructor(data, stage, table) {
    this.hints = data.hints;
    this.table = table;
    this.sheets = data.ways.map((way) => new Sheet(way));
    this.sheet = this.sheets[0];
    this.cursor = this.sheet.ends[0]?.[0] ?? { row: 0, column: 0 };
    this.isPencil = false;
    /** What has been typed into the cell at the cursor, which may be the start of a longer choice. */
    this.typed = "";
    /** @type {{ sort: string, marks: HintMark[], grounds: number[][] }} */
    this.glow = { sort: "", marks: [], grounds: [] };
    this.tools = make("div", { class: "tools" });
    /** @type {HTMLSelectElement[][]} */
    this.fields = [];
    const svg = stage.querySelector("svg");
    if (svg && this.sheet.way.sort !== "field") {
      this.board = new Board(svg);
      this.board.onStroke((at, isSecondary) => this.begin(at, isSecondary));
      this.showTools();
    } else {
      this.showFields();
    }
  }

  save() {
    return JSON.stringify(this.sheets.map((sheet) => sheet.state));
  }

  /** @param {string} saved */
  load(saved) {
    const states = JSON.parse(saved);
    this.sheets.forEach((sheet, at) => (sheet.state = states[at]));
    this.typed = "";
    this.draw();
  }

  help() {
    const { sheet } = this;
    if (!this.board) return "Choose a value for each field.";
    if (sheet.hasLines) {
      const where = sheet.way.sort === "line" ? "from cell to cell" : "along the sides of cells";
      return `Drag ${where} to draw or rub out. Tap a line for a cross. Keys: arrows move, Shift and an arrow draw.`;
    }
    if (sheet.hasKeys) return "Pick a cell, then what goes in it. Keys: arrows move, Shift or Space for the pencil, Backspace clears.";
    return "Tap or drag to mark cells. A second tap leaves a dot for a cell that stays empty. Keys: arrows move, Space marks.";
  }

  showFields() {
    this.tools.classList.add("fields");
    this.fields = this.sheets.map((sheet) =>
      sheet.way.names.map((name, spot) => {
        const field = make("select", {}, ...["", ...sheet.way.choices].map((choice) => make("option", {}, choice)));
        field.addEventListener("change", () => this.put(sheet, spot, field.selectedIndex));
        this.tools.append(make("label", {}, make("span", {}, name), field));
        return field;
      }),
    );
  }

  showTools() {
    const ways = this.sheets.map((sheet) => {
      const choose = () => {
        this.sheet = sheet;
        this.showTools();
        this.draw();
        this.table.showHelp();
      };
      return button(WAY_NAMES[sheet.way.sort], choose, { "aria-pressed": String(sheet === this.sheet), class: "way" });
    });
    this.tools.replaceChildren(make("div", { class: "row" }, ...(ways.length > 1 ? ways : [])));
    if (!this.sheet.hasKeys) return;
    const pencil = button("Pencil", () => this.switchPencil(), { "aria-pressed": String(this.isPencil), id: "pencil" });
    const erase = button("Erase", () => this.write(0, false), { id: "erase" });
    this.tools.append(make("div", { class: "row keys" }, ...this.keys()), make("div", { class: "row" }, pencil, erase));
  }

  keys() {
    const { choices, sort } = this.sheet.way;
    if (choices.length > MOST_KEYS && choices.every((choice) => /^\d+$/.test(choice))) {
      return [..."1234567890"].map((digit) => button(digit, () => this.type(digit, this.isPencil)));
    }
    return choices.map((choice, at) => {
      const icon = () => shape("svg", { viewBox: `0 0 ${CELL} ${CELL}`, "text-anchor": "middle" }, this.sheet.look({ row: 0, column: 0 }, choice));
      return button(sort === "text" ? choice : icon(), () => this.write(at + 1, this.isPencil), { "aria-label": choice });
    });
  }

  switchPencil() {
    this.isPencil = !this.isPencil;
    this.typed = "";
    this.tools.querySelector("#pencil")?.setAttribute("aria-pressed", String(this.isPencil));
  }

  /**
   * @param {Sheet} sheet
   * @param {number | undefined} spot
   * @param {number} value
   * @param {boolean} goesOn Whether it is one with the last change, for undoing.
   */
  put(sheet, spot, value, goesOn = false) {
    if (spot === undefined || sheet.state.values[spot] === value) return false;
    return this.table.change(() => (sheet.state.values[spot] = value), goesOn);
  }

  /**
   * Writes a value at the cursor, or rubs it out if it is there already. 0 clears the cell.
   * @param {number} value
   * @param {boolean} isPencil
   */
  write(value, isPencil) {
    const spot = this.sheet.spotAt.get(keyOf(this.cursor));
    if (spot === undefined) return;
    const { values, pencil } = this.sheet.state;
    this.table.change(() => {
      const others = pencil[spot].filter((mark) => mark !== value);
      if (isPencil) pencil[spot] = others.length < pencil[spot].length ? others : [...others, value].sort((a, b) => a - b);
      else if (value === 0 && values[spot] === 0) pencil[spot] = [];
      values[spot] = isPencil || values[spot] === value ? 0 : value;
    });
  }

  /**
   * Takes a key as the next character of a choice. Choices that cannot be typed go by their numbers.
   * @param {string} key
   * @param {boolean} isPencil
   */
  type(key, isPencil) {
    const { choices, sort } = this.sheet.way;
    const isTypable = sort === "text" && choices.every((choice) => /^[\p{L}\p{N}\p{ASCII}]+$/u.test(choice));
    const names = choices.map((choice, at) => (isTypable ? choice.toLowerCase() : String(at + 1)));
    const tries = isPencil ? [key] : [this.typed + key, key];
    const text = tries.map((it) => it.toLowerCase()).find((it) => names.some((name) => name.startsWith(it)));
    if (text === undefined) return false;
    // Of two choices that differ only in case, the one that was typed comes first.
    const exact = isTypable && text.length === 1 ? choices.indexOf(key) : -1;
    const value = 1 + (exact >= 0 ? exact : names.indexOf(text));
    if (value > 0) this.write(value, isPencil);
    this.typed = isPencil ? "" : text;
    return true;
  }

  /** @param {Point} cursor */
  moveTo(cursor) {
    this.cursor = cursor;
    this.typed = "";
    this.draw();
  }

  /**
   * @param {Point} at
   * @param {boolean} isSecondary
   * @returns {import("./board.js").Stroke}
   */
  begin(at, isSecondary) {
    if (this.sheet.hasLines) return this.beginLine(at, isSecondary);
    const { sheet } = this;
    /** @type {number | undefined} */
    let value;
    let goesOn = false;
    const move = (/** @type {Point} */ to) => {
      const spot = sheet.spotAt.get(keyOf(cellAt(to)));
      if (spot === undefined) return;
      if (!isSame(this.cursor, cellAt(to))) this.moveTo(cellAt(to));
      if (sheet.hasKeys && !isSecondary) return;
      value ??= isSecondary ? (sheet.state.values[spot] === CROSSED ? 0 : CROSSED) : sheet.following(spot);
      goesOn = this.put(sheet, spot, value, goesOn) || goesOn;
    };
    this.typed = "";
    move(at);
    return { move, end: () => {} };
  }

  /**
   * What dragging over a spot makes of it: one line more, or none after the most.
   * @param {number} spot
   */
  drawnOver(spot) {
    return (Math.max(this.sheet.state.values[spot], 0) + 1) % (this.sheet.way.choices.length + 1);
  }

  /**
   * @param {Point} start
   * @param {boolean} isSecondary
   * @returns {import("./board.js").Stroke}
   */
  beginLine(start, isSecondary) {
    const { sheet } = this;
    const nodeAt = (/** @type {Point} */ at) => cellAt(plus(minus(at, sheet.offset), { row: 0.5, column: 0.5 }));
    /** @type {number | undefined} */
    let value = isSecondary ? CROSSED : undefined;
    let goesOn = false;
    let node = nodeAt(start);
    const move = (/** @type {Point} */ at) => {
      const next = nodeAt(at);
      if (lengthOf(minus(at, start)) < REACH / 2 || lengthOf(minus(minus(at, sheet.offset), next)) > REACH) return;
      const spot = lengthOf(minus(next, node)) === 1 ? sheet.spotAt.get(edgeKey(node, next)) : undefined;
      node = next;
      if (spot === undefined) return;
      value ??= this.drawnOver(spot);
      goesOn = this.put(sheet, spot, value, goesOn) || goesOn;
    };
    const end = (/** @type {Point} */ at) => {
      if (goesOn || lengthOf(minus(at, start)) > REACH) return;
      const nearest = nodeAt(start);
      const toward = stepAlong(minus(minus(start, sheet.offset), nearest));
      // In the very middle of a cell, the tap is for a long line that passes through.
      const steps = [toward, { row: -toward.row, column: -toward.column }, ...Object.values(ARROWS)];
      const isLong = sheet.way.choices.length > 1;
      const spots = steps.slice(0, isLong ? undefined : 1).map((step) => step && sheet.spotAt.get(edgeKey(nearest, plus(nearest, step))));
      const spot = spots.find((it) => it !== undefined);
      if (spot === undefined) return;
      this.put(sheet, spot, isSecondary ? (sheet.state.values[spot] === CROSSED ? 0 : CROSSED) : sheet.following(spot));
    };
    return { move, end };
  }

  /**
   * Gives whether the key has done something.
   * @param {KeyboardEvent} event
   */
  press(event) {
    if (!this.board) return false;
    const { sheet } = this;
    const step = ARROWS[event.key];
    const spot = sheet.hasLines ? undefined : sheet.spotAt.get(keyOf(this.cursor));
    // With Shift, a digit's key has another name.
    const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1];
    this.board.svg.classList.add("keyed");
    if (step) {
      this.walk(step, event.shiftKey);
    } else if (event.key === "Backspace" || event.key === "Delete") {
      this.typed = "";
      if (spot !== undefined) this.write(0, false);
    } else if (event.key === " " || event.key === "Enter") {
      if (sheet.hasKeys) this.switchPencil();
      else if (spot !== undefined) this.put(sheet, spot, sheet.following(spot));
    } else {
      const isShifted = event.shiftKey && digit !== undefined && event.key !== digit;
      return sheet.hasKeys && [...event.key].length === 1 && this.type(isShifted ? digit : event.key, this.isPencil || isShifted);
    }
    return true;
  }

  /**
   * Moves the cursor, within the spots' bounds.
   * @param {Point} step
   * @param {boolean} draws
   */
  walk(step, draws) {
    const { sheet, cursor } = this;
    let next = plus(cursor, step);
    const ends = sheet.ends.flat();
    const isWithin = (/** @type {"row" | "column"} */ axis) => next[axis] >= 0 && ends.some((end) => end[axis] >= next[axis]);
    if (!isWithin("row") || !isWithin("column")) return;
    const spot = sheet.spotAt.get(sheet.hasLines ? edgeKey(cursor, next) : keyOf(next));
    if (draws && spot !== undefined && sheet.hasLines) {
      this.put(sheet, spot, this.drawnOver(spot));
      next = sheet.ends[spot][step.row + step.column > 0 ? 1 : 0];
    } else if (draws && !sheet.hasKeys) {
      const from = sheet.spotAt.get(keyOf(cursor));
      if (from !== undefined) this.put(sheet, spot, sheet.state.values[from]);
    }
    this.moveTo(next);
  }

  /**
   * Every spot that passes a test, with its value in the answer.
   * @param {(sheet: Sheet, spot: number) => boolean} test
   */
  spotsWhere(test) {
    const all = this.sheets.flatMap((sheet, way) => sheet.way.answer.map((value, spot) => ({ way, spot, value })));
    return all.filter(({ way, spot }) => test(this.sheets[way], spot));
  }

  /** What to say if it is solved. */
  finish() {
    return this.spotsWhere((sheet, spot) => !sheet.isRight(spot)).length === 0 ? "Solved!" : undefined;
  }

  /** @returns {import("./player.js").Advice} */
  check() {
    const wrong = this.spotsWhere((sheet, spot) => sheet.isWrong(spot));
    this.glow = { sort: "wrong", marks: wrong, grounds: [] };
    if (wrong.length === 0) return { lines: ["All is right so far."] };
    const act = () => wrong.forEach(({ way, spot }) => (this.sheets[way].state.values[spot] = 0));
    return { lines: [`${counted(wrong.length, "mark")} ${wrong.length === 1 ? "is" : "are"} wrong.`], offer: { label: "Rub out", act } };
  }

  /**
   * The first step of the explanation that puts something on the board which is not there yet.
   * @returns {import("./player.js").Advice}
   */
  hint() {
    const checked = this.check();
    if (checked.offer) return checked;
    const isMissing = (/** @type {HintMark} */ { way, spot, value }) => this.sheets[way].state.values[spot] !== (value || CROSSED);
    const at = this.hints.findIndex((hint) => hint.marks.some((mark) => mark.value > 0 && isMissing(mark)));
    const anyMissing = this.spotsWhere((sheet, spot) => !sheet.isRight(spot)).slice(0, 1);
    const hint = this.hints[at] ?? { lines: ["Something belongs at the marked place."], grounds: [], marks: anyMissing };
    // It may rest on the steps just before it, which only ruled things out.
    const since = this.hints.findLastIndex((earlier, index) => index < at && earlier.marks.some((mark) => mark.value > 0));
    const untold = this.hints.slice(since + 1, Math.max(at, 0)).filter((it) => it.marks.length === 0 || it.marks.some(isMissing));
    const before = untold.slice(-2).map((earlier) => `First see that ${earlier.lines[0]}`);
    const marks = hint.marks.filter(isMissing);
    this.glow = { sort: "hinted", marks, grounds: hint.grounds };
    const act = () => marks.forEach(({ way, spot, value }) => (this.sheets[way].state.values[spot] = value || CROSSED));
    return { lines: [...before, ...hint.lines], offer: { label: "Fill it in", act } };
  }

  forgetAdvice() {
    this.glow = { sort: "", marks: [], grounds: [] };
  }

  draw() {
    const { board, glow, sheet } = this;
    this.fields.forEach((fields, way) =>
      fields.forEach((field, spot) => {
        field.selectedIndex = this.sheets[way].state.values[spot];
        field.className = glow.marks.some((mark) => mark.way === way && mark.spot === spot) ? glow.sort : "";
      }),
    );
    if (!board) return;
    board.under.replaceChildren();
    board.over.replaceChildren();
    // Lines lie over shading.
    for (const each of this.sheets.toSorted((a, b) => Number(a.hasLines) - Number(b.hasLines))) each.draw(board.under, board.over);
    board.over.append(...glow.grounds.map(([row, column]) => square({ row: row - 1, column: column - 1 }, { class: "ground" })));
    board.over.append(...glow.marks.map(({ way, spot }) => this.sheets[way].glow(spot, glow.sort)));
    const style = { class: sheet.hasKeys ? "cursor" : "cursor for-keys" };
    const node = plus(this.cursor, minus(sheet.offset, { row: 0.5, column: 0.5 }));
    board.over.append(sheet.hasLines ? disc(node, 7, style) : square(this.cursor, style, 1.5));
  }
}
