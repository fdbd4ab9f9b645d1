// Playing a puzzle of moves: by dragging what moves, with the arrow keys, or from the list of possible moves.
import { button, counted, make, parsed } from "./dom.js";
import { ARROWS, Board, PEN, cellAt, isSame, lengthOf, minus, plus, polyline, square, stepAlong } from "./board.js";
import { valueOf } from "./machine.js";
import { drawScene, motionBetween, sceneOf } from "./scene.js";

/** @typedef {import("./board.js").Point} Point */
/** @typedef {import("./machine.js").State} State */
/** @typedef {import("./machine.js").Formula} Formula */
/**
 * @typedef {object} MoveData As `analyze/play/moves.rs` describes it.
 * @property {State} start
 * @property {{ say: string, test: Formula, writes: number[][], cost: number }[]} moves
 * @property {Formula} rules
 * @property {Formula} goal
 * @property {number[]} plan
 * @property {boolean} isPlanBest
 * @property {number | null} mostMoves
 * @property {number | null} mostCost
 * @property {import("./scene.js").Sprite[]} sprites
 * @property {{ slot: number, name: string, values: string[] }[]} named
 */
/** @typedef {{ moves: MoveData, backdrop: string | null, frames: { state: State, svg: string }[] }} MovePayload */
/** @typedef {{ move: number, next: State }} Option */
/** @typedef {Option & import("./scene.js").Motion} SeenOption */

/** How many tests of moves a hint may make in its search for a way back to the known answer. */
const HINT_TESTS = 30_000_000;
const MOST_LISTED = 200;
const MIDDLE = { row: 0.5, column: 0.5 };

export class MoveGame {
  /**
   * @param {MovePayload} payload
   * @param {HTMLElement} stage Has the bare puzzle.
   * @param {import("./player.js").Table} table
   */
  constructor({ moves: data, backdrop, frames }, stage, table) {
    this.data = data;
    this.stage = stage;
    this.table = table;
    this.frames = new Map(frames.map((frame) => [frame.state.join(), frame.svg]));
    /** @type {number[]} */
    this.made = [];
    this.states = [data.start];
    /** For each state of the answer, how many of its moves lead there. */
    this.known = new Map(this.statesAlong(data.plan).map((state, at) => [state.join(), at]));
    /** @type {SeenOption[]} */
    this.seen = [];
    /** @type {Point | undefined} The cell of what the player has picked up. */
    this.held = undefined;
    /** @type {number | undefined} */
    this.hinted = undefined;
    this.tools = make("div", { class: "tools" });
    if (backdrop && data.sprites.length > 0) {
      stage.replaceChildren(parsed(backdrop));
      this.board = new Board(/** @type {SVGSVGElement} */ (stage.querySelector("svg")));
      this.board.onStroke((at) => this.begin(at));
    }
    /** Whether a direction says which move is meant, so that the arrow keys need no cursor. */
    this.isSteered = this.statesAlong(data.plan.slice(0, 30)).every((state) => {
      const seen = this.seenOptions(state);
      const steps = seen.filter(({ way }) => way.row * way.column === 0).map(({ way }) => Object.values(stepAlong(way)).join());
      return new Set(steps).size === seen.length;
    });
    this.cursor = this.seenOptions(data.start)[0]?.grips[0] ?? { row: 0, column: 0 };
  }

  get state() {
    return this.states[this.made.length];
  }

  /**
   * @param {State} state
   * @param {number} move
   */
  after(state, move) {
    const next = [...state];
    for (const [slot, position] of this.data.moves[move].writes) next[slot] = position;
    return next;
  }

  /** @param {number[]} moves */
  statesAlong(moves) {
    const states = [this.data.start];
    for (const move of moves) states.push(this.after(states[states.length - 1], move));
    return states;
  }

  /**
   * The moves that are possible in a state. The goal ends the game.
   * @param {State} state
   */
  options(state) {
    /** @type {Option[]} */
    const options = [];
    if (valueOf(this.data.goal, state)) return options;
    this.data.moves.forEach(({ test }, move) => {
      const next = valueOf(test, state) ? this.after(state, move) : undefined;
      if (next && valueOf(this.data.rules, next)) options.push({ move, next });
    });
    return options;
  }

  /**
   * Those of them that can be seen on the board.
   * @param {State} state
   * @returns {SeenOption[]}
   */
  seenOptions(state) {
    if (!this.board) return [];
    const scene = sceneOf(this.data.sprites, state);
    return this.options(state).slice(0, MOST_LISTED).flatMap((option) => {
      const motion = motionBetween(scene, sceneOf(this.data.sprites, option.next));
      return motion ? [{ ...option, ...motion }] : [];
    });
  }

  save() {
    return JSON.stringify(this.made);
  }

  /** @param {string} saved */
  load(saved) {
    this.made = JSON.parse(saved);
    this.states = this.statesAlong(this.made);
    this.held = undefined;
    this.draw();
  }

  help() {
    if (!this.board) return "Choose a move.";
    if (this.isSteered) return "Swipe, drag or tap to move, or use the arrow keys.";
    return "Drag a piece, or tap it and then where it goes. Keys: arrows move, Space picks up and puts down.";
  }

