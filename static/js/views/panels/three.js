// BPE, WordPiece and Unigram on one corpus, at one vocabulary size, on one text.

import { ALGORITHMS, corpusTitle, textOf } from "../../catalog.js";
import { carried } from "../../engine/crossing.js";
import { ask } from "../../engine/query.js";
import { html, nothing } from "../../lit.js";
import { numberField } from "../../parts/controls.js";
import { answered } from "../../parts/waiting.js";
import { number } from "../../parts/words.js";
import { tokenizerOf } from "../../requests.js";
import { set } from "../../store.js";
import { aligned } from "../compare/split.js";

/** @typedef {{tokenizers: object[], size: number, least: number, sizes: number[]}} Three */

const NAMES = Object.values(ALGORITHMS);

/** @param {import("../../state.js").State} state */
export function three(state) {
  const reply = ask("side_by_side", { tokenizer: tokenizerOf(state, "trained"), size: state.size });
  return answered(reply, (/** @type {Three} */ { tokenizers, size, least, sizes }) => {
    const request = {
      tokenizers: tokenizers.map((tokenizer) => ({ tokenizer })),
      text: carried(textOf(state)),
    };
    const short = NAMES.flatMap((name, at) =>
      sizes[at] < size ? [`${name} at ${number(sizes[at])}`] : [],
    );
    return html`<div class="fields">
        ${numberField("Size of each vocabulary", size, (value) => set({ size: value }), { min: least })}
        <span class="muted">All three start from the characters of one corpus: ${corpusTitle(state)}.</span>
      </div>
      ${short.length ? html`<p class="note">The corpus has no more to teach, so training ends sooner: ${short.join(", ")}.</p>` : nothing}
      ${answered(ask("split", request), (found) => aligned(found, NAMES))}`;
  });
}
