// How do they split this? One text under several tokenizers, aligned on its characters.

import { ask } from "../../engine/ask.js";
import { carried } from "../../engine/transfer.js";
import { html, nothing, styleMap } from "../../lit.js";
import { counted, number } from "../../parts/numbers.js";
import { row } from "../../parts/tokens/chips.js";
import { answered } from "../../parts/waiting.js";
import { catalog } from "../../state/catalog.js";
import { current, redraw } from "../../state/store.js";
import { chooser, namesFor, sampleBox, sentence, sideOf } from "./inputs.js";

/** @import { Chip } from "../../engine/replies.js" */
/** @typedef {Chip & {start: number, end: number}} Placed */
/** @typedef {{start: number, end: number, differs: boolean, rows: Placed[][]}} Segment */
/** @typedef {{name: string, count: number, more: number}} Tally */
/** @typedef {{sentence: string, differing: number, tokenizers: Tally[], segments: Segment[]}} Split */

const WANTED = { least: 2, most: 6 };

addEventListener("resize", redraw); // the lines are broken here, not by the browser

/** @param {import("../../state/fields.js").State} state */
export function split(state) {
  const example = catalog.examples.split;
  const names = namesFor(state, example, WANTED);
  const tokenizers = names.map((name) => sideOf(state, name));
  const { parse_special } = state;
  const reply = ask("split", {
    tokenizers,
    text: carried(state.sample ?? example.text),
    parse_special,
  });
  return [
    chooser(state, names, WANTED),
    sampleBox(state, example.text, catalog.alternatives.split),
    answered(reply, (/** @type {Split} */ found) => [sentence(found.sentence), aligned(found)]),
  ];
}

/** @param {Split} found @param {string[]} names in place of the tokenizers' own */
export function aligned(
  { tokenizers, segments, differing },
  names = tokenizers.map(({ name }) => name),
) {
  const shortened = tokenizers.some(({ more }) => more);
  return html`<div class="aligned" id="aligned">
      ${lines(segments).map((line, at) => drawLine(line, names, at ? [] : tokenizers))}
    </div>
    <p class="note">
      ${differing ? `The cuts differ in ${counted(differing, "place")}, marked above and below.` : nothing}
      ${shortened ? "The counts are for all of the text; only its beginning is drawn." : nothing}
    </p>`;
}

/** @param {Segment[]} segments */
function lines(segments) {
  const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
  const width = Math.min(innerWidth / rem, 86);
  const { view, present, embed } = current();
  const beside = view === "compare" && width > 62 && !present && !embed ? 15 : 0; // the questions
  const room = width - beside - (width > 44 ? 16 : 8.2);
  /** @type {Segment[][]} */
  const found = [];
  let left = 0;
  for (const segment of segments) {
    const needed = Math.max(...segment.rows.map(widthOf));
    if (needed > left) {
      found.push([]);
      left = room;
    }
    found.at(-1)?.push(segment);
    left = segment.rows.some((chips) => chips.at(-1)?.breaks) ? 0 : left - needed;
  }
  return found;
}

/** Roughly, in rem. A wrong guess only makes a chip wrap. @param {Chip[]} chips */
function widthOf(chips) {
  const texts = chips.flatMap((chip) => chip.parts.map(([, text]) => text));
  const letters = [...texts.join("")].map((letter) => (letter < "\u1100" ? 0.6 : 1));
  const labels = chips.map((chip) => (chip.kind === "unknown" ? 3.6 : 0.75));
  return [...letters, ...labels].reduce((sum, each) => sum + each, 0);
}

/** Tokens that share a character, or have none of their own, share a cell.
 * @param {Segment} segment @param {number} index of the tokenizer */
function cellsOf(segment, index) {
  /** @type {{start: number, end: number, chips: Chip[]}[]} */
  const cells = [];
  for (const chip of segment.rows[index]) {
    const last = cells.at(-1);
    const start = Math.min(Math.max(chip.start, segment.start), segment.end - 1);
    if (last && (start < last.end || chip.end === chip.start)) {
      last.chips.push(chip);
      last.end = Math.max(last.end, chip.end);
    } else {
      cells.push({ start, end: Math.max(chip.end, start + 1), chips: [chip] });
    }
  }
  return cells;
}

/** @param {Segment[]} line @param {string[]} names @param {Tally[]} tallies */
function drawLine(line, names, tallies) {
  const rows = names.map((_, index) => line.flatMap((segment) => cellsOf(segment, index)));
  const edges = [...line, ...rows.flat()].flatMap(({ start, end }) => [start, end]);
  const cuts = [...new Set(edges)].sort((one, other) => one - other);
  /** @param {{start: number, end: number}} span @param {string} across the rows */
  const place = ({ start, end }, across) =>
    styleMap({
      "grid-row": across,
      "grid-column": `${cuts.indexOf(start) + 2} / ${cuts.indexOf(end) + 2}`,
    });
  return html`<div class="line" style=${styleMap({ "--columns": cuts.length - 1 })}>
    ${line.map((segment) => (segment.differs ? html`<span class="differs" style=${place(segment, `1 / ${names.length + 1}`)}></span>` : nothing))}
    ${rows.map(
      (cells, index) => html`<span class="name" style=${styleMap({ "grid-row": index + 1 })}>
          <span>${names[index]}</span>${tallies[index] ? html`<b>${number(tallies[index].count)}</b>` : nothing}
        </span>
        ${cells.map((cell) => html`<span class="cell" style=${place(cell, `${index + 1}`)}>${row(cell.chips)}</span>`)}`,
    )}
  </div>`;
}