  /**
   * Makes a move. With `kept`, it takes the place of all but that many of the moves so far.
   * @param {Option} option
   */
  make({ move, next }, kept = this.made.length) {
    const replaces = kept < this.made.length;
    return this.table.change(() => {
      this.made.splice(kept, Infinity, move);
      this.states.splice(kept + 1, Infinity, next);
      this.held = undefined;
    }, replaces);
  }

  /**
   * The moves of what stands on a cell.
   * @param {Point} cell
   */
  gripping(cell) {
    return this.seen.filter(({ grips }) => grips.some((grip) => isSame(grip, cell)));
  }

  /**
   * @param {Point} start
   * @returns {import("./board.js").Stroke}
   */
  begin(start) {
    const first = cellAt(start);
    const madeBefore = this.made.length;
    const fromFirst = this.gripping(first);
    let grip = first;
    const move = (/** @type {Point} */ at) => {
      const cell = cellAt(at);
      if (isSame(cell, grip) || lengthOf(minus(at, plus(cell, MIDDLE))) > 0.5) return;
      // A long slide is one move, however many cells the finger has passed.
      const whole = fromFirst.find(({ way }) => isSame(plus(first, way), cell));
      const next = this.gripping(grip).find(({ way }) => isSame(plus(grip, way), cell));
      if (whole && !this.isSteered ? this.make(whole, madeBefore) : next && this.make(next)) grip = cell;
    };
    const end = (/** @type {Point} */ at) => {
      if (this.made.length > madeBefore) return;
      if (lengthOf(minus(at, start)) < 0.4) this.tap(first);
      else this.steer(stepAlong(minus(at, start)), fromFirst.length > 0 || !this.isSteered ? fromFirst : this.seen);
    };
    return { move, end };
  }

  /**
   * Makes the shortest of some moves that goes in a direction.
   * @param {Point} step
   * @param {SeenOption[]} options
   */
  steer(step, options) {
    const fitting = options.filter(({ way }) => way.row * way.column === 0 && isSame(stepAlong(way), step));
    const [shortest] = fitting.sort((a, b) => lengthOf(a.way) - lengthOf(b.way));
    if (shortest) this.make(shortest);
    else this.table.say({ lines: ["That move is not possible here."] });
  }

  /** @param {Point} cell */
  tap(cell) {
    const { held } = this;
    const arrives = (/** @type {SeenOption} */ { grips, way }) => grips.some((grip) => isSame(plus(grip, way), cell));
    const own = this.gripping(cell);
    const arriving = (held ? this.gripping(held) : this.seen).filter((option) => arrives(option) && !own.includes(option));
    arriving.sort((a, b) => lengthOf(a.way) - lengthOf(b.way));
    // From the keyboard, a long piece goes as far as the cursor has, even within its own length.
    const exact = held && this.gripping(held).find(({ way }) => isSame(plus(held, way), cell));
    const only = this.isSteered && own.length === 1 ? own[0] : undefined;
    const meant = exact ?? (held || arriving.length === 1 ? arriving[0] : undefined) ?? only;
    this.cursor = cell;
    if (meant) return void this.make(meant);
    this.held = own.length > 0 && !(held && isSame(held, cell)) ? cell : undefined;
    this.draw();
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const step = ARROWS[event.key];
    if (!this.board || !(step || (!this.isSteered && (event.key === " " || event.key === "Enter")))) return false;
    this.board.svg.classList.add("keyed");
    if (!step) {
      this.tap(this.cursor);
    } else if (this.isSteered) {
      this.steer(step, this.seen);
    } else {
      const next = plus(this.cursor, step);
      const reaches = (/** @type {number} */ axis, /** @type {number} */ at) => at >= 0 && this.data.sprites.some(({ cell }) => cell[axis] >= at);
      if (reaches(0, next.row) && reaches(1, next.column)) this.cursor = next;
      this.draw();
    }
    return true;
  }

  /** @param {number[]} moves */
  costOf(moves) {
    return Number(moves.reduce((sum, move) => sum + this.data.moves[move].cost, 0).toFixed(6));
  }

  /** @param {number[]} moves */
  isAllowed(moves) {
    return moves.length <= (this.data.mostMoves ?? Infinity) && this.costOf(moves) <= (this.data.mostCost ?? Infinity);
  }

  /** @param {number[]} moves */
  measure(moves) {
    const hasCosts = this.data.moves.some((move) => move.cost !== 1);
    return counted(moves.length, "move") + (hasCosts ? `, at a cost of ${this.costOf(moves)}` : "");
  }

  finish() {
    if (!valueOf(this.data.goal, this.state) || !this.isAllowed(this.made)) return undefined;
    const solved = `Solved in ${this.measure(this.made)}!`;
    if (!this.data.isPlanBest) return solved;
    const isBest = this.costOf(this.made) <= this.costOf(this.data.plan);
    return `${solved} ${isBest ? "It cannot be done better." : `It can be done in ${this.measure(this.data.plan)}.`}`;
  }

