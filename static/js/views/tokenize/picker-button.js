// The button that names the tokenizer and opens the picker.

import { html, nothing } from "../../lit.js";
import { icon } from "../../parts/controls/icons.js";
import { bundled, titleOf } from "../../state/catalog.js";
import { findAdded } from "../../state/library.js";
import { pickTokenizer } from "../dialogs/picking.js";

/** @param {import("../../state/fields.js").State} state */
export function pickerButton(state) {
  const detail = findAdded(state.tokenizer)?.fingerprint ?? bundled(state.tokenizer)?.name;
  return html`<div class="field">
    <span id="picker-label">Tokenizer</span>
    <button id="picker" class="dropdown" aria-haspopup="dialog"
      aria-labelledby="picker-label picker" @click=${() => pickTokenizer()}>
      <span>${titleOf(state)}</span>${detail ? html`<code>${detail}</code>` : nothing}
      ${icon("down")}
    </button>
  </div>`;
}
