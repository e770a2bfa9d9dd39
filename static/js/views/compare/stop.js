// Will it stop? Where a stop string occurs, and whether matching its ids finds it there.

import { ask } from "../../engine/ask.js";
import { carried } from "../../engine/transfer.js";
import { html } from "../../lit.js";
import { textField } from "../../parts/controls/controls.js";
import { pager } from "../../parts/controls/pager.js";
import { number } from "../../parts/numbers.js";
import { row, tokenWithId } from "../../parts/tokens/chips.js";
import { answered } from "../../parts/waiting.js";
import { catalog } from "../../state/catalog.js";
import { set } from "../../state/store.js";
import { chooser, namesFor, ONE, sampleBox, sentence, sideOf } from "./inputs.js";

/** @import { Chip } from "../../engine/replies.js" */
/** @import { State } from "../../state/fields.js" */

/**
 * @typedef {{start: number, chips: Chip[]} &
 *   Record<"starts_on_boundary" | "ends_on_boundary" | "found_by_ids", boolean>} Occurrence
 * @typedef {{sentence: string, stop: {chips: Chip[]}, first: number, more: number,
 *   occurrences: Occurrence[]}} Stops
 */

const PAGE = 20; // occurrences, as in explain/compare/stop.py

/** @param {State} state */
export function stop(state) {
  return [chooser(state, namesFor(state, catalog.examples.stop, ONE), ONE), stopping(state)];
}

/** Without the choice of tokenizer, as a lesson shows it. @param {State} state */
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
