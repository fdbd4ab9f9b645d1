// The picture of one state of a puzzle of moves, and what a move does to that picture.
import { shape } from "./dom.js";
import { CELL, INK, PEN, circle, colorOf, disc, isSame, keyOf, lettering, minus, plus, square } from "./board.js";
import { valueOf } from "./machine.js";

/** @typedef {import("./board.js").Point} Point */
/**
 * @typedef {object} Sprite
 * @property {"walker" | "clue" | "circle" | "text" | "piece" | "color" | "tint" | "shade" | "wall"} layer
 * @property {number[]} cell
 * @property {string} look
 * @property {import("./machine.js").Formula} test
 */
/** @typedef {{ layer: Sprite["layer"], cell: Point, look: string }} Thing */
/**
 * @typedef {object} Motion How a move looks.
 * @property {Point[]} grips The cells of what moves.
 * @property {Point} way
 */

/** The layers in which a player is likeliest to see what moves, in that order. */
const MOVERS = ["walker", "clue", "circle", "text", "piece", "color", "shade", "wall"];

/**
 * @param {Sprite[]} sprites
 * @param {import("./machine.js").State} state
 * @returns {Thing[]}
 */
export function sceneOf(sprites, state) {
  const shown = sprites.filter((sprite) => valueOf(sprite.test, state));
  return shown.map(({ layer, cell: [row, column], look }) => ({ layer, cell: { row, column }, look }));
}

/**
 * Finds something that leaves some cells and comes to others.
 * @param {Thing[]} before
 * @param {Thing[]} after
 * @returns {Motion | undefined}
 */
export function motionBetween(before, after) {
  for (const layer of MOVERS) {
    for (const look of new Set(before.filter((thing) => thing.layer === layer).map((thing) => thing.look))) {
      const [old, now] = [before, after].map((scene) => scene.filter((it) => it.layer === layer && it.look === look).map((it) => it.cell));
      const left = old.filter((cell) => !now.some((other) => isSame(cell, other)));
      const reached = now.filter((cell) => !old.some((other) => isSame(cell, other)));
      if (left.length === 0 || reached.length === 0) continue;
      const corner = (/** @type {Point[]} */ cells) => cells.reduce((a, b) => (b.row - a.row || b.column - a.column) < 0 ? b : a);
      const way = minus(corner(now), corner(old));
      const isWhole = old.length === now.length && old.every((cell) => now.some((other) => isSame(plus(cell, way), other)));
      if (isWhole) return { grips: old, way };
      // One of many alike has moved. If others have gone too, it is the one from furthest away that has jumped them.
      const distance = (/** @type {Point} */ cell) => Math.abs(cell.row - reached[0].row) + Math.abs(cell.column - reached[0].column);
      const from = left.reduce((a, b) => (distance(b) > distance(a) ? b : a));
      return { grips: [from], way: minus(reached[0], from) };
    }
  }
  return undefined;
}

/**
 * Tiles are small squares, joined to their neighbours and rounded off by a broad stroke.
 * @param {Thing[]} pieces
 * @param {Map<string, string>} colors
 */
function tiles(pieces, colors) {
  const core = CELL - 14;
  const labels = new Map(pieces.map((piece) => [keyOf(piece.cell), piece.look]));
  const paths = pieces.map(({ cell, look }) => {
    const side = (/** @type {Point} */ step) => (labels.get(keyOf(plus(cell, step))) === look ? CELL + core : core);
    const corner = `M${cell.column * CELL + 7} ${cell.row * CELL + 7}`;
    const [across, down] = [side({ row: 0, column: 1 }), side({ row: 1, column: 0 })];
    const color = colors.get(keyOf(cell)) ?? "#f4ecd8";
    return { d: `${corner}h${across}v${core}h-${across}z${corner}h${core}v${down}h-${core}z`, color };
  });
  const path = (/** @type {string} */ d, /** @type {string} */ color, /** @type {number} */ width) =>
    shape("path", { d, fill: color, stroke: color, "stroke-width": width, "stroke-linejoin": "round" });
  return [...paths.map(({ d }) => path(d, INK, 11)), ...paths.map(({ d, color }) => path(d, color, 8.5))];
}

/**
 * @param {Thing[]} scene
 * @param {import("./board.js").Board} board
 */
export function drawScene(scene, board) {
  const layer = (/** @type {Sprite["layer"]} */ name) => scene.filter((thing) => thing.layer === name);
  const cellsOf = (/** @type {Thing[]} */ things) => new Set(things.map((thing) => keyOf(thing.cell)));
  const tiled = cellsOf(layer("piece"));
  const clued = cellsOf(layer("clue"));
  const dark = cellsOf([...layer("wall"), ...layer("circle").filter((thing) => thing.look === "black")]);
  const ink = (/** @type {Point} */ cell, /** @type {string} */ usual) => (dark.has(keyOf(cell)) ? "#fff" : tiled.has(keyOf(cell)) ? INK : usual);
  board.under.replaceChildren(
    ...layer("tint").map(({ cell, look }) => square(cell, { fill: colorOf(look), opacity: 0.45 })),
    ...layer("color").filter(({ cell }) => !tiled.has(keyOf(cell))).map(({ cell, look }) => square(cell, { fill: colorOf(look) })),
    ...layer("shade").map(({ cell }) => square(cell, { fill: "#7d8aa0" })),
    ...layer("wall").map(({ cell }) => square(cell, { fill: INK })),
  );
  board.over.replaceChildren(
    ...tiles(layer("piece"), new Map(layer("color").map(({ cell, look }) => [keyOf(cell), colorOf(look)]))),
    ...layer("circle").map(({ cell, look }) => circle(cell, look)),
    ...layer("text").filter(({ cell }) => !clued.has(keyOf(cell))).map(({ cell, look }) => lettering(cell, look, { fill: ink(cell, PEN) })),
    ...layer("clue").map(({ cell, look }) => lettering(cell, look, { fill: ink(cell, INK), "font-weight": "bold" }, 18)),
    ...layer("walker").map(({ cell }) => disc(cell, 11, { fill: PEN, stroke: "#fff", "stroke-width": 2, class: "walker" })),
  );
}
