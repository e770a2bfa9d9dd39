// Turns the state into the descriptions that Python takes.

import { textOf } from "../state/catalog.js";
import { LINKED, pick } from "../state/fields.js";
import { carried } from "./transfer.js";

/** @import { State } from "../state/fields.js" */

export const SETTINGS = /** @type {const} */ (["alphabet", "split", "word_end", "ties"]);
export const TRAINING = /** @type {const} */ ([
  ...SETTINGS,
  "algorithm",
  "convention",
  "limit",
  "vocab_size",
  "min_count",
  "lowercase",
  "normalize",
]);

/** @param {State} state */
function recipeOf(state) {
  const changed = TRAINING.filter((key) => state[key] !== LINKED[key]);
  const special = state.special.split(/\s+/).filter(Boolean);
  return {
    corpus: state.corpus,
    ...(state.corpus === "own" && { text: carried(state.corpus_text), counts: state.counts }),
    ...pick(state, changed),
    special: special.length > 0 && special,
    take: state.take ? state.take.split(".").map((taken) => taken.split("-").map(Number)) : null,
  };
}

/** @param {State} state @param {string} name */
export function tokenizerOf(state, name = state.tokenizer) {
  if (name === "trained") return { train: recipeOf(state) };
  return state.added.find((added) => added.name === name)?.description ?? { name };
}

/** The tokenizer as the slider leaves it. @param {State} state */
export function subjectOf(state) {
  return { tokenizer: tokenizerOf(state), merges: state.merges };
}

/** @param {State} state */
export function readingOf(state, text = textOf(state)) {
  const { parse_special, add_special } = state;
  return { ...subjectOf(state), text: carried(text), parse_special, add_special };
}
