// The Tokenize view: type text, see its tokens, drag the merges.

import { html } from "../../lit.js";
import { examples } from "../../parts/controls/examples.js";
import { textFileButton } from "../../parts/controls/text-box.js";
import { typeText } from "../../state/actions.js";
import { catalog, textOf } from "../../state/catalog.js";
import { userTextBox } from "../user-text.js";
import { glimpse, inspector } from "./inspector.js";
import { letters } from "./letters.js";
import { pickerButton } from "./picker-button.js";
import { tokenizePanels } from "./tokenize-panels.js";
import { askTokens, lastMerge, tokensAndSlider } from "./tokens.js";

const EXAMPLES = {
  strawberry: { text: catalog.corpora.starter.text },
  code: { text: "def greet(user_id):\n    return getUserById(user_id).name" },
  emoji: { text: "Berries 🍓🫐 for the family 👨‍👩‍👧" },
  Chinese: { text: "草莓里有几个字母？" },
  UUID: { text: "3f2b8c1e-9a47-4d06-b5e3-7c1a0f92d84b" },
};

/** @param {import("../../state/fields.js").State} state */
export function tokenize(state) {
  const asked = askTokens(state);
  const shown = { text: textOf(state) };
  const more = textFileButton("a file…", "text", typeText, "pill");
  return html`<div class="workbench">
      <section class="bench" aria-label="Tokenizing">
        <div class="spread">
          ${pickerButton(state)}${examples(state, "text", EXAMPLES, { shown, more })}
        </div>
        ${userTextBox(state)}${tokensAndSlider(state, asked, glimpse(state, asked))}
      </section>
      <aside class="side" aria-label="The selected token">${inspector(state, asked)}</aside>
      <section class="below" aria-label="Counting letters">
        ${letters(state)}${lastMerge(asked.tokens.result?.about)}
      </section>
    </div>
    ${tokenizePanels(state, asked.tokens.result)}`;
}
