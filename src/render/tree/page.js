"use strict";

/**
 * What `page.rs` writes. The lists from `depths` on have an item for each node, in the order of the search.
 * @typedef {object} TreeData
 * @property {string[]} texts
 * @property {string[]} pieces
 * @property {number[][]} boards
 * @property {[number, number][]} assignments
 * @property {number[]} depths
 * @property {number[]} edges
 * @property {number[]} ends
 * @property {number[]} reasons
 * @property {number[][]} sets
 * @property {number[][]} culprits
 */

const ROW_HEIGHT = 26;
const INDENT = 14;
const MOST_VALUES = 150;

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const buttonById = (id) => /** @type {HTMLButtonElement} */ (byId(id));

/** @type {TreeData} */
const data = JSON.parse(byId("data").textContent ?? "");
const slider = /** @type {HTMLInputElement} */ (byId("slider"));
const speed = /** @type {HTMLSelectElement} */ (byId("speed"));
const tree = byId("tree");
const size = data.depths.length;
const solutionText = data.texts.indexOf("solution");

const parents = new Int32Array(size);
/** For each node, the first one after all that lie below it. */
const afters = new Int32Array(size).fill(size);
const isFolded = new Uint8Array(size);
/** @type {number[]} The nodes that no folded one hides, in order. */
let listed = [];
let current = 0;
/** The request for the next frame while the search plays, and else 0. */
let playing = 0;
/** @type {{node: number, pieces: number[]}[]} The boards on the way to the one that was drawn last. */
const boardsOnPath = [];

function link() {
  /** @type {number[]} */
  const path = [];
  for (let node = 0; node < size; node++) {
    for (const left of path.splice(data.depths[node])) afters[left] = node;
    parents[node] = path.at(-1) ?? -1;
    path.push(node);
  }
}

/**
 * @param {number} node
 * @returns {number[]} From the root to the node.
 */
