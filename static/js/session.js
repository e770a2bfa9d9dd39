// Decides what a visit starts from, and what of it is worth keeping: a link overrides what is
// stored, and neither a link nor a lesson replaces the user's own work until they change it.

import { followAddress } from "./address.js";
import { defaultsFor } from "./link.js";
import { LINK_KEYS, LINKED, PRIVATE, pick } from "./state.js";
import { current, set, subscribe } from "./store.js";
import { openLibrary } from "./stored/library.js";
import { BLANK, forgetWork, KEPT, keepWork, recallWork } from "./stored/work.js";

/** @import { Linked, State } from "./state.js" */

/** @type {Linked | undefined} the user's state, while a lesson borrows the widgets */
let aside;
let borrowed = true; // the next change of state is not the user's own

export async function startSession() {
  const work = await recallWork();
  const library = openLibrary();
  let first = true;
  subscribe(keepChanges);
  await followAddress((values) => {
    const { tokenizer, ...texts } = work;
    const start = first ? { ...texts, ...(location.hash ? {} : { tokenizer }) } : {};
    const linked = arrive(values, { ...current(), ...start });
    first = false;
    return { ...start, ...linked };
  });
  if (`${current().tokenizer}${current().among}`.includes("file:")) await library;
}

/** @param {string} lesson or "" for the list of them */
export function openLesson(lesson) {
  aside ??= pick(current(), LINK_KEYS);
  const { present } = current();
  const place = { view: "learn", lesson };
  set({ ...defaultsFor(place), ...place, present, playing: false, revealed: null, first: 0 });
  scrollTo(0, 0);
}

/** @param {string} view */
export function openView(view) {
  if (view === "learn") return openLesson("");
  borrowed = aside !== undefined;
  set({ ...aside, view, present: current().present, panel: "", playing: false, message: "" });
  aside = undefined;
  scrollTo(0, 0);
}

/** Takes a lesson's state along into another view. @param {Partial<Linked>} changes */
export function leaveLessonWith(changes) {
  aside = undefined;
  set({ lesson: "", ...changes });
  scrollTo(0, 0);
}

export async function clearWork() {
  borrowed = true;
  aside = undefined;
  set({ ...BLANK, ...pick(LINKED, PRIVATE), merges: null, take: "", token: null, first: 0 });
  await forgetWork();
}

/** @param {Partial<Linked>} values of a link @param {State} state @returns {Partial<State>} */
function arrive(values, state) {
  borrowed = true;
  if (values.view === "learn") {
    aside ??= pick({ ...state, view: "tokenize", lesson: "" }, LINK_KEYS);
    return { ...defaultsFor(values), ...values };
  }
  const own = aside ? pick(aside, PRIVATE) : {};
  aside = undefined;
  if (values.corpus_text === undefined) return { ...own, ...values };
  return { ...own, corpus: "own", counts: false, ...values };
}

/** @param {State} state @param {State} before */
function keepChanges(state, before) {
  const changed = KEPT.filter((key) => state[key] !== before[key]);
  if (changed.length > 0 && !borrowed && state.view !== "learn" && !state.embed) {
    // An edited corpus is of no use without the way to read it.
    const corpus = changed.includes("corpus_text") ? pick(state, ["corpus", "counts"]) : {};
    keepWork({ ...pick(state, changed), ...corpus });
  }
  borrowed = false;
}
