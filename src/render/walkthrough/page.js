/**
 * @template {HTMLElement} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
function element(selector, type) {
  const found = document.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`the page has no ${selector}`);
  return found;
}

const sections = [...document.querySelectorAll("section")];
const controls = element("nav", HTMLElement);
const back = element("#back", HTMLButtonElement);
const next = element("#next", HTMLButtonElement);
const slider = element("#slider", HTMLInputElement);
const all = element("#all", HTMLInputElement);
const position = element("#position", HTMLOutputElement);
let current = 0;

/** @param {number} wanted */
function show(wanted) {
  current = Math.max(0, Math.min(sections.length - 1, wanted));
  for (const [at, section] of sections.entries()) section.hidden = !all.checked && at !== current;
  document.body.classList.toggle("stepping", !all.checked);
  controls.hidden = all.checked;
  position.value = sections[current].dataset.position ?? "";
  slider.value = String(current);
  slider.setAttribute("aria-valuetext", position.value);
  // A button that is really disabled would lose the keyboard's focus.
  back.setAttribute("aria-disabled", String(current === 0));
  next.setAttribute("aria-disabled", String(current === sections.length - 1));
}

/** Gives the step an entry in the history. Setting `location.hash` would move the focus to it. */
function remember() {
  const address = `#${sections[current].id}`;
  try {
    if (address !== (location.hash || "#start")) history.pushState(null, "", address);
  } catch {
    // A page in a sandboxed frame has no history, and works without.
  }
}

/** @param {number} wanted */
function go(wanted) {
  show(wanted);
  remember();
}

function followAddress() {
  show(sections.findIndex((section) => `#${section.id}` === location.hash));
}

back.addEventListener("click", () => go(current - 1));
next.addEventListener("click", () => go(current + 1));
slider.addEventListener("input", () => show(slider.valueAsNumber));
slider.addEventListener("change", remember);
all.addEventListener("change", () => show(current));
window.addEventListener("hashchange", followAddress);
window.addEventListener("popstate", followAddress);
document.addEventListener("keydown", (event) => {
  if (all.checked || event.target === slider || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "ArrowLeft") go(current - 1);
  if (event.key === "ArrowRight") go(current + 1);
});

slider.max = String(sections.length - 1);
element("header label", HTMLLabelElement).hidden = false;
followAddress();
