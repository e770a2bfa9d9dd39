// Will it fit, and will it stop?

import { catalog } from "../../catalog.js";
import { carried } from "../../engine/crossing.js";
import { ask, askOnce } from "../../engine/query.js";
import { html, nothing } from "../../lit.js";
import { marked, row, tokenWithId } from "../../parts/chips.js";
import { checkbox, copyButton, numberField, textField } from "../../parts/controls.js";
import { answered } from "../../parts/waiting.js";
import { counted, number } from "../../parts/words.js";
import { set } from "../../store.js";
import { chooser, namesFor, sampleBox, sentence, sideOf } from "./inputs.js";
import { pager } from "./paging.js";

/** @import { Chip, Part } from "../../engine/replies.js" */
/** @import { State } from "../../state.js" */

/**
 * @typedef {{chips: Chip[], dropped: {characters: number, parts: Part[]}, breaks_character?: boolean} &
 *   Record<"characters" | "count" | "over" | "first", number>} Cut
 * @typedef {{sentence: string, by_tokens: Cut, by_characters: Cut, slice_breaks_character: boolean,
 *   cost: {whole_text: string, kept_text: string} | null}} Fit
 * @typedef {{start: number, chips: Chip[]} &
 *   Record<"starts_on_boundary" | "ends_on_boundary" | "found_by_ids", boolean>} Occurrence
 * @typedef {{sentence: string, stop: {chips: Chip[]}, first: number, more: number,
 *   occurrences: Occurrence[]}} Stops
 */

const ONE = { least: 1, most: 1 };
const PAGE = 20; // occurrences, as in explain/compare/stop.py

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

/** @param {State} state */
export function stop(state) {
  return [chooser(state, namesFor(state, catalog.examples.stop, ONE), ONE), stopping(state)];
}

/** @param {State} state */
export function stopping(state) {
  const example = catalog.examples.stop;
  const side = sideOf(state, namesFor(state, example, ONE)[0]);
  const text = state.sample ?? example.text;
  const typed = state.stop ?? example.stop.replaceAll("\n", "\\n");
  const sought = typed.replace(/\\[nrt\\]/g, (escaped) => JSON.parse(`"${escaped}"`));
  const request = {
    ...side,
    text: carried(text),
    stop: sought.toWellFormed(),
    parse_special: state.parse_special,
  };
  const pages = pager(request, "occurrences", PAGE);
  return html`${sampleBox(state, example.text)}
    <div class="fields">
      ${textField("Stop string", typed, (changed) => set({ stop: changed }))}
      <span class="note">Write \\n for a newline, \\t for a tab and \\\\ for a backslash.</span>
    </div>
    ${answered(
      ask("stop", { ...request, first: pages.first }),
      (/** @type {Stops} */ found) => html`${sentence(found.sentence)}
        <figure><figcaption>The stop string alone</figcaption>${row(found.stop.chips, tokenWithId)}</figure>
        <ol class="stack" id="occurrences">${found.occurrences.map(occurrence)}</ol>
        ${pages.buttons(found)}`,
    )}`;
}

/** @param {Occurrence} found */
function occurrence({ start, chips, starts_on_boundary, ends_on_boundary, found_by_ids }) {
  const inside = [starts_on_boundary ? "" : "starts", ends_on_boundary ? "" : "ends"].filter(
    Boolean,
  );
  const where = inside.length
    ? `${inside.join(" and ")} inside a token`
    : "lies on token boundaries";
  return html`<li><figure class="wrapped">
    <figcaption>At character ${number(start + 1)} it ${where}.
      <b class=${found_by_ids ? "" : "corrupted"}>Matching ids ${found_by_ids ? "finds" : "misses"} it.</b></figcaption>
    ${row(
      chips.map((chip) => ({ ...chip, plain: !chip.hit })),
      tokenWithId,
    )}
  </figure></li>`;
}
