// Be the model: count the letter from ids alone. Python sets the rounds.

import { ask } from "../../../engine/ask.js";
import { html, nothing } from "../../../lit.js";
import { onStep } from "../../../parts/controls/keys.js";
import { number } from "../../../parts/numbers.js";
import { parts } from "../../../parts/tokens/chips.js";
import { answered } from "../../../parts/waiting.js";
import { current, localFor } from "../../../state/store.js";
import { GPT4O } from "../figures.js";
import {
  countButtons,
  countOf,
  idChip,
  laneFor,
  letterPlural,
  NO_GUESS,
  sought,
  wayToFields,
} from "./common.js";

/** @import { Chip, GameRound, LetterGame } from "../../../../generated/protocol.js" */
/** @import { State } from "../../../state/fields.js" */
/** @typedef {{round: number, guess?: number}} Turn */

/** @type {import("../../../state/store.js").LocalFor<Turn>} */
const turnFor = localFor();

export function startGame() {
  const [, setTurn] = turnFor(sought(current()));
  setTurn({ round: 0 });
}

/** @param {State} state */
export function game(state) {
  const reply = ask("letter_game", { ...GPT4O, ...sought(state) }, laneFor("game", state));
  const [turn = { round: 0 }, setTurn] = turnFor(sought(state));
  return [
    answered(reply, (found) => board(found, state.letter, turn, setTurn)),
    wayToFields(reply),
  ];
}

/**
 * @param {LetterGame} found
 * @param {string} letter
 * @param {Turn} turn
 * @param {(turn: Turn) => void} setTurn
 */
function board({ rounds, told, highest }, letter, { round, guess }, setTurn) {
  const asked = rounds[round];
  const isAnswered = guess !== undefined;
  const isLast = round === rounds.length - 1;
  onStep((direction) => {
    if (direction > 0 && !isAnswered) setTurn({ round, guess: NO_GUESS });
    else if (direction > 0 && !isLast) setTurn({ round: round + 1 });
    else if (direction < 0 && isAnswered) setTurn({ round });
    else if (direction < 0 && round > 0) setTurn({ round: round - 1, guess: NO_GUESS });
    else return false;
    return true;
  });
  /** @param {number} count */
  function choose(count) {
    if (!isAnswered) setTurn({ round, guess: count });
  }
  const onward = html`<button class=${isLast ? "quiet" : "strong"} ?hidden=${!isAnswered}
    @click=${() => setTurn({ round: isLast ? 0 : round + 1 })}>
    ${isLast ? "Play again" : "Another word"}
  </button>`;
  const known = isAnswered ? (rounds[round + 1]?.told ?? told) : asked.told;
  return html`<div class="game ${isLast && isAnswered ? "" : "unfinished"}">
    <div class="asked">
      <p class="note">
        Word ${round + 1} of ${rounds.length}, as ids. How many ${letterPlural(letter)} does it have?
        The table may help.
      </p>
      <p class="ids">${asked.chips.map(idChip)}</p>
      ${countButtons({ highest, right: asked.count, guess }, choose)}
      <div class="result">
        <p role="status">${isAnswered ? verdict(asked, letter, guess, isLast) : nothing}</p>
        ${onward}
      </div>
    </div>
    ${table(known, isAnswered ? asked.chips : [], letter)}
  </div>`;
}

/** @param {GameRound} round @param {string} letter @param {number} guess @param {boolean} isOwn */
function verdict({ word, count, chips, is_known, stem }, letter, guess, isOwn) {
  const answer = html`<b>“<bdi>${word}</bdi>” has ${countOf(count, letter)}.</b>`;
  if (is_known) {
    const sum = chips.map(({ holds = 0 }) => number(holds)).join(" + ");
    return html`${guess === count ? "Right:" : ""} ${answer} The table had every id: ${sum}.`;
  }
  if (isOwn) return html`${answer} If you knew, you remembered the id. A model must do that too.`;
  if (stem) return html`${answer} It looks like “${stem}”, but its id does not.`;
  return html`${guess === count ? "Lucky:" : ""} ${answer} The id was new, so you had to guess.`;
}

/** @param {Chip[]} known @param {Chip[]} used @param {string} letter */
function table(known, used, letter) {
  const rows = known.map(
    (chip) => html`<tr class=${used.some(({ id }) => id === chip.id) ? "used" : ""}>
      <td>${idChip(chip)}</td><td class="marked">${parts(chip.parts)}</td><td>${chip.holds}</td>
    </tr>`,
  );
  return html`<table class="told">
    <caption>What you have been told</caption>
    <thead><tr><th>id</th><th>token</th><th>${letterPlural(letter)}</th></tr></thead>
    <tbody>${rows}</tbody>
  </table>`;
}
