// A seeded exercise with no ties, to print, with its answer key on a page of its own.

import { ask } from "../../../engine/ask.js";
import { html, nothing, render } from "../../../lit.js";
import { numberField, select } from "../../../parts/controls/controls.js";
import { row } from "../../../parts/tokens/chips.js";
import { answered } from "../../../parts/waiting.js";
import { chooseCorpus } from "../../../state/actions.js";
import { catalog } from "../../../state/catalog.js";
import { current, set } from "../../../state/store.js";
import { standings } from "../pairs.js";

/** @import { Chip, Standing } from "../../../engine/replies.js" */
/** @import { State } from "../../../state/fields.js" */

/**
 * @typedef {object} Exercise
 * @property {number} seed
 * @property {number} merges
 * @property {string} sentence
 * @property {{word: string, count: number}[]} words
 * @property {{step: number, sentence: string, leaders: Standing[], corpus: {chips: Chip[], count: number}[]}[]} key
 * @property {{text: string, convention: string, limit: number}} recipe
 */

const MOST_MERGES = 12;

let loaded = ""; // the last exercise that was made the corpus

/** @param {State} state */
export function exercise(state) {
  const { seed, steps: merges, marker } = state;
  const ends = {
    sennrich: "a symbol of its own",
    "subword-nmt": "joined to the last letter",
    gpt2: "none",
  };
  const convention = Object.hasOwn(catalog.conventions, marker) ? marker : "sennrich";
  return html`<div class="fields">
      ${numberField("Seed", seed, (value) => set({ seed: value }), { when: "input" })}
      ${numberField("Merges to find", merges, (steps) => set({ steps }), { min: 1, max: MOST_MERGES, when: "input" })}
      ${select("Word end", ends, convention, (chosen) => set({ marker: chosen }))}
    </div>
    ${answered(
      ask("exercise", { seed, merges, convention }),
      (/** @type {Exercise} */ made) => html`${question(made)}
        <div class="buttons">
          <button class="strong" @click=${() => printOnly(question(made, true))}>Print the exercise</button>
          <button class="quiet" @click=${() => printOnly(key(made))}>Print the answer key</button>
          <button class="quiet" @click=${() => load(made)}>Use it as the corpus</button>
        </div>
        <details><summary>Show the answer key</summary>${key(made)}</details>`,
    )}`;
}

/** @param {Exercise} made @param {boolean} blanks */
const question = ({ seed, merges, sentence, words }, blanks = false) =>
  html`<div class="stack" id="exercise">
    <h3>Byte-pair encoding by hand, exercise ${seed}</h3>
    <p class="prose">${sentence}</p>
    <table class="narrow">
      <tr><th>Word</th><th class="figure">Count</th></tr>
      ${words.map(({ word, count }) => html`<tr><td><code>${word}</code></td><td class="figure">${count}</td></tr>`)}
    </table>
    ${
      blanks
        ? html`<table class="blanks">
            <tr><th>Merge</th><th>Pair</th><th>Count</th></tr>
            ${Array.from({ length: merges }, (_, at) => html`<tr><td>${at + 1}</td><td></td><td></td></tr>`)}
          </table>`
        : nothing
    }
  </div>`;

/** @param {Exercise} made */
const key = ({ seed, key: steps }) =>
  html`<div class="stack key">
    <h3>Answer key, exercise ${seed}</h3>
    ${steps.map(
      ({ step, sentence, leaders, corpus }) => html`<div class="key-step">
        <p><b>${step}.</b> ${sentence}</p>
        ${standings(leaders.slice(0, 4))}
        <ul>${corpus.map(({ chips, count }) => html`<li>${row(chips)}<span class="times">×${count}</span></li>`)}</ul>
      </div>`,
    )}
  </div>`;

/** @param {Exercise} made */
function load({ words, recipe: { text, convention, limit } }) {
  const recipe = { corpus_text: text, counts: true, convention, limit, algorithm: "bpe" };
  const own = current().corpus_text;
  if (own.trim() && own !== loaded && !confirm("Replace your own corpus with this exercise?"))
    return;
  loaded = text;
  // The user's own text can be had back under "yours".
  const example = { text: words.map(({ word }) => word).join(" ") };
  chooseCorpus("own", { ...recipe, ...example, panel: "homework", answer: "", predict: true });
}

/** @param {unknown} content */
function printOnly(content) {
  document.getElementById("printed")?.remove();
  const sheet = Object.assign(document.createElement("div"), { id: "printed" });
  render(content, sheet);
  document.body.append(sheet);
  addEventListener("afterprint", () => sheet.remove(), { once: true });
  print();
}
