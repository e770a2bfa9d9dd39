// Saving the tokenizer as a file, and what is on screen as a picture.

import { tell } from "../../actions.js";
import { ask, askOnce } from "../../engine/query.js";
import { html, nothing } from "../../lit.js";
import { saveFile } from "../../parts/files.js";
import { answered } from "../../parts/waiting.js";
import { subjectOf, tokenizerOf } from "../../requests.js";

/** @import { State } from "../../state.js" */

const FILES = [
  ["tokenizer.json", ".json", "The whole tokenizer, for the tokenizers library and for BPE Lab."],
  ["ranks.tiktoken", ".tiktoken", "Its tokens by rank, for tiktoken."],
  ["merges.txt", ".txt", "The merge list alone."],
];

/** @param {State} state */
export function save(state) {
  /** @param {string} name @param {string} extension */
  async function download(name, extension) {
    const { text, note } = await askOnce("save", { ...subjectOf(state), extension });
    saveFile(name, text);
    tell(note ?? "");
  }
  return html`<h3>The tokenizer, as the slider leaves it</h3>
    <ul class="downloads">
      ${FILES.map(
        ([name, extension, note]) => html`<li>
          <button class="quiet" @click=${() => download(name, extension).catch(tell)}>Save ${name}</button>
          <span class="muted">${note}</span>
        </li>`,
      )}
    </ul>
    ${answered(
      ask("identify", { tokenizer: tokenizerOf(state) }),
      ({ fingerprint }) => html`<p class="note">
        With all merges, its fingerprint is <code id="fingerprint">${fingerprint}</code>.
        Whoever sees the same one has the same tokenizer.
      </p>`,
    )}`;
}

/** Offers those of the two that are on the page. */
export function pictures() {
  /** @param {string} title @param {string} selector @param {string} name */
  function offer(title, selector, name) {
    const element = () => /** @type {HTMLElement | null} */ (document.querySelector(selector));
    /** @param {"svg" | "png"} format */
    async function download(format) {
      const shown = element();
      if (!shown) throw new Error("That is no longer on the page. Select a token first.");
      const { picture } = await import("../../parts/picture.js");
      saveFile(`${name}.${format}`, await picture(shown, format));
    }
    if (!element()) return nothing;
    return html`<div class="buttons" role="group" aria-label=${title}>
      <span>${title}</span>
      <button class="quiet" @click=${() => download("svg").catch(tell)}>SVG</button>
      <button class="quiet" @click=${() => download("png").catch(tell)}>PNG</button>
    </div>`;
  }
  const offers = [
    offer("Token strip", "#tokens", "tokens"),
    offer("Merge tree", ".tree", "merge-tree"),
  ];
  if (offers.every((each) => each === nothing)) return nothing;
  return html`<h3>Pictures for slides</h3><div class="fields">${offers}</div>`;
}
