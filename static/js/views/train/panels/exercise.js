// A seeded exercise with no ties, to print, with its answer key on a page of its own.

import { ask } from "../../../engine/ask.js";
import { html, nothing } from "../../../lit.js";
import { numberField, select } from "../../../parts/controls/controls.js";
import { printOnly } from "../../../parts/export/print.js";
import { row } from "../../../parts/tokens/chips.js";
import { answered } from "../../../parts/waiting.js";
import { showCorpus, showExample } from "../../../state/actions.js";
import { catalog } from "../../../state/catalog.js";
import { holdsWork } from "../../../state/drafts.js";
import { current, set } from "../../../state/store.js";
import { pairBars } from "../pairs.js";

/** @import { Exercise, KeyStep } from "../../../../generated/protocol.js" */
/** @import { State } from "../../../state/fields.js" */

const WORD_ENDS = {
  sennrich: "a symbol of its own",
  "subword-nmt": "joined to the last letter",
  gpt2: "none",
};

/** @param {State} state */
export function exercise(state) {
  const { seed, steps: merges, marker } = state;
  const convention = Object.hasOwn(catalog.conventions, marker) ? marker : "sennrich";
  const limits = /** @type {const} */ ({
    min: 1,
    max: catalog.limits.exercise_merges,
    when: "input",
  });
  return html`<div class="fields">
      ${numberField("Seed", seed, (value) => set({ seed: value }), { when: "input" })}
      ${numberField("Merges to find", merges, (steps) => set({ steps }), limits)}
      ${select("Word end", WORD_ENDS, convention, (chosen) => set({ marker: chosen }))}
    </div>
    ${answered(ask("exercise", { seed, merges, convention }), sheets)}`;
}

/** @param {Exercise} made */
function sheets(made) {
  const printSheet = () => printOnly(question(made, blanks(made.merges)));
  return html`${question(made)}
    <div class="buttons">
      <button class="strong" @click=${printSheet}>Print the exercise</button>
      <button class="quiet" @click=${() => printOnly(key(made))}>Print the answer key</button>
      <button class="quiet" @click=${() => useAsCorpus(made)}>Use it as the corpus</button>
    </div>
    <details><summary>Show the answer key</summary>${key(made)}</details>`;
}

/** @param {Exercise} made @param {unknown} below */
function question({ seed, sentence, words }, below = nothing) {
  const rows = words.map(
    ({ word, count }) =>
      html`<tr><td><code>${word}</code></td><td class="figure">${count}</td></tr>`,
  );
  return html`<div class="stack" id="exercise">
    <h3>Byte-pair encoding by hand, exercise ${seed}</h3>
    <p class="prose">${sentence}</p>
    <table class="narrow"><tr><th>Word</th><th class="figure">Count</th></tr>${rows}</table>
    ${below}
  </div>`;
}

/** @param {number} length */
function blanks(length) {
  const rows = Array.from(
    { length },
    (_, at) => html`<tr><td>${at + 1}</td><td></td><td></td></tr>`,
  );
  return html`<table class="blanks">
    <tr><th>Merge</th><th>Pair</th><th>Count</th></tr>${rows}
  </table>`;
}

/** @param {Exercise} made */
const key = (made) =>
  html`<div class="stack key">
    <h3>Answer key, exercise ${made.seed}</h3>${made.key.map(keyStep)}
  </div>`;

/** @param {KeyStep} step */
function keyStep({ step, sentence, leaders, corpus }) {
  const words = corpus.map(
    ({ chips, count }) => html`<li>${row(chips)}<span class="times">×${count}</span></li>`,
  );
  return html`<div class="key-step">
    <p><b>${step}.</b> ${sentence}</p>${pairBars(leaders.slice(0, 4))}<ul>${words}</ul>
  </div>`;
}

/** The user's own corpus and text become drafts, and their answer stays. @param {Exercise} made */
function useAsCorpus({ words, table, recipe: { convention, limit } }) {
  if (holdsWork(current(), "corpus") && !confirm("Replace your own corpus with this exercise?")) {
    return;
  }
  showCorpus({ corpus_text: table, counts: true, ownSettings: { convention, limit } });
  showExample("text", { text: words.map(({ word }) => word).join(" ") });
  set({ panel: "homework", predict: true });
}
