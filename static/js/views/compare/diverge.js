// Why do these two differ? Two texts, or two lists of ids, under one tokenizer.

import { catalog } from "../../catalog.js";
import { carried } from "../../engine/crossing.js";
import { ask } from "../../engine/query.js";
import { html } from "../../lit.js";
import { row, tokenWithId } from "../../parts/chips.js";
import { choices } from "../../parts/controls.js";
import { textBox } from "../../parts/text-box.js";
import { answered } from "../../parts/waiting.js";
import { counted } from "../../parts/words.js";
import { set } from "../../store.js";
import { chooser, examples, namesFor, sentence, sideOf } from "./inputs.js";

/** @import { Chip } from "../../engine/replies.js" */
/** @typedef {{count: number, first: number, chips: Chip[], more: number}} Row */
/** @typedef {{sentence: string, at: number | null, rows: Row[]}} Divergence */

const ORDINALS = ["First", "Second"];

/** @param {import("../../state.js").State} state */
export function diverge(state) {
  const [example, wanted] = [catalog.examples.diverge, { least: 1, most: 1 }];
  const all = { "no-break space": example, ...catalog.alternatives.diverge };
  const names = namesFor(state, example, wanted);
  const usual = state.as_ids ? (catalog.alternatives.diverge.ids.ids ?? []) : example.texts;
  const both = [state.one ?? usual[0], state.other ?? usual[1]];
  const request = {
    ...sideOf(state, names[0]),
    [state.as_ids ? "ids" : "texts"]: both.map(carried),
  };
  const entries = Object.entries(all).map(([name, { ids, texts }]) => ({
    name,
    ids,
    pair: ids ?? texts,
  }));
  const chosen =
    entries.find(({ pair }) => pair.every((each, at) => each === both[at]))?.name ?? "";
  /** @param {string} name */
  function choose(name) {
    const { ids, pair } = entries.find((each) => each.name === name) ?? entries[0];
    set({ one: pair[0], other: pair[1], as_ids: ids !== undefined });
  }
  /** An example gives way to one of the other kind; what the user pasted stays. @param {string} kind */
  const readAs = (kind) =>
    set({ as_ids: kind === "ids", ...(chosen && { one: null, other: null }) });
  const kind = state.as_ids ? "ids" : "text";
  return html`<div class="fields">
      ${chooser(state, names, wanted)}
      ${choices("Compare", { text: "Two texts", ids: "Two lists of ids" }, kind, readAs)}
    </div>
    <div class="sample">
      <div class="workshop halves">
        ${
          /** @type {const} */ (["one", "other"]).map(
            (key, at) =>
              html`<div>${textBox(`${ORDINALS[at]} ${kind}`, both[at], (typed) => set({ [key]: typed }))}</div>`,
          )
        }
      </div>
      ${examples(Object.keys(all), chosen, choose)}
    </div>
    ${answered(ask("diverge", { ...request, parse_special: state.parse_special }), picture)}`;
}

/** @param {Divergence} found */
function picture({ sentence: said, at, rows }) {
  return html`${sentence(said)}
    ${rows.map(({ count, first, chips, more }, index) => {
      const parting = (at ?? Infinity) - first;
      const shown = chips.map((chip, place) => ({
        ...chip,
        plain: at !== null && place < parting,
        lit: place === parting,
      }));
      return html`<figure class="wrapped large">
        <figcaption>${ORDINALS[index]}: <b>${counted(count, "token")}</b></figcaption>
        ${first ? "… " : ""}${row(shown, tokenWithId)}${more ? " …" : ""}
      </figure>`;
    })}`;
}
