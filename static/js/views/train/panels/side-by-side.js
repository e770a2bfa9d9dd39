// BPE, WordPiece and Unigram on one corpus, at one vocabulary size, on one text.

import { ask } from "../../../engine/ask.js";
import { tokenizerOf } from "../../../engine/requests.js";
import { carried } from "../../../engine/transfer.js";
import { html, nothing } from "../../../lit.js";
import { numberField } from "../../../parts/controls/controls.js";
import { number } from "../../../parts/numbers.js";
import { answered } from "../../../parts/waiting.js";
import { ALGORITHMS, corpusTitle, textOf } from "../../../state/catalog.js";
import { set } from "../../../state/store.js";
import { aligned } from "../../compare/split.js";

/** @import { State } from "../../../state/fields.js" */
/** @typedef {{tokenizers: object[], size: number, least: number, sizes: number[]}} Three */

const NAMES = Object.values(ALGORITHMS);

/** @param {State} state */
export function three(state) {
  /** @type {import("../../../engine/ask.js").Reply<Three>} */
  const reply = ask("side_by_side", { tokenizer: tokenizerOf(state, "trained"), size: state.size });
  // The field outlasts the reply, so that a size which is refused can be put right.
  const size = reply.result?.size ?? state.size;
  return [
    size === null ? nothing : sizeField(state, size, reply.result?.least),
    answered(reply, (found) => splits(state, found)),
  ];
}

/** @param {State} state @param {number} size @param {number} [least] */
const sizeField = (state, size, least) =>
  html`<div class="fields">
    ${numberField("Size of each vocabulary", size, (value) => set({ size: value }), { min: least })}
    <span class="muted">All three start from the characters of one corpus: ${corpusTitle(state)}.</span>
  </div>`;

/** @param {State} state @param {Three} found */
function splits(state, { tokenizers, size, sizes }) {
  const request = {
    tokenizers: tokenizers.map((tokenizer) => ({ tokenizer })),
    text: carried(textOf(state)),
  };
  const short = NAMES.flatMap((name, at) =>
    sizes[at] < size ? [`${name} at ${number(sizes[at])}`] : [],
  );
  return html`${short.length ? html`<p class="note">The corpus has no more to teach, so training ends sooner: ${short.join(", ")}.</p>` : nothing}
    ${answered(ask("split", request), (found) => aligned(found, NAMES))}`;
}