  /**
   * Moves from here to the goal, by the nearest state of the known answer. It gives "none" if there are none,
   * and "unknown" if it has given up.
   * @returns {number[] | "none" | "unknown"}
   */
  wayOn() {
    /** @typedef {{ state: State, move: number, from?: Node }} Node */
    /** @type {Node[]} */
    const queue = [{ state: this.state, move: -1 }];
    const met = new Set([this.state.join()]);
    const most = Math.min(HINT_TESTS / (this.data.moves.length + this.state.length), 60_000);
    let isCutShort = false;
    for (const [at, node] of queue.entries()) {
      const rest = valueOf(this.data.goal, node.state) ? this.data.plan.length : this.known.get(node.state.join());
      if (rest !== undefined) {
        const way = this.data.plan.slice(rest);
        for (let back = node; back.from; back = back.from) way.unshift(back.move);
        if (this.isAllowed([...this.made, ...way])) return way;
        isCutShort = true;
      }
      if (at > most) return "unknown";
      for (const { move, next } of this.options(node.state)) {
        if (met.size < met.add(next.join()).size) queue.push({ state: next, move, from: node });
      }
    }
    return isCutShort ? "unknown" : "none";
  }

  /**
   * @param {"none" | "unknown"} outlook
   * @returns {import("./player.js").Advice}
   */
  wayBack(outlook) {
    const leadsOn = (/** @type {State} */ state, /** @type {number} */ at) => {
      const rest = this.known.get(state.join());
      return rest !== undefined && this.isAllowed([...this.made.slice(0, at), ...this.data.plan.slice(rest)]);
    };
    const kept = this.states.findLastIndex(leadsOn);
    const verdict = outlook === "none" ? "The goal cannot be reached from here." : "No way on from here is known.";
    const act = () => this.load(JSON.stringify(this.made.slice(0, kept)));
    return { lines: [`${verdict} There was one ${counted(this.made.length - kept, "move")} ago.`], offer: { label: "Go back there", act } };
  }

  /** @returns {import("./player.js").Advice} */
  check() {
    const way = this.wayOn();
    return typeof way === "string" ? this.wayBack(way) : { lines: ["The goal can still be reached."] };
  }

  /** @returns {import("./player.js").Advice} */
  hint() {
    const way = this.wayOn();
    if (typeof way === "string") return this.wayBack(way);
    this.hinted = way[0];
    const act = () => this.load(JSON.stringify([...this.made, way[0]]));
    return { lines: [`Try this move: ${this.data.moves[way[0]].say}`], offer: { label: "Make it", act } };
  }

  forgetAdvice() {
    this.hinted = undefined;
  }

  draw() {
    const frame = this.frames.get(this.state.join());
    if (frame) this.stage.replaceChildren(parsed(frame));
    this.seen = this.seenOptions(this.state);
    if (this.board) this.drawBoard(this.board);
    const { named, moves, mostMoves, mostCost } = this.data;
    const values = named.map(({ slot, name, values }) => make("li", {}, `${name} = ${values[this.state[slot]]}`));
    const limits = (mostMoves === null ? "" : `; at most ${counted(mostMoves, "move")}`) + (mostCost === null ? "" : `; the cost may be ${mostCost} at most`);
    const offered = this.options(this.state).slice(0, MOST_LISTED).map((option) =>
      button(moves[option.move].say, () => this.make(option), { class: option.move === this.hinted ? "hinted" : "" }),
    );
    const hadFocus = this.tools.contains(document.activeElement);
    this.tools.replaceChildren(
      make("ul", { class: "state" }, ...values),
      make("p", { class: "tally" }, this.measure(this.made) + limits),
      make("div", { class: "row moves" }, ...offered),
    );
    if (hadFocus) offered[0]?.focus({ preventScroll: true });
  }

  /** @param {Board} board */
  drawBoard(board) {
    const scene = sceneOf(this.data.sprites, this.state);
    drawScene(scene, board);
    const walkers = this.data.sprites.filter((sprite) => sprite.layer === "walker");
    for (const { look } of scene.filter((thing) => thing.layer === "walker")) {
      const own = walkers.filter((sprite) => sprite.look === look);
      const trail = this.states.flatMap((state) => sceneOf(own, state)).map(({ cell }) => plus(cell, MIDDLE));
      board.over.prepend(polyline(trail, { stroke: PEN, "stroke-width": 5, "stroke-linejoin": "round", opacity: 0.4 }));
    }
    const hinted = this.seen.find((option) => option.move === this.hinted);
    const { held } = this;
    const targets = held ? this.gripping(held).map(({ way }) => plus(held, way)) : [];
    board.over.append(
      ...(hinted?.grips ?? []).map((grip) => square(grip, { class: "ground" })),
      ...(hinted?.grips ?? []).map((grip) => square(plus(grip, hinted?.way ?? grip), { class: "glow hinted" }, 1.5)),
      ...targets.map((cell) => square(cell, { class: "ground" })),
      ...(held ? [square(held, { class: "cursor" }, 1.5)] : []),
      ...(this.isSteered ? [] : [square(this.cursor, { class: "cursor for-keys" }, 1.5)]),
    );
  }
}
