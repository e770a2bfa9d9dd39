// The user's text after each stage of the tokenizer.

import { ask } from "../../../engine/ask.js";
import { readingOf } from "../../../engine/requests.js";
import { html, nothing } from "../../../lit.js";
import { counted, number } from "../../../parts/numbers.js";
import { marked, row, token, tokenWithId } from "../../../parts/tokens/chips.js";
import { answered } from "../../../parts/waiting.js";

/** @import { Chip, Part } from "../../../engine/replies.js" */
/** @import { State } from "../../../state/fields.js" */

/** @typedef {{chip?: Chip, parts?: Part[], was?: Part[]}} Segment */

/**
 * @typedef {object} Stages
 * @property {number | null} shortened
 * @property {Record<"normalized" | "words" | "decoded", string[]>} titles
 * @property {Segment[]} special
 * @property {Segment[]} normalized
 * @property {Segment[]} words
 * @property {string} algorithm
 * @property {Chip[]} tokens
 * @property {[Chip[], Chip[]]} markers
 * @property {Part[]} decoded
 */

/** @param {State} state */
export function pipeline(state) {
  return answered(ask("pipeline", readingOf(state)), (/** @type {Stages} */ stages) => {
    const { titles, special, normalized, words, tokens, shortened } = stages;
    const found = special.filter(({ chip }) => chip).length;
    const unread = state.parse_special ? "None is in this text." : "Read as ordinary text.";
    const changed = normalized.some(({ was }) => was?.length) ? " What is struck out is lost." : "";
    return html`${shortened ? html`<p class="note">The first ${number(shortened)} characters are shown.</p>` : nothing}
      <ol class="stages">
        ${stage("Special tokens", found ? `${number(found)} cut out whole.` : unread, special.map(segment))}
        ${stage("Normalized", told(titles.normalized, "Nothing is changed.") + changed, beforeAndAfter(normalized))}
        ${stage("Pre-split", `${told(titles.words, "Not split.")} No token crosses a gap.`, words.map(word))}
        ${stage("Tokens", `${stages.algorithm} makes ${counted(tokens.length, "token")}.`, row(tokens, tokenWithId))}
        ${markers(state, stages)}
        ${stage("Decoded", told(titles.decoded, "The tokens are joined."), marked(stages.decoded))}
      </ol>`;
  });
}

/** @param {string[]} titles @param {string} otherwise */
const told = (titles, otherwise) =>
  titles.map((title) => `${title[0].toUpperCase()}${title.slice(1)}.`).join(" ") || otherwise;

/** @param {string} title @param {string} note @param {unknown} content */
const stage = (title, note, content) =>
  html`<li><div><h3>${title}</h3><p class="note">${note}</p></div><div>${content}</div></li>`;

/** @param {Segment} segment */
const segment = ({ chip, parts = [] }) => (chip ? token(chip) : marked(parts));

/** @param {Segment[]} segments */
function beforeAndAfter(segments) {
  if (!segments.some(({ was }) => was)) return segments.map(segment);
  const before = segments.map((each) =>
    each.was ? html`<del>${marked(each.was)}</del>` : segment(each),
  );
  const after = segments.map((each) =>
    each.was ? html`<ins>${segment(each)}</ins>` : segment(each),
  );
  return html`<p>${before}</p><p>${after}</p>`;
}

/** @param {Segment} segment */
const word = ({ chip, parts = [] }) =>
  html`<span class=${chip ? "" : "word"}>${chip ? token(chip) : marked(parts)}</span>`;

/** @param {State} state @param {Stages} stages */
function markers(state, { markers: [before, after], tokens }) {
  const count = before.length + after.length;
  if (count === 0) return stage("Markers", "This tokenizer adds none.", nothing);
  const note = state.add_special
    ? `${number(count)} added.`
    : `Left out above. Many libraries add them unasked, and count ${number(tokens.length + count)}.`;
  const middle = html`<span class="muted"> … ${counted(tokens.length, "token")} … </span>`;
  return stage("Markers", note, [row(before, tokenWithId), middle, row(after, tokenWithId)]);
}
