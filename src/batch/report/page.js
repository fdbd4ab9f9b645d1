"use strict";

/** The value of the filter that shows all that went wrong. */
const TROUBLE = "trouble";
/** An enlarged picture has no lettering smaller than this, in pixels. */
const SMALLEST_LETTERING = 13;

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const search = /** @type {HTMLInputElement} */ (byId("search"));
const result = /** @type {HTMLSelectElement} */ (byId("result"));
const zoom = /** @type {HTMLDialogElement} */ (byId("zoom"));
const body = /** @type {HTMLTableSectionElement} */ (document.querySelector("tbody"));
const rows = [...body.rows];
const headings = [...document.querySelectorAll("th")];
const collator = new Intl.Collator(undefined, { numeric: true });
/** The number of the column to sort by, from 1; negative for falling order, and 0 for the order of the paths. */
let sorting = 0;

/** @type {Record<string, string>} Letters whose mark Unicode does not take apart from them. */
const BASE_LETTERS = { ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe" };

/** @param {string} text */
function withoutAccents(text) {
  const bare = text.normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "");
  return bare.replace(/[øłđðħıßæœ]/g, (letter) => BASE_LETTERS[letter]);
}

/**
 * Pictures and answers are left out: their digits would match every search.
 * @param {HTMLTableCellElement} cell
 */
const cellText = (cell) => (cell.querySelector("p") ?? cell).textContent ?? "";
const searchTexts = rows.map((row) => withoutAccents([0, 1, 2, 5].map((at) => cellText(row.cells[at])).join("\n")));

/**
 * @param {HTMLTableRowElement} row
 * @param {string} wanted
 */
function hasResult(row, wanted) {
  return wanted === TROUBLE ? !["fine", "skipped"].includes(row.dataset.gravity ?? "") : ["", row.dataset.result].includes(wanted);
}

function filter() {
  const words = withoutAccents(search.value).split(/\s+/);
  for (const [at, row] of rows.entries()) {
    row.hidden = !(hasResult(row, result.value) && words.every((word) => searchTexts[at].includes(word)));
  }
  byId("shown").textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length} shown`;
}

/** @param {number} wanted As in `sorting`. */
function sort(wanted) {
  if (wanted === sorting) return;
  sorting = wanted;
  for (const other of headings) other.removeAttribute("aria-sort");
  const heading = headings[Math.abs(sorting) - 1];
  heading?.setAttribute("aria-sort", sorting > 0 ? "ascending" : "descending");
  const keyed = rows.map((row) => ({ row, text: heading ? cellText(row.cells[heading.cellIndex]) : "" }));
  const isNumber = heading?.classList.contains("number");
  keyed.sort((a, b) => Math.sign(sorting) * (isNumber ? Number(a.text) - Number(b.text) : collator.compare(a.text, b.text)));
  body.replaceChildren();
  for (const { row } of keyed) body.append(row);
}

/** The address is the one record of the controls, so that Back and reload bring them back together with the rows. */
function remember() {
  const state = Object.entries({ search: search.value, result: result.value, sort: String(sorting || "") });
  filter();
  try {
    history.replaceState(null, "", `#${new URLSearchParams(state.filter(([, value]) => value))}`);
  } catch {
    // A sandboxed frame has no address of its own.
  }
}

function followAddress() {
  const state = new URLSearchParams(location.hash.slice(1));
  search.value = state.get("search") ?? "";
  result.value = state.get("result") ?? "";
  if (result.selectedIndex < 0) result.value = "";
  sort(Number.parseInt(state.get("sort") ?? "", 10) || 0);
  filter();
}

/** @param {SVGSVGElement} picture */
function enlarge(picture) {
  const copy = /** @type {SVGSVGElement} */ (picture.cloneNode(true));
  zoom.querySelector("div")?.replaceChildren(copy);
  zoom.showModal();
  let smallest = Infinity;
  for (const text of copy.querySelectorAll("text")) {
    const { a = 1, b = 0 } = text.getScreenCTM() ?? {};
    smallest = Math.min(smallest, Number(text.getAttribute("font-size")) * Math.hypot(a, b) || Infinity);
  }
  const width = copy.width.baseVal.value;
  const height = copy.height.baseVal.value;
  const filling = Math.min((innerWidth - 40) / width, (innerHeight - 90) / height, 4);
  const scale = Math.max(filling, SMALLEST_LETTERING / smallest);
  copy.style.cssText = `width: ${width * scale}px; height: ${height * scale}px`;
}

/** @param {Event} event */
function onPicture(event) {
  const picture = /** @type {Element} */ (event.target).closest("figure")?.querySelector("svg");
  if (picture && (!(event instanceof KeyboardEvent) || ["Enter", " "].includes(event.key))) {
    event.preventDefault();
    enlarge(picture);
  }
}

for (const wanted of new Set([TROUBLE, ...rows.map((row) => row.dataset.result ?? "")])) {
  const count = rows.filter((row) => hasResult(row, wanted)).length;
  result.add(new Option(`${wanted === TROUBLE ? "all that went wrong" : wanted} (${count})`, wanted));
}
for (const figure of body.querySelectorAll("figure")) {
  Object.assign(figure, { tabIndex: 0, role: "button", title: "Enlarge" });
}
for (const [at, heading] of headings.entries()) {
  heading.addEventListener("click", () => {
    sort(sorting === at + 1 ? -sorting : at + 1);
    remember();
  });
}
search.addEventListener("input", remember);
result.addEventListener("change", remember);
body.addEventListener("click", onPicture);
body.addEventListener("keydown", onPicture);
zoom.addEventListener("click", () => zoom.close());
addEventListener("hashchange", followAddress);
addEventListener("pageshow", followAddress);
byId("controls").before(byId("totals"));
byId("controls").hidden = false;
followAddress();
