// A picture that can be drawn on and pointed at. Positions are in cells, from the board's top left corner.
import { part, shape } from "./dom.js";

/** @typedef {{ row: number, column: number }} Point */
/**
 * @typedef {object} Stroke What a finger or the mouse does between going down and going up.
 * @property {(at: Point) => void} move
 * @property {(at: Point) => void} end
 */

/** The side of a cell in the picture's own units. */
export const CELL = 36;
export const INK = "#202124";
export const PEN = "#1a5fd0";
const COLORS = (part(document, "#book").dataset.colors ?? "").split(" ");
/** @type {Record<string, string>} */
const CIRCLE_FILLS = { white: "#fff", gray: "#c8ccd2", black: INK };
/** @type {Record<string, Point | undefined>} */
export const ARROWS = {
  ArrowUp: { row: -1, column: 0 },
  ArrowDown: { row: 1, column: 0 },
  ArrowLeft: { row: 0, column: -1 },
  ArrowRight: { row: 0, column: 1 },
};

/** @param {Point} point */
export const keyOf = ({ row, column }) => `${row},${column}`;
/** @param {Point} point */
export const cellAt = ({ row, column }) => ({ row: Math.floor(row), column: Math.floor(column) });
/** @type {(a: Point, b: Point) => Point} */
export const plus = (a, b) => ({ row: a.row + b.row, column: a.column + b.column });
/** @type {(a: Point, b: Point) => Point} */
export const minus = (a, b) => ({ row: a.row - b.row, column: a.column - b.column });
/** @param {Point} point */
export const lengthOf = ({ row, column }) => Math.hypot(row, column);
/** @type {(a: Point, b: Point) => boolean} */
export const isSame = (a, b) => a.row === b.row && a.column === b.column;
/** @param {string} number */
export const colorOf = (number) => COLORS[Number(number) % COLORS.length];

/**
 * The step to a neighbour that is most like a direction.
 * @param {Point} direction
 */
export function stepAlong({ row, column }) {
  return Math.abs(row) > Math.abs(column) ? { row: Math.sign(row), column: 0 } : { row: 0, column: Math.sign(column) };
}

/**
 * @param {Point} cell
 * @param {import("./dom.js").Attributes} attributes
 */
export function square({ row, column }, attributes, inset = 0) {
  const side = CELL - 2 * inset;
  return shape("rect", { x: column * CELL + inset, y: row * CELL + inset, width: side, height: side, ...attributes });
}

/**
 * @param {Point} cell
 * @param {number} radius
 * @param {import("./dom.js").Attributes} attributes
 */
export function disc({ row, column }, radius, attributes) {
  return shape("circle", { cx: (column + 0.5) * CELL, cy: (row + 0.5) * CELL, r: radius, ...attributes });
}

/**
 * @param {Point} cell
 * @param {string} name
 */
export function circle(cell, name) {
  return disc(cell, 13.5, { fill: CIRCLE_FILLS[name], stroke: name === "gray" ? "none" : INK, "stroke-width": 1.5 });
}

/**
 * A text in the middle of a cell, as large as fits.
 * @param {Point} cell
 * @param {string} text
 * @param {import("./dom.js").Attributes} attributes
 */
export function lettering({ row, column }, text, attributes, largest = /[\p{L}\p{N}\p{ASCII}]/u.test(text) ? 21 : 28) {
  const size = Math.min(largest, (2.2 * largest) / [...text].length);
  const place = { x: (column + 0.5) * CELL, y: (row + 0.5) * CELL + 0.35 * size };
  return shape("text", { ...place, "font-size": size, ...attributes }, text);
}

/**
 * A line through points.
 * @param {Point[]} points
 * @param {import("./dom.js").Attributes} attributes
 */
export function polyline(points, attributes) {
  const through = points.map(({ row, column }) => `${column * CELL},${row * CELL}`).join(" ");
  return shape("polyline", { points: through, fill: "none", "stroke-linecap": "round", ...attributes });
}

export class Board {
  /** @param {SVGSVGElement} svg A picture, whose first group is the board. */
  constructor(svg) {
    this.svg = svg;
    this.frame = /** @type {SVGGElement} */ (svg.querySelector("g"));
    /** Beneath what the puzzle has printed, and above it. */
    this.under = shape("g", { class: "under" });
    this.over = shape("g", { class: "over" });
    this.frame.prepend(this.under);
    this.frame.append(this.over);
    svg.classList.add("board");
    svg.setAttribute("tabindex", "0");
    svg.setAttribute("role", "application");
    svg.setAttribute("aria-label", "The board");
    svg.style.setProperty("--shape", String(svg.viewBox.baseVal.width / svg.viewBox.baseVal.height));
    svg.style.setProperty("--largest", `${1.9 * svg.viewBox.baseVal.width}px`);
  }

  /** @param {PointerEvent} event */
  pointOf(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.frame.getScreenCTM()?.inverse());
    return { row: y / CELL, column: x / CELL };
  }

  /** @param {(at: Point, isSecondary: boolean) => Stroke} begin */
  onStroke(begin) {
    /** @type {Stroke | undefined} */
    let stroke;
    let last = { row: 0, column: 0 };
    this.svg.addEventListener("contextmenu", (event) => event.preventDefault());
    // Otherwise a quick drag counts as a fling, and the next tap would only stop that.
    this.svg.addEventListener("touchmove", (event) => event.touches.length === 1 && event.preventDefault(), { passive: false });
    this.svg.addEventListener("pointerdown", (event) => {
      if (!event.isPrimary) return;
      this.svg.setPointerCapture(event.pointerId);
      this.svg.classList.remove("keyed");
      last = this.pointOf(event);
      stroke = begin(last, event.button === 2);
    });
    this.svg.addEventListener("pointermove", (event) => {
      if (!stroke || !event.isPrimary) return;
      // A quick hand skips cells, so the way there is gone in small steps.
      const way = minus(this.pointOf(event), last);
      const steps = Math.ceil(lengthOf(way) * 8);
      for (let step = 0; step < steps; step++) {
        last = plus(last, { row: way.row / steps, column: way.column / steps });
        stroke.move(last);
      }
    });
    this.svg.addEventListener("pointerup", (event) => {
      if (!event.isPrimary) return;
      stroke?.end(last);
      stroke = undefined;
    });
    this.svg.addEventListener("pointercancel", () => (stroke = undefined));
  }
}
