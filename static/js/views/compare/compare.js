// The Compare view: an engineer's questions, one at a time.

import { html } from "../../lit.js";
import { fieldOf, optionList } from "../../parts/controls/controls.js";
import { onStep } from "../../parts/controls/keys.js";
import { current, set } from "../../state/store.js";
import { audit } from "./audit.js";
import { diverge } from "./diverge.js";
import { fit } from "./fit.js";
import { languages } from "./languages.js";
import { size } from "./size.js";
import { split } from "./split.js";
import { stop } from "./stop.js";
import { swap } from "./swap.js";

/** @import { State } from "../../state/fields.js" */

/** @type {Record<string, [title: string, draw: (state: State) => unknown]>} */
const QUESTIONS = {
  split: ["How do they split this?", split],
  diverge: ["Why do these two differ?", diverge],
  languages: ["Who pays more?", languages],
  audit: ["Is it fit for my data?", audit],
  size: ["How large a vocabulary?", size],
  swap: ["Can I swap it?", swap],
  fit: ["Will it fit?", fit],
  stop: ["Will it stop?", stop],
};

/** @param {State} state */
export function compare(state) {
  const titles = Object.entries(QUESTIONS).map(
    ([name, [title]]) => /** @type {[string, string]} */ ([name, title]),
  );
  onStep((direction) => {
    const next = titles[titles.findIndex(([name]) => name === state.question) + direction];
    if (next) open(next[0]);
    return true;
  });
  return html`<div class="questions">
    <nav class="contents backstage" aria-label="Questions">
      ${titles.map(
        ([name, title]) =>
          html`<button aria-current=${name === state.question} @click=${() => open(name)}>${title}</button>`,
      )}
      <select aria-label="Question" @change=${(/** @type {Event} */ event) => open(fieldOf(event).value)}>
        ${optionList(titles, state.question)}
      </select>
    </nav>
    ${question(state)}
  </div>`;
}

/** @param {State} state */
export function question(state) {
  const [title, draw] = QUESTIONS[state.question];
  return html`<section class="stack" aria-labelledby="question">
    <h2 id="question">${title}</h2>${draw(state)}
  </section>`;
}

/** Each question opens on its example, unless the user has typed a text.
 * @param {string} name */
function open(name) {
  const { sample, ownSample } = current();
  set({
    question: name,
    sample: sample === ownSample ? sample : null,
    as_ids: false,
    budget: null,
    size: null,
    category: 0,
  });
}
