// Why do these two differ? Two texts, or two lists of ids, under one tokenizer.

import { ask } from "../../engine/ask.js";
import { carried } from "../../engine/transfer.js";
import { html } from "../../lit.js";
import { choices } from "../../parts/controls/controls.js";
import { textBox } from "../../parts/controls/text-box.js";
import { counted } from "../../parts/numbers.js";
import { row, tokenWithId } from "../../parts/tokens/chips.js";
import { answered } from "../../parts/waiting.js";
import { catalog } from "../../state/catalog.js";
import { set } from "../../state/store.js";
import { chooser, examples, namesFor, ONE, sentence, sideOf } from "./inputs.js";

/** @import { Chip, Example } from "../../engine/replies.js" */
/** @import { State } from "../../state/fields.js" */
/** @typedef {{count: number, first: number, chips: Chip[], more: number}} Row */
/** @typedef {{sentence: string, at: number | null, rows: Row[]}} Divergence */

const ORDINALS = ["First", "Second"];
/** @type {Record<string, Example>} */
const EXAMPLES = { "no-break space": catalog.examples.diverge, ...catalog.alternatives.diverge };

/** @param {State} state */
export function diverge(state) {
  const example = catalog.examples.diverge;
  const names = namesFor(state, example, ONE);
  const usual = state.as_ids ? (EXAMPLES.ids.ids ?? []) : example.texts;
  const both = [state.one ?? usual[0], state.other ?? usual[1]];
  const request = {
    ...sideOf(state, names[0]),
    [state.as_ids ? "ids" : "texts"]: both.map(carried),
    parse_special: state.parse_special,
  };
  const shown = exampleOf(both);
  /** An example gives way to one of the other kind; what the user pasted stays. @param {string} kind */
  const readAs = (kind) =>
    set({ as_ids: kind === "ids", ...(shown && { one: null, other: null }) });
  const kind = state.as_ids ? "ids" : "text";
  /** @param {"one" | "other"} key @param {number} at */
  const box = (key, at) =>
    html`<div>${textBox(`${ORDINALS[at]} ${kind}`, both[at], (typed) => set({ [key]: typed }))}</div>`;
  return html`<div class="fields">
      ${chooser(state, names, ONE)}
      ${choices("Compare", { text: "Two texts", ids: "Two lists of ids" }, kind, readAs)}
    </div>
    <div class="sample">
      <div class="workshop halves">${box("one", 0)}${box("other", 1)}</div>
      ${examples(Object.keys(EXAMPLES), shown, showExample)}
    </div>
    ${answered(ask("diverge", request), picture)}`;
}

/** @param {string} name of an example */
const pairOf = (name) => EXAMPLES[name].ids ?? EXAMPLES[name].texts;

/** @param {string[]} both @returns the name of the example that these are, or "" */
const exampleOf = (both) =>
  Object.keys(EXAMPLES).find((name) => pairOf(name).every((each, at) => each === both[at])) ?? "";

/** @param {string} name */
function showExample(name) {
  const [one, other] = pairOf(name);
  set({ one, other, as_ids: EXAMPLES[name].ids !== undefined });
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
