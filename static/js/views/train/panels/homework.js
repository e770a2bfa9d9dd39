// Checks merges that were worked out by hand.

import { ask } from "../../../engine/ask.js";
import { tokenizerOf } from "../../../engine/requests.js";
import { carried } from "../../../engine/transfer.js";
import { html, nothing } from "../../../lit.js";
import { icon } from "../../../parts/controls/icons.js";
import { textBox } from "../../../parts/controls/text-box.js";
import { number } from "../../../parts/numbers.js";
import { pair, token } from "../../../parts/tokens/chips.js";
import { answered } from "../../../parts/waiting.js";
import { corpusTitle } from "../../../state/catalog.js";
import { set } from "../../../state/store.js";
import { standings } from "../pairs.js";

/** @import { Chip, Standing } from "../../../engine/replies.js" */

/**
 * @typedef {object} Marking
 * @property {boolean} right
 * @property {string} sentence
 * @property {number} missing merges, of a set exercise
 * @property {{step: number, pair: Chip[], token: Chip, count: number, tied: number}[]} steps
 * @property {{step: number, leaders: Standing[]} | null} fault
 */

const HINT = "One merge on each line, such as\ne s\nes + t\n(l, o) -> lo";

/** @param {import("../../../state/fields.js").State} state */
export function homework(state) {
  const request = { tokenizer: tokenizerOf(state), answer: carried(state.answer) };
  return html`<p class="prose">
      Write the merges that you worked out for the corpus above (${corpusTitle(state)}). Counts are
      optional, and _ or &lt;/w&gt; marks the end of a word.
    </p>
    <div class="workshop halves">
      <div>${textBox("Your merges", state.answer, (answer) => set({ answer }), { rows: 8, hint: HINT })}</div>
      ${state.answer.trim() ? answered(ask("check", request), marking) : nothing}
    </div>`;
}

/** @param {Marking} marking */
function marking({ right, sentence, missing, steps, fault }) {
  const [verdict, ...details] = right ? sentence.split(/(?<=right\.) /) : [sentence];
  return html`<div class="stack">
    <p id="marking" role="status" class=${right ? "praise" : "problem"}>${verdict}
      ${missing ? html`<b>${number(missing)} more ${missing === 1 ? "is" : "are"} asked for.</b>` : nothing}
    </p>
    ${details.length ? html`<p class="note" id="details">${details.join(" ")}</p>` : nothing}
    ${fault?.leaders.length ? html`<h3>The counts at step ${fault.step}</h3>${standings(fault.leaders)}` : nothing}
    <div class="merges">
      <ol>
        ${steps.map(
          (step) => html`<li>
            <span class="times">${step.step}</span>
            <span class="rule">${pair(step.pair)}<span class="plus">→</span>${token(step.token)}</span>
            <span class="times">${step.tied > 1 ? `one of ${number(step.tied)} tied, ` : ""}×${number(step.count)}</span>
            ${icon("check")}
          </li>`,
        )}
      </ol>
    </div>
  </div>`;
}
