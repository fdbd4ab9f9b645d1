// Holds `gordian verify` to the right and wrong boards that come with pzpr.js, the engine of puzz.link.
// Usage: node tests/pzpr/samples.js GORDIAN PATH/TO/pzpr.js [GENRE...]
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import vm from "node:vm";

const [gordian, pzprPath, ...chosen] = process.argv.slice(2);
const pzpr = createRequire(import.meta.url)(path.resolve(pzprPath));

/** The board has marks that the shown values of its kind cannot say. */
class Inexpressible extends Error {}

const place = piece => [(piece.by + 1) / 2, (piece.bx + 1) / 2];
const all = pieces => Array.from(pieces);
const marked = board => all(board.cell).filter(cell => cell.qans === 1).map(place);
const shaded = board => gridOf(board, cell => Number(cell.qans === 1));
const lineEnds = cell => ["top", "left", "right", "bottom"].filter(side => cell.adjborder[side].line > 0).map(side => cell.adjacent[side]);

function gridOf(board, valueOf) {
  const row = r => Array.from({ length: board.cols }, (_, c) => valueOf(board.getc(2 * c + 1, 2 * r + 1)));
  return Array.from({ length: board.rows }, (_, r) => row(r));
}

/** The lines as lists of cells, which end wherever `isEnd` says so or the line does not simply go on. */
function trails(board, isEnd = () => false) {
  const stops = cell => isEnd(cell) || lineEnds(cell).length !== 2;
  const used = new Set();
  const side = (a, b) => board.getb((a.bx + b.bx) / 2, (a.by + b.by) / 2);
  const found = [];
  for (const start of [...all(board.cell).filter(stops), ...all(board.cell)]) {
    for (let next of lineEnds(start)) {
      const trail = [start];
      while (next && !used.has(side(trail.at(-1), next))) {
        const last = trail.at(-1);
        used.add(side(last, next));
        trail.push(next);
        next = stops(next) ? null : lineEnds(next).find(cell => cell !== last);
      }
      if (trail.length > 1) found.push(trail);
    }
  }
  return found;
}

function loop(board) {
  const [trail = [], ...others] = trails(board);
  const gap = trail.length && Math.abs(trail[0].bx - trail.at(-1).bx) + Math.abs(trail[0].by - trail.at(-1).by);
  // A list of cells is read as closed if its ends lie side by side.
  if (others.length > 0 || (gap === 2 && trail.length > 2)) throw new Inexpressible();
  return (gap === 0 ? trail.slice(1) : trail).map(place);
}

/** Lists of cells. A border that divides nothing cannot be told by them. */
function rooms(board) {
  const roomOf = new Map();
  for (const first of all(board.cell).filter(cell => !roomOf.has(cell))) {
    const room = roomOf.has(first) ? [] : [first];
    for (const cell of room) {
      roomOf.set(cell, room);
      for (const side of ["top", "left", "right", "bottom"]) {
        const near = cell.adjacent[side];
        if (!near.isnull && !cell.adjborder[side].isBorder() && !room.includes(near)) room.push(near);
      }
    }
  }
  const dividesNothing = side => side.isBorder() && roomOf.get(side.sidecell[0]) === roomOf.get(side.sidecell[1]);
  if (all(board.border).some(dividesNothing)) throw new Inexpressible();
  return [...new Set(roomOf.values())];
}

function regions(board) {
  const found = rooms(board);
  return { regions: gridOf(board, cell => 1 + found.findIndex(room => room.includes(cell))) };
}

function rectangles(board) {
  const corners = room => {
    const box = new board.klass.CellList(room).getRectSize();
    if (box.cols * box.rows !== room.length) throw new Inexpressible();
    return [place({ bx: box.x1, by: box.y1 }), place({ bx: box.x2, by: box.y2 })];
  };
  return { rectangles: rooms(board).map(corners) };
}

function inside(board) {
  if (all(board.cross).some(corner => corner.lcnt % 2 === 1)) throw new Inexpressible();
  const crossings = cell => all(board.border).filter(side => side.line > 0 && side.by === cell.by && side.bx < cell.bx);
  return { inside: gridOf(board, cell => crossings(cell).length % 2) };
}

function bridges(board) {
  const found = [];
  for (const island of all(board.cell).filter(cell => cell.isNum())) {
    for (const side of ["right", "bottom"].filter(side => island.adjborder[side].line > 0)) {
      let end = island.adjacent[side];
      while (!end.isNum() && end.adjborder[side].line > 0) end = end.adjacent[side];
      if (!end.isNum()) throw new Inexpressible();
      found.push([place(island), place(end), island.adjborder[side].line]);
    }
  }
  return { bridges: found };
}

