// The Tokenize view: type text, see its tokens, drag the merges.

import { html, nothing } from "../../lit.js";
import { choices } from "../../parts/controls/controls.js";
import { fileButton, readText } from "../../parts/controls/files.js";
import { pickerButton } from "../../parts/controls/picker-button.js";
import { textBox } from "../../parts/controls/text-box.js";
import { showText, typeText } from "../../state/actions.js";
import { EXAMPLES, textOf } from "../../state/catalog.js";
import { glimpse, inspector } from "./inspector.js";
import { letters } from "./letters.js";
import { closer } from "./tokenize-panels.js";
import { askAbout, lastMerge, tokensAndSlider } from "./tokens.js";

/** @import { State } from "../../state/fields.js" */

/** @param {State} state */
export function tokenize(state) {
  const asked = askAbout(state);
  return html`<div class="workbench">
      <section class="bench" aria-label="Tokenizing">
        <div class="spread">${pickerButton(state)}${examples(state)}</div>
        ${userText(state)}${tokensAndSlider(state, asked, glimpse(state, asked))}
      </section>
      <aside class="side" aria-label="The selected token">${inspector(state, asked)}</aside>
      <section class="below" aria-label="Counting letters">
        ${letters(state)}${lastMerge(asked.tokens.result?.about)}
      </section>
    </div>
    ${closer(state, asked.tokens.result)}`;
}

/** @param {State} state */
export const userText = (state, rows = 2) =>
  textBox("Text", textOf(state), typeText, { rows, hint: "Type or paste any text" });

/** @param {State} state */
function examples(state) {
  const text = textOf(state);
  /** @type {Record<string, string>} */
  const texts = { ...(state.ownText && { yours: state.ownText }), ...EXAMPLES };
  const names = Object.keys(texts);
  const chosen = names.find((name) => texts[name] === text) ?? "";
  const options = Object.fromEntries(names.map((name) => [name, name]));
  return html`<div class="examples backstage">
    <span class="muted" aria-hidden="true">Try</span>
    ${choices("Examples", options, chosen, (name) => showText(texts[name]), "pills")}
    ${state.embed ? nothing : fileButton("a file…", async ([file]) => typeText(await readText(file, "text")), { look: "pill" })}
  </div>`;
}
