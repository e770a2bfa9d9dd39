// Saving the tokenizer as a file.

import { ask, askOnce } from "../../engine/ask.js";
import { subjectOf, tokenizerOf } from "../../engine/requests.js";
import { html } from "../../lit.js";
import { local } from "../../state/store.js";
import { saveFile } from "../controls/files.js";
import { answered } from "../waiting.js";

/** @import { State } from "../../state/fields.js" */

const FILES = [
  ["tokenizer.json", ".json", "The whole tokenizer, for the tokenizers library and for BPE Lab."],
  ["ranks.tiktoken", ".tiktoken", "Its tokens by rank, for tiktoken."],
  ["merges.txt", ".txt", "The merge list alone."],
];
const [saved, setSaved] = local({ of: "", note: "" });

/** @param {State} state */
export function save(state) {
  const of = JSON.stringify(subjectOf(state));
  /** @param {string} name @param {string} extension */
  async function download(name, extension) {
    setSaved({ of: of + name, note: "Writing…" });
    try {
      const { text, note } = await askOnce("save", { ...subjectOf(state), extension });
      saveFile(name, text);
      setSaved({ of: of + name, note: `Saved. ${note}` });
    } catch (error) {
      setSaved({ of: of + name, note: `Not saved. ${/** @type {Error} */ (error).message}` });
    }
  }
  return html`<h3>The tokenizer, as the slider leaves it</h3>
    <ul class="downloads">
      ${FILES.map(
        ([name, extension, note]) => html`<li>
          <button class="quiet" @click=${() => download(name, extension)}>Save ${name}</button>
          <span class=${saved.of === of + name ? "" : "muted"} aria-live="polite">
            ${saved.of === of + name ? saved.note : note}
          </span>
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
