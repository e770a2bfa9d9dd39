// How large a vocabulary? Fewer tokens, against more embedding parameters.

import { ask } from "../../engine/ask.js";
import { carried } from "../../engine/transfer.js";
import { html, nothing } from "../../lit.js";
import { choices, numberField } from "../../parts/controls/controls.js";
import { lineChart } from "../../parts/line-chart.js";
import { answered } from "../../parts/waiting.js";
import { catalog } from "../../state/catalog.js";
import { set } from "../../state/store.js";
import { chooser, namesFor, sampleBox, sentence, sideOf } from "./inputs.js";

/**
 * @typedef {object} Sizes
 * @property {string} sentence
 * @property {{key: string}[]} series
 * @property {{size: number, per_character: number[], parameters: number}[]} points
 * @property {{size: number, parameters: number}} embedding
 * @property {string[]} notes
 */

const WANTED = { least: 1, most: 1, toy: true };
/** @type {Record<string, string>} */
const SERIES = { training: "training text", held_out: "held-out text", given: "this text" };

/** @param {import("../../state/fields.js").State} state */
export function size(state) {
  const example = catalog.examples.vocabulary_size;
  const names = namesFor(state, example, WANTED);
  const dimension = state.width ?? example.dimension;
  /** @type {import("../../engine/ask.js").Reply<Sizes>} */
  const reply = ask("vocabulary_size", {
    tokenizer: sideOf(state, names[0]).tokenizer,
    text: carried(state.sample ?? example.text),
    dimension,
    tied: Number(state.tied), // a request leaves out what is false
    size: state.size,
  });
  const given = state.sample !== null || reply.result?.series.some(({ key }) => key === "given");
  const tying = { tied: "Tied", untied: "Untied" };
  return html`${chooser(state, names, WANTED)}${given ? sampleBox(state, example.text) : nothing}
    <div class="fields">
      ${numberField("Vocabulary V", state.size ?? reply.result?.embedding.size ?? 1, (value) => set({ size: value }), { min: 1, when: "input" })}
      ${numberField("Dimension d", dimension, (width) => set({ width }), { min: 1, when: "input" })}
      ${choices("Output embedding", tying, state.tied ? "tied" : "untied", (kind) => set({ tied: kind === "tied" }))}
    </div>
    ${answered(reply, picture)}`;
}

/** @param {Sizes} found */
function picture({ sentence: said, series, points, notes }) {
  const sizes = points.map((point) => point.size);
  const rates = series.map(({ key }, at) => ({
    name: SERIES[key],
    values: points.map((point) => point.per_character[at] * 100),
  }));
  const parameters = [{ name: "parameters", values: points.map((point) => point.parameters) }];
  return html`${sentence(said)}
    <div class="workshop halves">
      ${lineChart("Tokens for 100 characters", "vocabulary size", sizes, rates)}
      ${lineChart("Embedding parameters", "vocabulary size", sizes, parameters)}
    </div>
    ${notes.map((note) => html`<p class="note">${note}</p>`)}
    <p class="note">Tied, one V × d matrix serves input and output. Untied, there are two.</p>`;
}
