// Will it fit? A text cut to a number of tokens, beside the usual cut by characters.

import { ask, askOnce } from "../../engine/ask.js";
import { carried } from "../../engine/transfer.js";
import { html, nothing } from "../../lit.js";
import { checkbox, copyButton, numberField, textField } from "../../parts/controls/controls.js";
import { counted, number } from "../../parts/numbers.js";
import { marked, row } from "../../parts/tokens/chips.js";
import { answered } from "../../parts/waiting.js";
import { catalog } from "../../state/catalog.js";
import { set } from "../../state/store.js";
import { chooser, namesFor, ONE, sampleBox, sentence, sideOf } from "./inputs.js";

/** @import { Chip, Part } from "../../engine/replies.js" */
/** @import { State } from "../../state/fields.js" */

/**
 * @typedef {{chips: Chip[], dropped: {characters: number, parts: Part[]}, breaks_character?: boolean} &
 *   Record<"characters" | "count" | "over" | "first", number>} Cut
 * @typedef {{sentence: string, by_tokens: Cut, by_characters: Cut, slice_breaks_character: boolean,
 *   cost: {whole_text: string, kept_text: string} | null}} Fit
 */

/** @param {State} state */
export function fit(state) {
  const example = catalog.examples.fit;
  const names = namesFor(state, example, ONE);
  const [limit, price] = [state.budget ?? example.limit, state.price ?? example.price];
  const text = carried(state.sample ?? example.text);
  const request = {
    ...sideOf(state, names[0]),
    text,
    limit,
    price,
    add_special: state.add_special,
  };
  const copy = async () => (await askOnce("fit", { ...request, whole: true })).kept;
  return html`<div class="fields">
      ${chooser(state, names, ONE)}
      ${numberField("Token limit", limit, (budget) => set({ budget }), { when: "input" })}
      ${textField("Price per million", price, (typed) => set({ price: typed }), { look: "short" })}
      ${checkbox("Count markers", state.add_special, (add_special) => set({ add_special }))}
    </div>
    ${sampleBox(state, example.text)}
    ${answered(
      ask("fit", request),
      (/** @type {Fit} */ found) => html`${sentence(found.sentence)}
        ${cut("Cut by tokens", found.by_tokens, found.cost ? `, costing ${found.cost.kept_text}` : "")}
        <p>${copyButton("Copy what fits", copy)}</p>
        ${found.slice_breaks_character ? html`<p class="note">Keeping just the first ${counted(limit, "id")} would break a character, so the cut comes sooner.</p>` : nothing}
        ${cut("Cut by characters, at the usual guess of four a token", found.by_characters, "")}`,
    )}`;
}

/** @param {string} title @param {Cut} made @param {string} cost */
function cut(title, { characters, count, over, first, chips, dropped, breaks_character }, cost) {
  const shown = chips.map((chip, at) => ({ ...chip, plain: at >= chips.length - over }));
  return html`<figure class="wrapped">
    <figcaption>${title}: ${counted(characters, "character")}, <b>${counted(count, "token")}</b>${cost}${over ? `; the last ${number(over)} do not fit` : ""}${breaks_character ? "; it breaks a character" : ""}</figcaption>
    ${first ? "… " : ""}${row(shown)} ${dropped.characters ? html`<del>${marked(dropped.parts)}</del>` : nothing}
  </figure>`;
}
