// The strawberry panel: the letters that a person sees, and the tokens that bury them.

import { ask } from "../../engine/ask.js";
import { atSlider } from "../../engine/requests.js";
import { html, live, nothing } from "../../lit.js";
import { onValue } from "../../parts/controls/controls.js";
import { drafts } from "../../parts/controls/examples.js";
import { counted, number } from "../../parts/numbers.js";
import { parts, row, tokenWithId } from "../../parts/tokens/chips.js";
import { fading, status } from "../../parts/waiting.js";
import { openLesson, showExample } from "../../state/actions.js";
import { bundled, catalog } from "../../state/catalog.js";
import { set } from "../../state/store.js";

/** @import { Chip, Letters } from "../../../generated/protocol.js" */
/** @import { State } from "../../state/fields.js" */

const FORMS = /** @type {const} */ (["bare", "mid-sentence", "capitalised", "spelled out"]);
const REAL = { name: "o200k_base", title: "GPT-4o" };

/** The chosen tokenizer, and beside it GPT-4o unless they are the same. @param {State} state */
function askBoth(state) {
  const sought = { word: state.word.toWellFormed(), letter: state.letter.toWellFormed() };
  const same = bundled(state.tokenizer)?.name === REAL.name && state.merges === null;
  const own = ask("letters", { ...atSlider(state), ...sought });
  const real = { tokenizer: { name: REAL.name }, ...sought };
  if (same) return [{ title: REAL.title, reply: own }];
  return [
    { title: "This tokenizer", reply: own },
    { title: REAL.title, reply: ask("letters", real, "real letters") },
  ];
}

/** @param {State} state */
export function letters(state) {
  const asked = askBoth(state);
  const seen = asked[0].reply.result;
  /** @param {"word" | "letter"} key @param {string} label */
  const field = (key, label) =>
    html`<input class=${key} type="text" aria-label=${label} spellcheck="false" autocapitalize="off"
      autocomplete="off" maxlength=${catalog.limits.longest_word} .value=${live(state[key])}
      @input=${onValue((typed) => set({ [key]: typed }))}>`;
  return html`<div class="letters" id="letters">
    <div class="spread">
      <p class="sought">Count ${field("letter", "Letter")} in ${field("word", "Word")}</p>
      ${state.view === "tokenize" && !state.embed ? why(state) : nothing}
    </div>
    ${drafts(state, "word")}${seen ? youSee(seen) : nothing}
    ${asked.map(({ title, reply }) => {
      const chips = reply.result?.forms["mid-sentence"];
      if (!chips) return reply === asked[0].reply || seen ? status(reply) : nothing;
      return html`<figure class="answer ${fading(reply)}" aria-busy=${reply.busy}>
        <figcaption>${title}, mid-sentence: <b>${counted(chips.length, "token")}</b></figcaption>
        ${row(chips, tokenWithId)}
      </figure>`;
    })}
  </div>`;
}

/** The lesson takes up the user's word. @param {State} state */
function why({ word, letter }) {
  function open() {
    openLesson("strawberry");
    showExample("word", { word, letter });
  }
  return html`<p class="note backstage">A model gets the ids, not the letters.
    <button class="link" @click=${open}>Why it miscounts</button></p>`;
}

/** @param {Letters} seen */
function youSee({ count, length, groups }) {
  const all = groups.flatMap((group) => group.characters);
  const spelled = all.map((letter) => html`<span>${parts(letter)}</span>`);
  return html`<figure>
    <figcaption>You see <b>${number(count)}</b> in ${counted(length, "letter")}</figcaption>
    <span class="spelled">${spelled}</span>
  </figure>`;
}

/** The word in each of its forms. @param {State} state */
export function letterForms(state) {
  const asked = askBoth(state).flatMap(({ title, reply }) =>
    reply.result ? [{ title, forms: reply.result.forms }] : [],
  );
  const columns = FORMS.map((form) => {
    const figures = asked.map(
      ({ title, forms }) => html`<figure>
        <figcaption>${title}: ${buried(forms[form])}</figcaption>${row(forms[form], tokenWithId)}
      </figure>`,
    );
    return html`<div><h3>${form}</h3>${figures}</div>`;
  });
  return html`<div class="forms">${columns}</div>
    <p class="prose">
      A model is given the ids, not the letters, and the same word gets other ids with a space or a
      capital in front. To count letters it must have learned how each token is spelled. Spelling
      the word out gives each letter a token, which is why that helps.
    </p>
    <p class="prose">
      Tokenization is one cause of miscounting, and not the only one. Models can often spell a word
      that they then miscount: counting in a single step is hard for them too.
    </p>`;
}

/** @param {Chip[]} chips */
function buried(chips) {
  const holders = chips.filter((chip) => chip.holds).length;
  if (holders === 0) return counted(chips.length, "token");
  if (chips.length === 1) return "all inside one token";
  return `${counted(chips.length, "token")}, ${number(holders)} with the letter`;
}