function pathTo(node) {
  const path = [];
  for (let above = node; above >= 0; above = parents[above]) path.push(above);
  return path.reverse();
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {string} text
 */
function element(tag, className, text) {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

/**
 * Each board is an edit of its parent's, as `BoardReel` describes.
 * @param {number[]} path
 */
function boardText(path) {
  let shared = 0;
  while (shared < path.length && boardsOnPath[shared]?.node === path[shared]) shared++;
  boardsOnPath.length = shared;
  for (const node of path.slice(shared)) {
    const old = boardsOnPath.at(-1)?.pieces ?? [];
    const edit = data.boards[node];
    const pieces = [];
    for (let at = 0; at < edit.length; at++) {
      const start = edit[at];
      if (start < 0) {
        pieces.push(-1 - start);
        continue;
      }
      at++;
      for (let copied = 0; copied < edit[at]; copied++) pieces.push(old[start + copied]);
    }
    boardsOnPath.push({ node, pieces });
  }
  return boardsOnPath[path.length - 1].pieces.map((piece) => data.pieces[piece]).join("");
}

/** @param {number[]} path */
function showBoard(path) {
  const board = byId("board");
  board.hidden = data.pieces.length === 0;
  if (current < data.boards.length) {
    // This is Gordian's own SVG, in which the puzzle's texts are escaped already.
    board.innerHTML = boardText(path);
  } else {
    board.textContent = `Boards were drawn for the first ${data.boards.length.toLocaleString("en")} steps only.`;
  }
}

/** @param {number[]} path */
function showValues(path) {
  /** @type {Map<number, number>} The latest assignment of each slot. */
  const values = new Map();
  for (const node of path) {
    for (const assignment of data.sets[node]) values.set(data.assignments[assignment][0], assignment);
  }
  const fresh = new Set(current > 0 ? data.sets[current] : []);
  const culprits = new Set(data.culprits[current]);
  const items = [];
  for (const [slot, assignment] of values) {
    const look = `${fresh.has(assignment) ? "new" : ""} ${culprits.has(slot) ? "culprit" : ""}`.trim();
    if (values.size <= MOST_VALUES || (look && items.length < MOST_VALUES)) {
      items.push(element("li", look, data.texts[data.assignments[assignment][1]]));
    }
  }
  if (items.length < values.size) items.push(element("li", "", `and ${values.size - items.length} more`));
  byId("values").replaceChildren(...items);
}

/** Rows are set in by at most a quarter of the width, so that their labels stay in sight however deep they are. */
const mostLevels = () => Math.floor(tree.clientWidth / 4 / INDENT);

/**
 * @param {number} at Its place among the listed nodes.
 * @param {number} shallowest The depth that is not set in.
 */
function row(at, shallowest) {
  const node = listed[at];
  const below = afters[node] - node - 1;
  const line = element("div", node > current ? "row later" : "row", "");
  const indent = INDENT * Math.min(data.depths[node] - shallowest, mostLevels());
  line.style.cssText = `top: ${at * ROW_HEIGHT}px; padding-left: ${indent}px; background-size: ${indent}px 100%`;
  line.dataset.node = String(node);
  line.role = "treeitem";
  line.ariaLevel = String(data.depths[node] + 1);
  line.ariaSelected = String(node === current);
  if (below > 0) line.ariaExpanded = String(!isFolded[node]);
  const end = element("span", "", data.texts[data.ends[node]]);
  end.dataset.end = data.texts[data.ends[node]];
  line.append(
    element("span", "handle", below === 0 ? "" : isFolded[node] ? "\u25b8" : "\u25be"),
    element("span", "", data.texts[data.edges[node]]),
    end,
    element("span", "why", isFolded[node] ? `${below.toLocaleString("en")} below` : data.texts[data.reasons[node]]),
  );
  return line;
}

/** Only the rows in sight are in the document, which keeps a large tree quick. */
function showRows() {
  const first = Math.min(Math.floor(tree.scrollTop / ROW_HEIGHT), listed.length - 1);
  const inSight = listed.slice(first, first + Math.ceil(tree.clientHeight / ROW_HEIGHT) + 1);
  const depths = inSight.map((node) => data.depths[node]);
  const shallowest = Math.max(0, Math.min(...depths, Math.max(...depths) - mostLevels()));
  byId("rows").replaceChildren(...inSight.map((_, at) => row(first + at, shallowest)));
}

function list() {
  listed = [];
  for (let node = 0; node < size; node = isFolded[node] ? afters[node] : node + 1) listed.push(node);
  byId("rows").style.height = `${listed.length * ROW_HEIGHT}px`;
}

/** @param {number} wanted */
function go(wanted) {
  current = Math.max(0, Math.min(size - 1, wanted));
  const path = pathTo(current);
  const hiding = path.slice(0, -1).filter((node) => isFolded[node]);
  for (const node of hiding) isFolded[node] = 0;
  if (hiding.length > 0) list();
  showBoard(path);
  showValues(path);
  byId("count").textContent = `${current.toLocaleString("en")} of ${(size - 1).toLocaleString("en")}`;
  byId("edge").textContent = data.texts[data.edges[current]];
  byId("end").textContent = data.texts[data.ends[current]];
  byId("end").dataset.end = data.texts[data.ends[current]];
  byId("reason").textContent = data.texts[data.reasons[current]];
  slider.valueAsNumber = current;
  buttonById("back").disabled = current === 0;
  buttonById("step").disabled = current === size - 1;
  buttonById("solution").disabled = nextSolution() < 0;
  const top = listed.indexOf(current) * ROW_HEIGHT;
  if (top < tree.scrollTop || top + ROW_HEIGHT > tree.scrollTop + tree.clientHeight) {
    tree.scrollTop = top - tree.clientHeight / 2;
  }
  showRows();
}

/** @returns {number} Negative if there is none. */
function nextSolution() {
  return data.ends.indexOf(solutionText, current + 1);
}

/**
 * Stops playing, and keeps the place in the address, so that a reload or a link comes back to it.
 * @param {number} node
 */
function rest(node) {
  cancelAnimationFrame(playing);
  playing = 0;
  byId("play").textContent = "Play";
  byId("status").ariaLive = "polite";
  go(node);
  try {
    history.replaceState(null, "", `#${current}`);
  } catch {
    // A sandboxed frame has no address of its own.
  }
}

/** Plays up to the next solution, or to the end. */
function play() {
  if (current === size - 1) go(0);
  const last = nextSolution() < 0 ? size - 1 : nextSolution();
  let before = performance.now();
  let due = 1;
  const frame = () => {
    const now = performance.now();
    due += (Math.min(now - before, 250) / 1000) * Number(speed.value);
    before = now;
    const steps = Math.floor(due);
    due -= steps;
    if (current + steps >= last) return rest(last);
    if (steps > 0) go(current + steps);
    playing = requestAnimationFrame(frame);
  };
  byId("play").textContent = "Pause";
  byId("status").ariaLive = "off";
  frame();
}

/**
 * @param {number} node
 * @param {boolean} folds
 */
function fold(node, folds) {
  isFolded[node] = Number(folds && afters[node] > node + 1);
  list();
  if (isFolded[node] && current > node && current < afters[node]) rest(node);
  else showRows();
}

/** @param {boolean} folds */
function foldAll(folds) {
  for (let node = 1; node < size; node++) isFolded[node] = Number(folds && afters[node] > node + 1);
  isFolded[0] = 0;
  list();
  rest(folds ? (pathTo(current)[1] ?? 0) : current);
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target === slider || event.target === speed) return;
  /** @param {number} by */
  const moveInList = (by) => rest(listed[listed.indexOf(current) + by] ?? current);
  /** @type {Record<string, () => void>} */
  const inTree = {
    ArrowUp: () => moveInList(-1),
    ArrowDown: () => moveInList(1),
    ArrowLeft: () => (isFolded[current] || afters[current] === current + 1 ? rest(parents[current]) : fold(current, true)),
    ArrowRight: () => (isFolded[current] ? fold(current, false) : rest(current + 1)),
  };
  /** @type {Record<string, () => void>} */
  const elsewhere = { ArrowLeft: () => rest(current - 1), ArrowRight: () => rest(current + 1) };
  const action = (event.target === tree ? inTree : elsewhere)[event.key];
  if (action) {
    event.preventDefault();
    action();
  }
}

/** @param {MouseEvent} event */
function onRowClick(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  const node = Number(target.closest(".row")?.getAttribute("data-node") ?? -1);
  if (node < 0) return;
  if (target.classList.contains("handle") && afters[node] > node + 1) fold(node, !isFolded[node]);
  else rest(node);
}

function followAddress() {
  go(Number.parseInt(location.hash.slice(1), 10) || 0);
}

byId("back").addEventListener("click", () => rest(current - 1));
byId("step").addEventListener("click", () => rest(current + 1));
byId("play").addEventListener("click", () => (playing ? rest(current) : play()));
byId("solution").addEventListener("click", () => rest(nextSolution()));
byId("fold").addEventListener("click", () => foldAll(true));
byId("unfold").addEventListener("click", () => foldAll(false));
slider.addEventListener("input", () => rest(slider.valueAsNumber));
tree.addEventListener("scroll", showRows);
tree.addEventListener("click", onRowClick);
document.addEventListener("keydown", onKey);
addEventListener("resize", showRows);
addEventListener("hashchange", followAddress);

for (const part of document.querySelectorAll("nav, main")) part.removeAttribute("hidden");
slider.autocomplete = "off";
slider.max = String(size - 1);
link();
list();
followAddress();
