// What a player has marked, and how that is drawn.
import { shape } from "./dom.js";
import { CELL, PEN, circle, colorOf, disc, keyOf, lettering, plus, polyline, square, stepAlong, minus, isSame } from "./board.js";

/** @typedef {import("./board.js").Point} Point */
/**
 * @typedef {object} Way One way of marking, as `analyze/play/marks.rs` describes it.
 * @property {"text" | "fill" | "circle" | "shape" | "line" | "border" | "field"} sort
 * @property {number[][]} spots
 * @property {string[]} names
 * @property {string[]} choices
 * @property {number[]} answer
 */
/** @typedef {{ values: number[], pencil: number[][] }} SheetState */

/** The value of a spot that the player knows to stay empty. */
export const CROSSED = -1;
const SHADE = "#7d8aa0";
const FAINT = "#80868b";
/** @type {Record<string, number[][] | undefined>} */
const TRIANGLES = {
  "◤": [[0, 0], [0, 1], [1, 0]],
  "◥": [[0, 0], [0, 1], [1, 1]],
  "◣": [[0, 0], [1, 0], [1, 1]],
  "◢": [[0, 1], [1, 0], [1, 1]],
};

/**
 * The name of the stretch between two neighbouring nodes.
 * @param {Point} a
 * @param {Point} b
 */
export const edgeKey = (a, b) => keyOf(plus(a, b));

/** The marks of one way. */
export class Sheet {
  /** @param {Way} way */
  constructor(way) {
    this.way = way;
    this.hasLines = way.sort === "line" || way.sort === "border";
    /** Whether a value is picked from keys, and not by tapping the board. */
    this.hasKeys = !this.hasLines && way.choices.length > 1;
    /** From a node of its lines, or from a cell, to the point where that is drawn. */
    this.offset = way.sort === "border" ? { row: 0, column: 0 } : { row: 0.5, column: 0.5 };
    this.ends = way.spots.map(([row, column, toRow, toColumn]) => [{ row, column }, { row: toRow, column: toColumn }]);
    /** @type {SheetState} */
    this.state = { values: way.answer.map(() => 0), pencil: way.answer.map(() => []) };
    /** @type {Map<string, number>} The spot of each cell, or of each stretch of a line. */
    this.spotAt = new Map();
    this.ends.forEach(([from, to], spot) => {
      if (!this.hasLines) this.spotAt.set(keyOf(from), spot);
      const step = stepAlong(minus(to, from));
      for (let at = from; !isSame(at, to); at = plus(at, step)) this.spotAt.set(edgeKey(at, plus(at, step)), spot);
    });
  }

  /**
   * What a tap makes of a spot: each mark in turn, then a cross, then nothing.
   * @param {number} spot
   */
  following(spot) {
    const value = this.state.values[spot];
    return value === this.way.choices.length ? CROSSED : value + 1;
  }

  /** @param {number} spot */
  isRight(spot) {
    return Math.max(this.state.values[spot], 0) === this.way.answer[spot];
  }

  /**
   * Whether a mark has to be taken back. One line of two is only unfinished.
   * @param {number} spot
   */
  isWrong(spot) {
    const value = this.state.values[spot];
    const isBegun = this.hasLines && value > 0 && value < this.way.answer[spot];
    return value !== 0 && !isBegun && !this.isRight(spot);
  }

  /**
   * How a choice looks in a cell.
   * @param {Point} cell
   * @param {string} choice
   */
  look(cell, choice) {
    const corners = TRIANGLES[choice];
    if (this.way.sort === "fill") return square(cell, { fill: choice === "shade" ? SHADE : colorOf(choice) });
    if (this.way.sort === "circle") return circle(cell, choice);
    if (this.way.sort !== "shape" || !corners) return lettering(plus(cell, { row: 0.05, column: 0 }), choice, { fill: PEN });
    return polyline(corners.map(([row, column]) => plus(cell, { row, column })), { fill: SHADE });
  }

  /**
   * @param {Element} under
   * @param {Element} over
   */
  draw(under, over) {
    this.ends.forEach(([cell], spot) => {
      const value = this.state.values[spot];
      if (this.hasLines) {
        // A line passes over a pearl, but bridges end at their islands.
        (this.way.choices.length > 1 ? under : over).append(...this.lines(spot, value));
      } else if (value === CROSSED) {
        over.append(disc(plus(cell, { row: 0.3, column: 0.3 }), 2.5, { fill: FAINT }));
      } else if (value > 0) {
        (this.way.sort === "text" ? over : under).append(this.look(cell, this.way.choices[value - 1]));
      } else {
        over.append(...this.pencilMarks(cell, this.state.pencil[spot]));
      }
    });
  }

  /**
   * @param {Point} cell
   * @param {number[]} marks
   */
  pencilMarks(cell, marks) {
    // Each choice keeps its own corner, if there are corners enough.
    const hasCorners = this.way.choices.length <= 9;
    const side = hasCorners ? 3 : Math.max(3, Math.ceil(Math.sqrt(marks.length)));
    return marks.map((value, rank) => {
      const at = hasCorners ? value - 1 : rank;
      const shift = (/** @type {number} */ index) => (0.8 * (index + 0.5)) / side - 0.38;
      const place = plus(cell, { row: shift(Math.floor(at / side)), column: shift(at % side) });
      const choice = this.way.choices[value - 1];
      const text = this.way.sort === "text" || this.way.sort === "shape" ? choice : String(value);
      return lettering(place, text, { fill: PEN, class: "pencil" }, 29 / side);
    });
  }

  /**
   * @param {number} spot
   * @param {number} value
   */
  lines(spot, value) {
    const [from, to] = this.ends[spot].map((end) => plus(end, this.offset));
    if (value === CROSSED) {
      const middle = `M${((from.column + to.column) * CELL) / 2} ${((from.row + to.row) * CELL) / 2}`;
      return [shape("path", { d: `${middle}m-3 -3l6 6m0 -6l-6 6`, stroke: FAINT, "stroke-width": 1.5 })];
    }
    const along = stepAlong(minus(to, from));
    return Array.from({ length: value }, (_, at) => {
      const far = 0.22 * (at - (value - 1) / 2);
      const aside = { row: along.column * far, column: along.row * far };
      return polyline([plus(from, aside), plus(to, aside)], { stroke: PEN, "stroke-width": 4 });
    });
  }

  /**
   * Points out a spot.
   * @param {number} spot
   * @param {string} sort
   */
  glow(spot, sort) {
    if (!this.hasLines) return square(this.ends[spot][0], { class: `glow ${sort}` }, 1.5);
    return polyline(this.ends[spot].map((end) => plus(end, this.offset)), { class: `glow line ${sort}` });
  }
}
