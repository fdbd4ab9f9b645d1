// What stands beside the editor. A puzzle may be a stranger's, so its picture is shown as an image and its
// pages in a sandbox: neither can reach this page or its storage.

import { byId, element, prose } from "./dom.js";

/** @import { Annotation, Mood, Outcome, Progress } from "./types.js" */

const output = byId("output", HTMLElement);
let pictureAddress = "";

/**
 * @param {string} sentence
 * @param {Mood} [mood]
 */
export function showVerdict(sentence, mood) {
  Object.assign(byId("verdict", HTMLElement), { textContent: sentence, className: mood ?? "" });
}

/**
 * @param {number | null} milliseconds Null takes the line away.
 * @param {Progress} [progress]
 */
export function showProgress(milliseconds, progress) {
  const parts = milliseconds === null ? [] : [`${(milliseconds / 1000).toFixed(milliseconds < 1000 ? 2 : 1)} s`];
  if (progress?.nodes) parts.push(`${progress.nodes.toLocaleString("en")} nodes`);
  if (progress?.solutions) parts.push(`${progress.solutions.toLocaleString("en")} found so far`);
  if (typeof progress?.best === "number") parts.push(`best so far ${progress.best}`);
  byId("progress", HTMLElement).textContent = parts.join(" · ");
}

/** Fades what belongs to an earlier text. */
export function showAsStale() {
  output.classList.add("stale");
}

/**
 * @param {Annotation[]} annotations
 * @param {(annotation: Annotation) => void} goTo
 * @param {(annotation: Annotation) => void} fix
 */
export function showProblems(annotations, goTo, fix) {
  // A clash is told once, with the verdict.
  const items = annotations.filter(({ code }) => code !== "conflict").map((annotation) => {
    const text = `Line ${annotation.range.start.line + 1}: ${annotation.message}`;
    const buttons = [element("button", { className: "place", onclick: () => goTo(annotation) }, ...prose(text))];
    if (annotation.fix) {
      buttons.push(element("button", { className: "fix", onclick: () => fix(annotation) }, `Change to ${annotation.fix.text}`));
    }
    return element("li", { className: annotation.severity }, ...buttons);
  });
  byId("problems", HTMLElement).replaceChildren(...items);
}

/** @param {Partial<Outcome>} outcome */
export function showOutput({ remarks = [], solutions = [], picture, page }) {
  URL.revokeObjectURL(pictureAddress);
  /** @type {HTMLElement[]} */
  const parts = remarks.map((remark) => element("p", {}, ...prose(remark)));
  const texts = solutions.filter(Boolean).map((text) => element("pre", {}, text));
  if (picture) {
    pictureAddress = URL.createObjectURL(new Blob([picture], { type: "image/svg+xml" }));
    parts.push(element("img", { src: pictureAddress, alt: solutions.length > 0 ? "A solution" : "The puzzle" }));
  }
  if (picture && texts.length > 0) {
    const summary = element("summary", {}, texts.length > 1 ? "The solutions as text" : "The solution as text");
    parts.push(element("details", { open: texts.length > 1 }, summary, ...texts));
  } else {
    parts.push(...texts);
  }
  if (page) parts.push(sandboxed(page));
  output.classList.remove("stale");
  output.replaceChildren(...parts);
}

/** @param {string} html */
function sandboxed(html) {
  const frame = element("iframe", { title: "The puzzle's page" });
  frame.sandbox.add("allow-scripts", "allow-modals");
  frame.src = "frame.html";
  frame.addEventListener("load", () => frame.contentWindow?.postMessage(html, "*"), { once: true });
  return frame;
}
