// Ids to text.

import { carried } from "../../engine/crossing.js";
import { ask, askOnce } from "../../engine/query.js";
import { html, nothing } from "../../lit.js";
import { marked, row, tokenWithId } from "../../parts/chips.js";
import { copyButton } from "../../parts/controls.js";
import { textBox } from "../../parts/text-box.js";
import { answered } from "../../parts/waiting.js";
import { counted, number } from "../../parts/words.js";
import { subjectOf } from "../../requests.js";
import { set } from "../../store.js";

/** @import { Chip, Part, Tokens } from "../../engine/replies.js" */
/** @typedef {{total: number, left_out: number, problems: string[], chips: Chip[], parts: Part[]}} Decoded */

/** Until the user gives ids, it shows those of their text.
 * @param {import("../../state.js").State} state @param {Tokens} [tokens] */
export function decode(state, tokens) {
  const example = tokens?.chips.map(({ id }) => id) ?? [];
  const partial = state.ids === null && example.length < (tokens?.total ?? 0);
  const ids = state.ids ?? example.join(", ");
  const request = { ...subjectOf(state), ids: carried(ids) };
  const copy = async () => (await askOnce("decode", { ...request, whole: true })).text;
  const hint = "Paste ids: 13225 11 2375, or [13225, 11, 2375], or tensor([[…]])";
  return html`${textBox("Ids", ids, (typed) => set({ ids: typed }), { hint })}
    ${partial ? html`<p class="note">These are only the ids that are in view above.</p>` : nothing}
    ${answered(
      ask("decode", request),
      (/** @type {Decoded} */ { total, left_out, problems, chips, parts }) => {
        const known = total - left_out;
        return html`${problems.map((problem) => html`<p class="problem">${problem}</p>`)}
        <div class="spread">
          <h3>${counted(known, "id")} decoded${left_out ? `, ${number(left_out)} left out` : ""}</h3>
          ${known ? copyButton("Copy what they spell", copy) : nothing}
        </div>
        <p class="decoded" id="decoded">${marked(parts)}</p>
        <p>${row(chips, tokenWithId)}${chips.length < known ? " …" : ""}</p>`;
      },
    )}`;
}
