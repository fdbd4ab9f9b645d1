"use strict";
const byId = (id) => document.getElementById(id);
const body = document.querySelector("tbody");
const rows = [...body.rows];
const headings = [...document.querySelectorAll("th")];
const collator = new Intl.Collator(undefined, { numeric: true });

// Pictures and answers are left out: their digits would match every search.
const cellText = (cell) => (cell.querySelector("p") ?? cell).textContent;
const searchTexts = rows.map((row) =>
  [0, 1, 2, 5].map((column) => cellText(row.cells[column])).join("\n").toLowerCase());

function filter() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const result = byId("result").value;
  rows.forEach((row, at) => {
    const hasResult = result === "" || row.dataset.result === result;
    row.hidden = !(hasResult && words.every((word) => searchTexts[at].includes(word)));
  });
  byId("shown").textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length} shown`;
}

function sortBy(heading) {
  const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  headings.forEach((other) => other.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const compare = heading.classList.contains("number") ? (a, b) => a - b : collator.compare;
  const keyed = rows.map((row) => [cellText(row.cells[heading.cellIndex]), row]);
  keyed.sort((a, b) => sign * compare(a[0], b[0]));
  body.replaceChildren();
  keyed.forEach(([, row]) => body.append(row));
}

for (const result of new Set(rows.map((row) => row.dataset.result))) {
  const count = rows.filter((row) => row.dataset.result === result).length;
  byId("result").add(new Option(`${result} (${count})`, result));
}
headings.forEach((heading) => heading.addEventListener("click", () => sortBy(heading)));
byId("search").addEventListener("input", filter);
byId("result").addEventListener("change", filter);
byId("controls").before(byId("totals"));
byId("controls").hidden = false;
filter();
