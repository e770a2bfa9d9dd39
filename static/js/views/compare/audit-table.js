// The audit's figures, by category.

import { html, nothing, styleMap } from "../../lit.js";
import { decimal, number, percent } from "../../parts/numbers.js";

/** @import { Chip, Part } from "../../engine/replies.js" */

/**
 * @typedef {{name: string} & Record<"texts" | "per_character" | "per_word" | "unknown" | "exact" |
 *   "normalized" | "corrupted" | "overflow_share" | "share", number>} Figures
 * @typedef {{original: Part[], decoded: Part[], chips: Chip[], round_trip: string, overflows: boolean} &
 *   Record<"characters" | "tokens" | "unknown" | "more", number>} AuditedText
 * @typedef {{name: string, same: boolean, finding: string, rows: {parts: Part[], chips: Chip[]}[]}} Check
 */

/**
 * @typedef {object} Audit
 * @property {string} name
 * @property {string} sentence
 * @property {Figures[]} categories
 * @property {{name: string, categories: Figures[]} | null} other
 * @property {{note: string, categories: Figures[]} | null} held_out
 * @property {Record<string, string>} caveats
 * @property {Check[]} boundaries
 * @property {{category: number, first: number, more: number, texts: AuditedText[]}} page
 */

/** @type {Record<string, string>} */
const TITLES = {
  per_character: "Tokens per character",
  per_word: "Per word",
  unknown: "Unknown",
  round_trip: "Round trip",
  overflow: "Overflow",
  share: "Share of tokens",
};

/** @param {Audit} found @param {(category: number) => void} choose */
export function auditTable({ categories, other, held_out, page }, choose) {
  const rows = [...categories, ...(held_out?.categories ?? [])];
  const top = Math.max(...rows.map((each) => each.per_character), Number.MIN_VALUE);
  const shareTitle = other ? `${TITLES.share} → ${other.name}` : TITLES.share;
  /** @param {Figures} figures @param {number} at */
  function tableRow(figures, at) {
    // The training text is not listed, so the held-out texts come straight after the categories.
    const category = at < categories.length ? at : at > categories.length ? at - 1 : undefined;
    const shifted = other?.categories[at] ? ` → ${percent(other.categories[at].share)}` : "";
    const name = html`<button class="link" aria-pressed=${category === page.category}
      @click=${() => choose(category ?? 0)}>${figures.name}</button>`;
    return html`<tr>
      <th scope="row">${category === undefined ? figures.name : name}</th>
      <td data-title=${TITLES.per_character}><span class="metered">
        ${decimal(figures.per_character, 2)}<span class="bar" style=${styleMap({ "--share": (figures.per_character / top) * 0.7 })}></span>
      </span></td>
      <td data-title=${TITLES.per_word}>${decimal(figures.per_word, 2)}</td>
      <td data-title=${TITLES.unknown}>${number(figures.unknown)}</td>
      <td data-title=${TITLES.round_trip}>${roundTrips(figures)}</td>
      <td data-title=${TITLES.overflow}>${percent(figures.overflow_share)}</td>
      <td data-title=${shareTitle}>${at < categories.length ? percent(figures.share) + shifted : "–"}</td>
    </tr>`;
  }
  return html`<table class="figures" id="figures">
      <thead><tr>
        <th>Category</th>${Object.values({ ...TITLES, share: shareTitle }).map((title) => html`<th>${title}</th>`)}
      </tr></thead>
      <tbody>${rows.map(tableRow)}</tbody>
    </table>
    ${held_out ? html`<p class="note">${held_out.note}</p>` : nothing}`;
}

/** @param {Figures} figures */
function roundTrips(figures) {
  const verdicts = /** @type {const} */ (["exact", "normalized", "corrupted"]).filter(
    (each) => figures[each],
  );
  return verdicts.map(
    (each, at) =>
      html`${at ? ", " : ""}<span class=${each}>${number(figures[each])} ${each}</span>`,
  );
}

/** @param {Audit} found */
export const caveats = (found) =>
  html`<dl class="caveats" aria-label="What each figure does not show">
    ${Object.entries(found.caveats).map(([key, text]) => html`<div><dt>${TITLES[key]}</dt> <dd>${text}</dd></div>`)}
  </dl>`;
