// The button that names the tokenizer and opens the picker.

import { html, nothing } from "../../lit.js";
import { bundled, titleOf } from "../../state/catalog.js";
import { set } from "../../state/store.js";
import { icon } from "./icons.js";

/** @param {import("../../state/fields.js").State} state */
export function pickerButton(state) {
  const added = state.added.find(({ name }) => name === state.tokenizer);
  const detail = added?.fingerprint ?? bundled(state.tokenizer)?.name;
  return html`<div class="field">
    <span id="picker-label">Tokenizer</span>
    <button id="picker" class="dropdown" aria-haspopup="dialog" aria-labelledby="picker-label picker"
      @click=${() => set({ dialog: "picker", message: "" })}>
      <span>${titleOf(state)}</span>${detail ? html`<code>${detail}</code>` : nothing}${icon("down")}
    </button>
  </div>`;
}