const digits = board => gridOf(board, cell => (cell.ques === 51 ? 0 : cell.getNum() > 0 ? cell.getNum() : "."));

/** pzpr lets borders stand for the numbers of a fillomino, and then wants a number in each region. */
function fillomino(board) {
  if (!all(board.border).some(side => side.qans)) return { grid: digits(board) };
  const found = rooms(board);
  const size = cell => found.find(room => room.includes(cell)).length;
  const isUntold = room => room.every(cell => cell.getNum() < 1) || room.some(cell => cell.anum > 0 && cell.anum !== room.length);
  if (found.some(isUntold)) throw new Inexpressible();
  return { grid: gridOf(board, size) };
}

function kakuro(board) {
  const rows = digits(board).map(row => [0, ...row]);
  return { grid: [rows[0].map(() => 0), ...rows] };
}

const shading = board => ({ shaded: shaded(board) });
const looping = board => ({ loop: loop(board) });
const paths = board => ({ paths: trails(board, cell => cell.isNum()).map(trail => trail.map(place)) });
const SHADING_GENRES = "aqre ayeheya cbanana heyawake hitori kurodoko lits norinori nurikabe nurimaze nurimisaki tapa";
const ANSWERS = {
  ...Object.fromEntries(SHADING_GENRES.split(" ").map(genre => [genre, shading])),
  country: looping,
  dbchoco: regions,
  fillomino,
  firefly: paths,
  hashikake: bridges,
  kakuro,
  lightup: board => ({ lamps: marked(board) }),
  mashu: looping,
  nonogram: board => ({ grid: shaded(board) }),
  numlin: paths,
  sashigane: regions,
  shakashaka: board => ({ triangles: gridOf(board, cell => "..◣◢◥◤"[cell.qans]) }),
  shikaku: rectangles,
  simpleloop: looping,
  skyscrapers: board => ({ grid: digits(board) }),
  slither: inside,
  starbattle: board => ({ stars: marked(board) }),
  sudoku: board => ({ grid: digits(board) }),
  tentaisho: regions,
  tents: board => ({ tents: all(board.cell).filter(cell => cell.getNum() === 2).map(place) }),
  yajilin: board => ({ ...shading(board), ...looping(board) }),
};

/** Each is the name of its fault, or null, and the board as a file. */
function samples(genre) {
  let found = [];
  const debug = { addRules() {}, addDebugData: (_, data) => (found = data.failcheck) };
  const source = readFileSync(path.join(path.dirname(pzprPath), "pzpr-samples", `${genre}.js`), "utf8");
  vm.runInNewContext(source, { ui: { debug } });
  return found;
}

function judge(genre, fault, file) {
  const puzzle = new pzpr.Puzzle().open(file);
  let answer;
  try {
    answer = ANSWERS[genre](puzzle.board);
  } catch (error) {
    if (error instanceof Inexpressible) return { outcome: "inexpressible" };
    throw error;
  }
  const input = JSON.stringify(answer);
  const run = spawnSync(gordian, ["verify", puzzle.getURL(), "-", "--json"], { input, encoding: "utf8", timeout: 60000 });
  const verdict = JSON.parse(run.stdout || "{}");
  const message = verdict.errors?.[0]?.message ?? "";
  if (message.includes("marks a variant")) return { outcome: "variant" };
  // Like pzpr, this counts an answer with gaps as no solution.
  const isRight = run.status === 0 && verdict.whole;
  if (run.status <= 1 && isRight === !fault) return { outcome: fault ? "rejected" : "accepted" };
  // A board may be wrong in a way that no answer can mend, so that the puzzle itself is refused.
  return { outcome: fault && run.status === 2 ? "refused" : "misjudged", detail: `${puzzle.getURL()} ${input} ${message}` };
}

const totals = {};
for (const genre of chosen.length ? chosen : Object.keys(ANSWERS).sort()) {
  totals[genre] = { accepted: 0, rejected: 0, refused: 0, inexpressible: 0, variant: 0, misjudged: 0 };
  for (const [fault, file] of samples(genre)) {
    const { outcome, detail } = judge(genre, fault, file);
    totals[genre][outcome]++;
    if (detail) console.log(`${outcome}: ${fault ?? "a right board"} of ${detail}`);
  }
}
console.table(totals);
process.exitCode = Number(Object.values(totals).some(counts => counts.misjudged > 0));
