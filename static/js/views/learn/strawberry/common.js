// What the story's screens share: the user's word and letter, and ways to ask and speak of them.

import { ask } from "../../../engine/ask.js";
import { html, nothing } from "../../../lit.js";
import { icon } from "../../../parts/controls/icons.js";
import { counted } from "../../../parts/numbers.js";
import { colourOf } from "../../../parts/tokens/chips.js";
import { set } from "../../../state/store.js";
import { GPT4O } from "../figures.js";

/** @import { Chip, TokenizerChoice } from "../../../../generated/protocol.js" */
/** @import { Reply } from "../../../engine/ask.js" */
/** @import { State } from "../../../state/fields.js" */

/** @param {State} state */
export const sought = ({ word, letter }) => ({
  word: word.toWellFormed(),
  letter: letter.toWellFormed(),
});

/** @param {State} state @param {TokenizerChoice} choice @param {string} [lane] */
export const askWord = (state, choice = GPT4O, lane) =>
  ask("letters", { ...choice, ...sought(state) }, lane);

/** A lane of its own for each word and letter, so that no answer stands under another's name.
 * @param {string} screen @param {State} state */
export const laneFor = (screen, { word, letter }) => JSON.stringify([screen, word, letter]);

/** @param {string} letter */
export const letterPlural = (letter) => `${letter.trim()}’s`;

/** As in "3 r’s". @param {number} count @param {string} letter */
export const countOf = (count, letter) => counted(count, letter.trim(), letterPlural(letter));

/** A token as a model gets it. @param {Chip} chip */
export const idChip = ({ id }) =>
  html`<span class="chip ${colourOf(id)}"><span class="face">${id}</span></span>`;

/** Only the first screen has the fields in which a refusal can be put right.
 * @param {Reply<unknown>} reply */
export function wayToFields(reply) {
  if (!reply.refused) return nothing;
  return html`<p><button class="quiet" @click=${() => set({ stage: "count" })}>
    Change the word or the letter
  </button></p>`;
}

/** A clicker asks for the answer without choosing one. */
export const NO_GUESS = -1;

/**
 * A button for each count. Once there is a guess, the right one is ticked.
 * @param {{highest: number, right: number, guess?: number}} question
 * @param {(guess: number) => void} choose
 */
export function countButtons({ highest, right, guess }, choose) {
  const tick = html`${icon("check")}<span class="unseen">The answer:</span>`;
  const buttons = Array.from({ length: highest + 1 }, (_, count) => {
    const isTicked = guess !== undefined && count === right;
    return html`<button class=${isTicked ? "right" : ""} aria-pressed=${count === guess}
      @click=${() => choose(count)}>${isTicked ? tick : nothing}${count}</button>`;
  });
  return html`<div class="guesses of-counts ${guess === undefined ? "open" : ""}" role="group"
    aria-label="Your count">${buttons}</div>`;
}
