// The contest between pairs: their counts, the winner's sum, and ties.

import { html, nothing } from "../../lit.js";
import { bar } from "../../parts/bar.js";
import { counted, number } from "../../parts/numbers.js";
import { marked, pair, row, spoken } from "../../parts/tokens/chips.js";
import { set } from "../../state/store.js";

/** @import { DifferingTokens, MergeStep, Standing } from "../../../generated/protocol.js" */
/** @import { State } from "../../state/fields.js" */

/** @type {Record<string, string>} */
const RULES = {
  first: "it is met first in the corpus",
  greatest: "it comes last in the order of bytes",
  smallest: "it comes first in the order of bytes",
  "lowest-id": "its ids are lowest",
};

/** @param {Standing[]} leaders */
export function pairBars(leaders) {
  const merit = (/** @type {Standing} */ leader) => leader.score ?? leader.count;
  const top = Math.max(...leaders.map(merit));
  return html`<ol class="bars">
    ${leaders.map(
      (leader) => html`<li class=${leader.wins ? "wins" : ""}>
        ${pair(leader.pair)}
        ${bar(merit(leader) / top)}
        <span class="amount">${leader.fraction ?? number(leader.count)}</span>
      </li>`,
    )}
  </ol>`;
}

/** The winner's count, word by word, and for WordPiece its score. @param {MergeStep} step */
export function workings({ winner, commonest }) {
  if (!winner) return nothing;
  const { terms, others, count, joins, halves } = winner;
  const addends = terms.map((term) => {
    const repeats = term.times > 1 ? `${term.times}×` : "";
    return html`<b>${repeats}${number(term.count)}</b> in ${marked(term.word)}`;
  });
  if (others.words) {
    addends.push(html`<b>${number(others.count)}</b> in ${counted(others.words, "other word")}`);
  }
  const sum = addends.map((addend, index) => html`<span>${index ? "+ " : ""}${addend}</span> `);
  const overlap = html`<p class="muted">
    Overlapping places all count, but only ${number(joins)} can be joined.
  </p>`;
  return html`<p class="sum" id="sum"><b>${number(count)}</b> = ${sum}</p>
    ${joins < count ? overlap : nothing}
    ${halves ? score(count, halves, winner.fraction) : nothing}
    ${commonest ? bpeWouldTake(commonest) : nothing}`;
}

/** @param {number} together @param {number[]} halves @param {string} [fraction] */
const score = (together, [left, right], fraction) =>
  html`<p class="sum" id="score">Score: together ÷ (left × right) =
    <span><b>${number(together)}</b> ÷ (${number(left)} × ${number(right)}) =
      <b>${fraction}</b></span></p>`;

/** @param {Standing} commonest */
function bpeWouldTake({ wins, pair: halves, count, fraction }) {
  if (wins) return html`<p class="muted">BPE would take the same pair: none is commoner.</p>`;
  return html`<p id="bpe-pick">BPE would take ${pair(halves)}, the commonest at ${number(count)}.
    Here it scores ${fraction}.</p>`;
}

/** @param {State} state @param {MergeStep} step @param {() => void} showMore */
export function ties(state, step, showMore) {
  const { count, pairs } = step.ties;
  const [ruled] = pairs;
  const merge = step.about.position + 1;
  /** Choices after this step were made in another run. @param {Standing} taken */
  function take(taken) {
    const earlier = state.take.split(".").filter((each) => Number.parseInt(each, 10) < merge);
    const choice = [merge, ...taken.pair.map(({ id }) => id)].join("-");
    set({ take: [...earlier, ...(taken === ruled ? [] : [choice])].join("."), playing: false });
  }
  const why = ruled?.wins
    ? html`${pair(ruled.pair)} wins because ${RULES[step.settings.ties]}.`
    : "You overruled the tie rule.";
  const options = pairs.map(
    (tied) => html`<button aria-pressed=${tied.wins} @click=${() => take(tied)}><span
      class="unseen">Take</span>${pair(tied.pair)}</button>`,
  );
  const unlisted = count - pairs.length;
  const more = html`<button class="link" @click=${showMore}>${number(unlisted)} more</button>`;
  const tie = html`<div class="tie" id="tie">
    <p><b>${counted(count, "pair")} tie.</b> ${why} Or take another:</p>
    <div class="options">${options}${unlisted > 0 ? more : nothing}</div>
  </div>`;
  return [
    count > 1 && !step.ending ? tie : nothing,
    step.differing === null ? nothing : detour(step.differing),
  ];
}

/** @param {DifferingTokens} differing */
function detour({ count, chips }) {
  const listed = html`${row(chips)}${count > chips.length ? "…" : ""}`;
  const outcome = count
    ? html`Your choices lead to ${counted(count, "token")} that the tie rule would not make:
      ${listed}`
    : "Your choices change the order, and the run still ends with the same tokens.";
  return html`<p class="note" id="detour">
    ${outcome} <button class="link" @click=${() => set({ take: "" })}>Back to the rule</button>
  </p>`;
}

/** The leading pairs with no counts, in an order that tells nothing. @param {MergeStep} step */
export function guessing({ leaders, about }) {
  const name = (/** @type {Standing} */ leader) => leader.pair.map(spoken).join(" plus ");
  const sorted = leaders.toSorted((one, other) => name(one).localeCompare(name(other)));
  /** @param {Standing} [leader] */
  const reveal = (leader) =>
    set({ revealed: { step: about.position, guess: leader?.pair.map(({ id }) => id) } });
  const options = sorted.map(
    (leader) => html`<button @click=${() => reveal(leader)}><span
      class="unseen">Guess</span>${pair(leader.pair)}</button>`,
  );
  return html`<div class="options">${options}</div>
    <p><button class="quiet" @click=${() => reveal()}>Reveal the counts</button></p>`;
}
