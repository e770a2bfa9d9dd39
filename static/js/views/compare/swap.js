// Can I swap it? What becomes of each id when one tokenizer replaces another.

import { ask } from "../../engine/ask.js";
import { carried } from "../../engine/transfer.js";
import { html, nothing, styleMap } from "../../lit.js";
import { choices } from "../../parts/controls/controls.js";
import { textBox } from "../../parts/controls/text-box.js";
import { counted, number } from "../../parts/numbers.js";
import { marked, row, token, tokenWithId } from "../../parts/tokens/chips.js";
import { answered } from "../../parts/waiting.js";
import { catalog } from "../../state/catalog.js";
import { set } from "../../state/store.js";
import { chooser, namesFor, sampleBox, sentence, sideOf } from "./inputs.js";

/** @import { Chip, Part } from "../../engine/replies.js" */
/** @typedef {{count: number, examples: {id: number, old: Chip | null, new: Chip | null}[]}} Fate */

/**
 * @typedef {Record<keyof typeof FATES, Fate> & {
 *   sentence: string,
 *   names: string[],
 *   rows: {old: number, new: number, add: number},
 *   special: {count: number, examples: {parts: Part[], old: number | null, new: number | null}[]},
 *   reading: {count: number, misread: number, more: number, rows: {chips: Chip[]}[]} | null,
 * }} Migration
 */

const FATES = {
  kept: "Keep their meaning",
  changed: "Change it",
  new: "Are new",
  gone: "Are gone",
};
const WANTED = { least: 2, most: 2, labels: ["From", "To"] };
const SHOWN = 4;

/** @param {import("../../state/fields.js").State} state */
export function swap(state) {
  const example = catalog.examples.swap;
  const names = namesFor(state, example, WANTED);
  const given = state.as_ids
    ? { ids: carried(state.ids ?? "") }
    : { text: carried(state.sample ?? example.text) };
  const reply = ask("swap", { tokenizers: names.map((name) => sideOf(state, name)), ...given });
  const kinds = { text: "Try a text", ids: "Try your ids" };
  return html`<div class="fields">
      ${chooser(state, names, WANTED)}
      ${choices("Try it on", kinds, state.as_ids ? "ids" : "text", (kind) => set({ as_ids: kind === "ids" }))}
    </div>
    ${state.as_ids ? textBox("Ids", state.ids ?? "", (ids) => set({ ids }), { hint: "Paste ids that the first one made" }) : sampleBox(state, example.text)}
    ${answered(reply, (/** @type {Migration} */ found) => [sentence(found.sentence), misreading(found), fates(found), specials(found)])}`;
}

/** @param {Migration} found */
export function misreading({ reading, names }) {
  if (!reading) return nothing;
  const captions = [
    `${counted(reading.count, "id")}, as ${names[0]} reads them`,
    `The same ids under ${names[1]}: ${number(reading.misread)} misread`,
  ];
  return reading.rows.map(
    ({ chips }, at) => html`<figure class="large">
      <figcaption>${captions[at]}</figcaption>${row(chips, tokenWithId)}${reading.more ? " …" : ""}
    </figure>`,
  );
}

/** @param {Migration} found */
function fates(found) {
  const all = /** @type {(keyof typeof FATES)[]} */ (Object.keys(FATES));
  const top = Math.max(...all.map((fate) => found[fate].count), 1);
  return html`<div class="forms" id="fates">
      ${all.map(
        (fate) => html`<div class="fate">
          <h3>${FATES[fate]} <span class="muted">${counted(found[fate].count, "id")}</span></h3>
          <span class="bar" style=${styleMap({ "--share": found[fate].count / top })}></span>
          <ul>${found[fate].examples.slice(-SHOWN).map(
            (each) => html`<li><span class="id">${each.id}</span>
              ${each.old ? token(each.old) : nothing}${fate === "changed" ? html`<span class="plus">→</span>` : nothing}${each.new && fate !== "kept" ? token(each.new) : nothing}
            </li>`,
          )}</ul>
        </div>`,
      )}
    </div>
    <p>The embedding has ${counted(found.rows.old, "row")} and needs ${number(found.rows.new)}:
      <b>${number(found.rows.add)} to add</b>.</p>`;
}

/** @param {Migration} found */
function specials({ special, names }) {
  if (special.count === 0) return html`<p>The special tokens are the same.</p>`;
  const hidden = special.count - special.examples.length;
  return html`<table class="narrow">
      <tr><th>Special tokens that differ</th>${names.map((name) => html`<th class="figure">${name}</th>`)}</tr>
      ${special.examples.map(
        (each) =>
          html`<tr><td>${marked(each.parts)}</td>${[each.old, each.new].map((id) => html`<td class="figure">${id ?? "none"}</td>`)}</tr>`,
      )}
    </table>
    ${hidden ? html`<p class="note">And ${number(hidden)} more.</p>` : nothing}`;
}
