// Inside a real model: the letters that a linear read-out finds in GPT-2's embeddings.

import { ask } from "../../../engine/ask.js";
import { html, nothing, styleMap } from "../../../lit.js";
import { decimal, number, percent } from "../../../parts/numbers.js";
import { row } from "../../../parts/tokens/chips.js";
import { answered } from "../../../parts/waiting.js";
import { countOf, laneFor, letterPlural, sought, wayToFields } from "./common.js";

/** @import { Auc, LetterAucs, LetterScore, Readout } from "../../../../generated/protocol.js" */
/** @import { State } from "../../../state/fields.js" */

/** @param {State} state */
export function readout(state) {
  const reply = ask("letter_readout", sought(state), laneFor("readout", state));
  return [answered(reply, (found) => findings(found, state.letter)), wayToFields(reply)];
}

/** @param {Readout} found @param {string} letter */
function findings(found, letter) {
  const { tokens, unscored, sought: score, aucs } = found;
  const isScored = unscored.length < tokens.length;
  const none = html`<p>Only tokens made of the letters a to z were scored, so there is nothing to
    show for ${row(tokens)}</p>`;
  const noLetter = html`<p>Only the letters a to z were read, so there is no figure for
    “<bdi>${letter}</bdi>”.</p>`;
  return html`<div class="readout" id="readout">
    ${isScored ? alphabet(found) : none}
    ${score && aucs ? comparison(score, aucs, isScored, found.scored_tokens) : noLetter}
  </div>`;
}

/** @param {Readout} found */
function alphabet({ tokens, unscored, alphabet: scores, sought: score }) {
  const top = Math.max(2, ...scores.flatMap(({ count, embedding }) => [count, embedding]));
  /** @param {LetterScore} each */
  const column = ({ letter, count, embedding }) =>
    html`<span class="column ${letter === score?.letter ? "chosen" : ""}"
      style=${styleMap({ "--count": count / top, "--found": embedding / top })}>
      ${count > 0 ? html`<i class="true"></i>` : nothing}<i class="found"></i><b>${letter}</b>
    </span>`;
  const said = scores
    .filter(({ count }) => count > 0)
    .map(({ letter, count, embedding }) => `${letter}: ${decimal(embedding, 1)} of ${count}`);
  const leftOut = html`Left out, as not all a to z: ${row(unscored)}`;
  return html`<figure>
    <figcaption>
      ${row(tokens)}
      <span class="key"><i class="true"></i>really there <i class="found"></i>read out</span>
    </figcaption>
    <div class="columns" role="img" aria-label="Read out: ${said.join(", ")}">
      ${scores.map(column)}
    </div>
    <p class="note" ?hidden=${tokens.length === 1}>
      GPT-2 gets ${tokens.length} tokens here. Each is read alone, and the results are added.
      ${unscored.length > 0 ? leftOut : nothing}
    </p>
  </figure>`;
}

/** @param {LetterScore} score @param {LetterAucs} aucs @param {boolean} isScored @param {number} size */
function comparison({ letter, count, embedding, length }, aucs, isScored, size) {
  const many = letterPlural(letter);
  /** @param {string} question @param {Auc | null} auc */
  const line = (question, auc) =>
    auc
      ? html`<tr><th scope="row">${question}</th>
          <td>${percent(auc.embedding)}</td><td>${percent(auc.length)}</td></tr>`
      : nothing;
  return html`<div>
    <table>
      <thead><tr><td></td><th>Read out</th><th>By length</th></tr></thead>
      <tbody>
        <tr ?hidden=${!isScored}><th scope="row">Of ${countOf(count, letter)}, it finds</th>
          <td>${decimal(embedding, 1)}</td><td>${decimal(length, 1)}</td></tr>
        ${line(`Tells some ${many} from none`, aucs.any)}
        ${line(`Tells several ${many} from one`, aucs.several)}
      </tbody>
    </table>
    <p class="note">
      “By length” knows only how long a token is. Each percentage (an AUC, over ${number(size)}
      tokens) is how often it picks the right one of two. A coin gets 50%.
    </p>
  </div>`;
}
