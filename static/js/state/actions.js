// Changes of state that several views make, or that touch several keys.

import { TRAINING } from "../engine/requests.js";
import { catalog, EXAMPLES } from "./catalog.js";
import { LINKED, pick } from "./fields.js";
import { current, set } from "./store.js";

/** @import { State } from "./fields.js" */

const UNSELECTED = { token: null, token_at: null, dice: null, first: 0 };
const NEW_RUN = { ...UNSELECTED, tokenizer: "trained", take: "", playing: false, revealed: null };

/** @param {string | null} text */
export function showText(text) {
  set({ text, ...UNSELECTED });
}

/** @param {string} text */
export function typeText(text) {
  const own = current().view !== "learn"; // what is typed in a lesson stays there
  set({ text, ...(own && { ownText: text }), token: null, token_at: null });
}

/** @param {string} tokenizer */
export function chooseTokenizer(tokenizer) {
  set({ tokenizer, merges: null, playing: false, script: "", ...UNSELECTED });
}

/** An example gives way to one that suits the corpus; the user's own text stays.
 * @param {string} corpus @param {Partial<State>} more */
export function chooseCorpus(corpus, more = {}) {
  const { text, algorithm, view } = current();
  const examples = [
    ...Object.values(EXAMPLES),
    ...Object.values(catalog.corpora).map((preset) => preset.text),
  ];
  set({
    ...pick(LINKED, TRAINING),
    ...NEW_RUN,
    algorithm,
    corpus,
    merges: view === "train" ? 0 : null,
    text: examples.includes(text ?? "") ? null : text,
    ...more,
  });
}

/** @param {Partial<State>} changes to the corpus or the settings */
export function retrain(changes) {
  set({ ...NEW_RUN, ...changes });
}

/** @param {number} position @param {number} total */
export function moveTo(position, total) {
  set({ merges: position >= total ? null : Math.max(position, 0), revealed: null });
}

/** @param {unknown} problem an error, or a sentence */
export function tell(problem) {
  set({ message: problem instanceof Error ? problem.message : String(problem) });
}
