// Decides what a visit starts from, and what of it is worth keeping: a link overrides what is
// stored, and neither a link nor a lesson replaces the user's own work until they change it.

import { followAddress } from "./address.js";
import { LINK_KEYS, LINKED, PRIVATE, pick } from "./fields.js";
import { openLibrary } from "./library.js";
import { defaultsFor } from "./link.js";
import { BLANK, forgetWork, KEPT, keepWork, recallWork } from "./storage.js";
import { current, set, subscribe } from "./store.js";

/** @import { Linked, State } from "./fields.js" */

let work = BLANK;
/** @type {Linked | undefined} the user's state, while a lesson borrows the widgets */
let aside;
/** @type {Map<string, Linked>} each lesson as it was left, to go back to */
const lessonsLeft = new Map();
let borrowed = true; // the next change of state is not the user's own

export async function startSession() {
  work = await recallWork();
  const library = openLibrary();
  subscribe(keepChanges);
  await followAddress(arrive);
  if (`${current().tokenizer}${current().among}`.includes("file:")) await library;
}

/** @param {string} lesson or "" for the list of them @param {boolean} resume where it was left */
export function openLesson(lesson, resume = false) {
  const now = pick(current(), LINK_KEYS);
  aside ??= now;
  if (now.view === "learn") lessonsLeft.set(now.lesson, now);
  const place = { view: "learn", lesson, ...pick(current(), ["present", "embed"]) };
  const start = (resume && lessonsLeft.get(lesson)) || defaultsFor(place);
  set({ ...start, ...place, playing: false, revealed: null, first: 0 });
  scrollTo(0, 0);
}

/** @param {string} view @param {Partial<Linked>} shown there, without being kept */
export function openView(view, shown = {}) {
  if (view === "learn") return openLesson("");
  borrowed = true;
  const { present } = current();
  set({ ...aside, view, present, panel: "", playing: false, message: "", ...shown });
  aside = undefined;
  scrollTo(0, 0);
}

export async function clearWork() {
  borrowed = true;
  work = BLANK;
  const unselected = { merges: null, take: "", token: null, first: 0 };
  const cleared = { ...pick(LINKED, PRIVATE), ...BLANK, ...unselected, audited: [] };
  aside &&= pick({ ...aside, ...cleared }, LINK_KEYS);
  set(cleared);
  // A lesson's prose speaks of the text and the tokenizer that it starts with.
  if (current().view === "learn") openLesson(current().lesson);
  lessonsLeft.clear();
  await forgetWork();
}

/**
 * @param {Partial<Linked>} values of a link
 * @param {boolean} again on Back or Forward, which leave in place what has been typed
 * @returns {Partial<State>}
 */
function arrive(values, again) {
  borrowed = true;
  const { tokenizer, ...texts } = work;
  const typed = pick(again ? (aside ?? current()) : LINKED, PRIVATE);
  const { present } = current(); // a lecturer follows one link after another
  const own = { ...LINKED, ...typed, ...texts, present };
  if (values.view === "learn") {
    aside ??= pick({ ...current(), ...typed, ...texts, lesson: "" }, LINK_KEYS);
    return { ...own, ...defaultsFor(values), present, ...values };
  }
  aside = undefined;
  if (!location.hash) return { ...own, tokenizer };
  const corpus = values.corpus_text === undefined ? {} : { corpus: "own", counts: false };
  return { ...own, ...corpus, ...values };
}

/** @param {State} state @param {State} before */
function keepChanges(state, before) {
  const changed = KEPT.filter((key) => state[key] !== before[key]);
  if (changed.length > 0 && !borrowed && state.view !== "learn" && !state.embed) {
    // An edited corpus is of no use without the way to read it.
    const corpus = changed.includes("corpus_text") ? pick(state, ["corpus", "counts"]) : {};
    const changes = { ...pick(state, changed), ...corpus };
    work = { ...work, ...changes };
    keepWork(changes);
  }
  borrowed = false;
}
