// The Compare view: an engineer's questions, one at a time.

import { html } from "../../lit.js";
import { onValue, optionList } from "../../parts/controls/controls.js";
import { onStep } from "../../parts/controls/keys.js";
import { endPreview } from "../../state/drafts.js";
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
/** @typedef {State["question"]} Question */

/** @type {Record<Question, {title: string, draw: (state: State) => unknown}>} */
const QUESTIONS = {
  split: { title: "How do they split this?", draw: split },
  diverge: { title: "Why do these two differ?", draw: diverge },
  languages: { title: "Who pays more?", draw: languages },
  audit: { title: "Is it fit for my data?", draw: audit },
  size: { title: "How large a vocabulary?", draw: size },
  swap: { title: "Can I swap it?", draw: swap },
  fit: { title: "Will it fit?", draw: fit },
  stop: { title: "Will it stop?", draw: stop },
};
const ORDER = /** @type {Question[]} */ (Object.keys(QUESTIONS));

/** @param {State} state */
export function compare(state) {
  onStep((direction) => {
    const next = ORDER[ORDER.indexOf(state.question) + direction];
    if (next) open(next);
    return true;
  });
  const buttons = ORDER.map(
    (name) => html`<button aria-current=${name === state.question}
      @click=${() => open(name)}>${QUESTIONS[name].title}</button>`,
  );
  const titles = Object.fromEntries(ORDER.map((name) => [name, QUESTIONS[name].title]));
  const choose = onValue((name) => open(/** @type {Question} */ (name)));
  return html`<div class="questions">
    <nav class="contents backstage" aria-label="Questions">
      ${buttons}
      <select aria-label="Question" @change=${choose}>${optionList(titles, state.question)}</select>
    </nav>
    ${question(state)}
  </div>`;
}

/** @param {State} state */
export function question(state) {
  const { title, draw } = QUESTIONS[state.question];
  return html`<section class="stack" aria-labelledby="question">
    <h2 id="question">${title}</h2>${draw(state)}
  </section>`;
}

/** An example belongs to its question. The user's text, or a link's, goes along.
 * @param {Question} name */
function open(name) {
  const { previews, sample } = current();
  if (previews.sample?.from === "example" && sample !== null) set(endPreview(current(), "sample"));
  set({ question: name });
}
