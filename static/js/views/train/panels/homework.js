// Checks merges that were worked out by hand.

import { ask } from "../../../engine/ask.js";
import { tokenizerOf } from "../../../engine/requests.js";
import { sendable } from "../../../engine/transfer.js";
import { html, nothing } from "../../../lit.js";
import { drafts } from "../../../parts/controls/examples.js";
import { icon } from "../../../parts/controls/icons.js";
import { textBox } from "../../../parts/controls/text-box.js";
import { number } from "../../../parts/numbers.js";
import { pair, token } from "../../../parts/tokens/chips.js";
import { answered } from "../../../parts/waiting.js";
import { corpusTitle } from "../../../state/catalog.js";
import { set } from "../../../state/store.js";
import { pairBars } from "../pairs.js";

/** @import { MarkedStep, Marking } from "../../../../generated/protocol.js" */

const BOX = /** @type {const} */ ({
  box: "answer",
  rows: 8,
  hint: "One merge on each line, such as\ne s\nes + t\n(l, o) -> lo",
});

/** @param {import("../../../state/fields.js").State} state */
export function homework(state) {
  const request = { tokenizer: tokenizerOf(state), answer: sendable(state.answer) };
  return html`<p class="prose">
      Write the merges that you worked out for the corpus above (${corpusTitle(state)}). Counts are
      optional, and _ or &lt;/w&gt; marks the end of a word.
    </p>
    <div class="workshop halves">
      <div>
        ${textBox("Your merges", state.answer, (answer) => set({ answer }), BOX)}
        ${drafts(state, "answer")}
      </div>
      ${state.answer.trim() ? answered(ask("check", request), marking) : nothing}
    </div>`;
}

/** @param {Marking} marking */
function marking({ right, headline, details, missing, steps, fault }) {
  const more = html`<b>${number(missing)} more ${missing === 1 ? "is" : "are"} asked for.</b>`;
  const counts = fault?.leaders.length
    ? html`<h3>The counts at step ${fault.step}</h3>${pairBars(fault.leaders)}`
    : nothing;
  return html`<div class="stack">
    <p id="marking" role="status" class=${right ? "praise" : "problem"}>
      ${headline} ${missing ? more : nothing}
    </p>
    ${details ? html`<p class="note" id="details">${details}</p>` : nothing}${counts}
    <div class="merges"><ol>${steps.map(rightStep)}</ol></div>
  </div>`;
}

/** @param {MarkedStep} step */
function rightStep(step) {
  const tie = step.tied > 1 ? `one of ${number(step.tied)} tied, ` : "";
  return html`<li>
    <span class="times">${step.step}</span>
    <span class="rule">${pair(step.pair)}<span class="plus">→</span>${token(step.token)}</span>
    <span class="times">${tie}×${number(step.count)}</span>
    ${icon("check")}
  </li>`;
}
