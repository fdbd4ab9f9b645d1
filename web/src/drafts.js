// Work that is kept in the browser. Each draft has a key of its own, so that tabs do not overwrite each other,
// and opening something else never overwrites what was typed.

const PREFIX = "gordian-draft-";
const THIS_TAB = "gordian-tab";
const MOST_DRAFTS = 30;

/** @typedef {{ key: string, text: string, time: number }} Draft */

/**
 * @param {string} text
 * @returns {Draft}
 */
export function newDraft(text) {
  return { key: PREFIX + crypto.getRandomValues(new Uint32Array(2)).join("-"), text, time: Date.now() };
}

/**
 * @param {string | null} stored
 * @returns {Draft | null}
 */
function parsed(stored) {
  try {
    const { key, text, time } = JSON.parse(stored ?? "");
    return typeof key === "string" && typeof text === "string" && typeof time === "number" ? { key, text, time } : null;
  } catch {
    return null;
  }
}

/** The newest first. A browser may refuse all storage, and then there are none. */
export function keptDrafts() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.flatMap((key) => parsed(localStorage.getItem(key)) ?? []).sort((one, other) => other.time - one.time);
  } catch {
    return [];
  }
}

/** What this tab showed before a reload, or else a copy of the latest work. */
export function lastDraft() {
  try {
    const own = parsed(sessionStorage.getItem(THIS_TAB));
    if (own) return own;
  } catch {
    return null;
  }
  const [latest] = keptDrafts();
  return latest ? newDraft(latest.text) : null;
}

/**
 * @param {Draft} draft
 * @param {boolean} isWork Whether it should outlast the tab. A starter as it came need not.
 * @returns {boolean} Whether the browser took it.
 */
export function keep(draft, isWork) {
  try {
    const stored = JSON.stringify(draft);
    sessionStorage.setItem(THIS_TAB, stored);
    if (!isWork) return true;
    const isNew = localStorage.getItem(draft.key) === null;
    localStorage.setItem(draft.key, stored);
    for (const old of isNew ? keptDrafts().slice(MOST_DRAFTS) : []) localStorage.removeItem(old.key);
    return true;
  } catch {
    return false;
  }
}

/** @param {Draft} draft */
export function draftName({ text, time }) {
  const written = (/** @type {string} */ key) => text.match(new RegExp(`^${key} *= *["']([^"'\\n]{1,40})`, "m"))?.[1];
  const when = new Date(time).toLocaleString(undefined, { dateStyle: "short", timeStyle: "short" });
  return `${written("title") ?? written("kind") ?? "puzzle"}, ${when}`;
}
