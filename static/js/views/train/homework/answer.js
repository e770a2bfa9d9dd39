// Where a student writes or taps their merges, and sees how each line was read.

import { html, nothing } from "../../../lit.js";
import { drafts } from "../../../parts/controls/examples.js";
import { icon } from "../../../parts/controls/icons.js";
import { textBox } from "../../../parts/controls/text-box.js";
import { number } from "../../../parts/numbers.js";
import { marked, pair, wordRow } from "../../../parts/tokens/chips.js";
import { current, local, set } from "../../../state/store.js";

/** @import { NextStep, ReadLine } from "../../../../generated/protocol.js" */
/** @import { State } from "../../../state/fields.js" */

const BOX = /** @type {const} */ ({
  box: "answer",
  rows: 6,
  hint: "One merge on each line, such as\ne s\nes + t, count 9\n(l, o) -> lo",
});
const OUTCOMES = {
  miscount: "not the most common",
  count: "wrong count",
  result: "makes another token",
  missing: "not in the corpus",
  unreadable: "cannot be read",
};

const [tapping, setTapping] = local({
  isOpen: matchMedia("(pointer: coarse)").matches,
  /** @type {{before: string, after: string}[]} */
  taps: [],
});

/** @param {State} state @param {{result?: {next: NextStep | null}, busy: boolean}} reply */
export function answerBox(state, { result, busy }) {
  const last = tapping.taps.at(-1);
  const undo = html`<button class="link" @click=${undoTap}>Take the last one back</button>`;
  /** @param {Event} event */
  const toggled = ({ target }) =>
    setTapping({ isOpen: /** @type {HTMLDetailsElement} */ (target).open });
  return html`<div class="stack">
    ${textBox("Your merges", state.answer, (answer) => set({ answer }), BOX)}
    ${drafts(state, "answer")}
    <details id="tapping" .open=${tapping.isOpen} @toggle=${toggled}>
      <summary>Tap the pairs instead</summary>
      ${result?.next ? pairsToTap(result.next, busy) : nothing}
      ${result && !result.next ? html`<p class="muted">There is no next step to tap.</p>` : nothing}
      ${last?.after === state.answer ? html`<p>${undo}</p>` : nothing}
    </details>
  </div>`;
}

/** @param {NextStep} next @param {boolean} isStale */
function pairsToTap({ step, corpus, pairs }, isStale) {
  const words = corpus.map(
    ({ chips, count }) =>
      html`<li>${wordRow(chips)}<span class="times">×${number(count)}</span></li>`,
  );
  // A second tap before the reply would be taken from the pairs of the step before.
  const buttons = pairs.map(
    (option) => html`<button @click=${() => (isStale ? undefined : tap(option.line))}><span
      class="unseen">Merge</span>${pair(option.pair)}</button>`,
  );
  return html`<ul class="words-now" aria-label="The words as they now stand">${words}</ul>
    <p>Which pair is merge ${step}?</p>
    <div class="options">${buttons}</div>`;
}

/** @param {string} line */
function tap(line) {
  const before = current().answer;
  const after = `${before.trim() ? `${before.trimEnd()}\n` : ""}${line}\n`;
  setTapping({ taps: [...tapping.taps, { before, after }] });
  set({ answer: after });
}

function undoTap() {
  const { before } = tapping.taps[tapping.taps.length - 1];
  setTapping({ taps: tapping.taps.slice(0, -1) });
  set({ answer: before });
}

/** @param {ReadLine[]} lines @param {unknown} below */
export function reading(lines, below = nothing) {
  if (lines.length === 0 && below === nothing) return nothing;
  return html`<div>
    <h3>How your answer was read</h3>
    <ol id="reading" class="reading">${lines.map(readLine)}${below}</ol>
  </div>`;
}

/** @param {ReadLine} line */
function readLine({ kind, text, step, symbols, result, count, outcome }) {
  if (kind !== "merges") {
    const isUnreadable = kind === "unreadable";
    return html`<li class=${isUnreadable ? "fault" : "muted"}>
      <span></span><span>${marked(text)}</span>
      <span class="outcome">${isUnreadable ? OUTCOMES.unreadable : kind}</span>
    </li>`;
  }
  const halves = symbols.map((half, at) => html`${at ? " + " : ""}<code>${marked(half)}</code>`);
  const made = result.length > 0 ? html` → <code>${marked(result)}</code>` : nothing;
  const counted = count === null ? "" : `, count ${number(count)}`;
  const isFault = outcome !== null && outcome !== "legal";
  const right = html`${icon("check")}<span class="unseen">right</span>`;
  return html`<li class=${isFault ? "fault" : ""}>
    <span class="times">${step}</span><span>${halves}${made}${counted}</span>
    <span class="outcome">
      ${isFault ? OUTCOMES[outcome] : nothing}${outcome === "legal" ? right : nothing}
    </span>
  </li>`;
}
