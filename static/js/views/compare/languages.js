// Who pays more? One text in many languages, in tokens relative to English.

import { ask } from "../../engine/ask.js";
import { html, nothing, styleMap } from "../../lit.js";
import { counted, decimal } from "../../parts/numbers.js";
import { row } from "../../parts/tokens/chips.js";
import { answered } from "../../parts/waiting.js";
import { catalog } from "../../state/catalog.js";
import { set } from "../../state/store.js";
import { chooser, namesFor, sentence, sideOf } from "./inputs.js";

/** @import { Chip } from "../../engine/replies.js" */
/** @import { State } from "../../state/fields.js" */

/** @typedef {{code: string, name: string, costs: {ratio: number, writes: boolean}[]}} Language */
/** @typedef {{sentence: string, names: string[], articles: number, languages: Language[]}} Chart */
/** @typedef {{name: string, count: number, english: number, chips: Chip[], more: number}} Row */
/** @typedef {{name: string, text: string, lang: string, dir: string, tokenizers: Row[]}} Sample */

const WANTED = { least: 1, most: 6 };

/** @param {State} state */
export function languages(state) {
  return [
    chooser(state, namesFor(state, catalog.examples.languages, WANTED), WANTED),
    whoPays(state),
  ];
}

/** Without the choice of tokenizers, as a lesson shows it. @param {State} state */
export function whoPays(state) {
  const names = namesFor(state, catalog.examples.languages, WANTED);
  const tokenizers = names.map((name) => sideOf(state, name));
  const code = state.language || catalog.examples.language.code;
  return answered(
    ask("languages", { tokenizers }),
    (/** @type {Chart} */ found) => html`${sentence(found.sentence)}
      <div class="workshop halves">
        ${chart(found, code)}
        <div id="language">${answered(ask("language", { tokenizers, code }), sample)}</div>
      </div>
      <p class="note">
        The ${found.articles} articles of the Universal Declaration of Human Rights that all of these
        translations have. It is one formal text, and translators differ in length too.
      </p>`,
  );
}

/** Dearest first, and last what the first tokenizer cannot write.
 * @param {Chart} found @param {string} chosen */
function chart({ names, languages: all }, chosen) {
  const top = Math.max(
    1,
    ...all.flatMap(({ costs }) => costs.map((cost) => (cost.writes ? cost.ratio : 0))),
  );
  const written = all.filter(({ costs }) => costs[0].writes);
  /** @param {string} language */
  function choose(language) {
    set({ language });
    document.getElementById("language")?.scrollIntoView({ block: "nearest" });
  }
  return html`<div class="ratios scrolls" id="ratios" style=${styleMap({ "--columns": names.length })}>
    <p><span>Times English</span>${names.map((name) => html`<span>${name}</span>`)}</p>
    ${[...written.toReversed(), ...all.slice(written.length)].map(
      ({
        code,
        name,
        costs,
      }) => html`<button aria-pressed=${code === chosen} @click=${() => choose(code)}>
        <span>${name}</span>
        ${costs.map(({ ratio, writes }, at) =>
          writes
            ? html`<span><span class="bar" style=${styleMap({ "--share": (ratio / top) * 0.7 })}></span><span class="unseen">${names[at]}</span> ${decimal(ratio, 1)}</span>`
            : html`<span class="muted">can’t write it</span>`,
        )}
      </button>`,
    )}
  </div>`;
}

/** @param {Sample} found */
function sample({ name, text, lang, dir, tokenizers }) {
  return html`<div class="stack">
    <h3>Article 1 in ${name}</h3>
    <p lang=${lang} dir=${dir}>${text}</p>
    ${tokenizers.map(
      (each) => html`<figure>
        <figcaption>${each.name}: <b>${counted(each.count, "token")}</b>, against ${each.english} in English</figcaption>
        <div class="excerpt scrolls" tabindex="0" role="group" aria-label="Tokens under ${each.name}">
          ${row(each.chips)}${each.more ? " …" : nothing}
        </div>
      </figure>`,
    )}
  </div>`;
}
