// How WordPiece and Unigram encode one word: the longest match, and the lattice.

import { html, nothing, styleMap, svg } from "../../lit.js";
import { local, set } from "../../state/store.js";
import { iconButton } from "../controls/controls.js";
import { counted, decimal, number, percent } from "../numbers.js";
import { colourOf, marked, row, token, wordRow } from "./chips.js";

/** @import { Lattice, Matching, Segmentation } from "../../engine/replies.js" */

const CELL = 24;
const [shown, setShown] = local({ of: "", at: 0 });

/** A choice that holds only for the word that it was made on.
 * @param {unknown} word @param {number} usual @returns {[number, (at: number) => void]} */
function choiceFor(word, usual) {
  const of = JSON.stringify(word);
  return [shown.of === of ? shown.at : usual, (at) => setShown({ of, at })];
}

/** @param {Matching} matching */
export function longestMatch({ steps, chips, unknown }) {
  const [upTo, show] = choiceFor(steps, steps.length);
  const lost =
    unknown?.reason === "too long"
      ? `A word of more than ${number(unknown.limit)} characters is not tried, so it becomes`
      : "One part fits no token, so the whole word becomes";
  return html`<div class="replay" id="matching">
    <div class="spread">
      <h3>Longest match first</h3>
      <div class="buttons">
        ${iconButton("start", "Replay from the start", () => show(1), steps.length < 2 || upTo === 1)}
        ${iconButton("next", "Next match", () => show(upTo + 1), upTo >= steps.length)}
      </div>
    </div>
    <ol class="matches" aria-live="polite">
      ${steps.slice(0, upTo).map(
        ({ tried, skipped, chip }) => html`<li>
          ${skipped ? html`<span class="muted">${number(skipped)} longer,</span>` : nothing}
          ${tried.map((parts) => html`<del>${marked(parts)}</del>`)}
          ${chip ? token(chip) : html`<b>nothing fits</b>`}
        </li>`,
      )}
    </ol>
    ${unknown && upTo >= steps.length ? html`<p>${lost} ${row(chips)}</p>` : nothing}
    ${steps.some(({ tried }) => tried.length) ? html`<p class="muted">What is struck out is not in the vocabulary.</p>` : nothing}
  </div>`;
}

/** @param {Lattice} found @param {Segmentation | null | undefined} sample @param {number | null} seed */
export function lattice(found, sample, seed) {
  const all = [...found.segmentations, ...(sample ? [sample] : [])];
  const [lit, light] = choiceFor([found.segmentations, seed], sample ? all.length - 1 : 0);
  /** @param {Segmentation} each @param {number} at */
  const choice = (each, at) => html`<button aria-pressed=${at === lit} @click=${() => light(at)}>
    ${wordRow(each.chips)}<span class="times">${each === sample ? `seed ${seed}` : percent(each.probability)}</span>
  </button>`;
  return html`<div class="replay" id="lattice">
    <h3>The likeliest of ${counted(found.count, "way")}</h3>
    ${arcs(found, (all[lit] ?? all[0]).edges)}
    <div class="ways">${found.segmentations.map(choice)}</div>
    <p><button class="quiet" @click=${() => set({ dice: (seed ?? 0) + 1 })}>Sample one</button></p>
    ${
      sample
        ? html`<div class="ways" id="sample">${choice(sample, all.length - 1)}</div>
          <p class="muted">Subword regularization trains a model on samples like this. The odds are
            flattened first, so that the likeliest does not always win.</p>`
        : html`<p class="muted">Each arc is a token that fits. The path whose log probabilities add up highest wins.</p>`
    }
  </div>`;
}

/** @param {Lattice} lattice @param {number[]} path */
function arcs({ characters, edges }, path) {
  const rise = (/** @type {{start: number, end: number}} */ edge) =>
    7 + 15 * Math.sqrt(edge.end - edge.start);
  const [width, height] = [characters.length * CELL, Math.max(...edges.map(rise)) + 20];
  /** @param {Lattice["edges"][number]} edge */
  const arc = (edge) =>
    `M${edge.start * CELL} ${height}a${((edge.end - edge.start) * CELL) / 2} ${rise(edge)} 0 0 1 ${(edge.end - edge.start) * CELL} 0`;
  const taken = path.map((at) => edges[at]);
  return html`<div class="lattice" style=${styleMap({ "--cells": characters.length })}>
    <svg viewBox="0 0 ${width} ${height}" aria-hidden="true">
      ${edges.map((edge) => svg`<path d=${arc(edge)} />`)}
      ${taken.map((edge) => svg`<path class="taken chip ${colourOf(edge.chip.id)}" d=${arc(edge)} />`)}
      ${taken.map(
        (edge) =>
          svg`<text x=${((edge.start + edge.end) / 2) * CELL} y=${height - rise(edge) - 5}>${decimal(edge.score, 1)}</text>`,
      )}
    </svg>
    <p>${characters.map(marked)}</p>
  </div>`;
}
