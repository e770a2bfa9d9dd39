// A student's sheet. It takes the place of the Train view, whose steps would show the key.

import { ask } from "../../../engine/ask.js";
import { sendable } from "../../../engine/transfer.js";
import { html, nothing } from "../../../lit.js";
import { textField } from "../../../parts/controls/controls.js";
import { saveFile } from "../../../parts/export/save-file.js";
import { answered } from "../../../parts/waiting.js";
import { local, set } from "../../../state/store.js";
import { answerBox, reading } from "./answer.js";
import { question } from "./printed.js";

/** @import { StudentSheet } from "../../../../generated/protocol.js" */
/** @import { State } from "../../../state/fields.js" */

/** The answer that the student last asked to have checked. */
const [checked, setChecked] = local({ file: "" });

/** @param {State} state */
export function sheet(state) {
  const hint = "such as 7-5-S64";
  const code = html`<div class="fields">
    ${textField("Sheet code", state.sheet, (typed) => set({ sheet: typed }), { hint })}
  </div>`;
  if (!state.sheet.trim()) return code;
  const reply = ask("sheet", { code: state.sheet, answer: sendable(state.answer) });
  return html`${code}${answered(
    reply,
    (found) => html`<div class="workshop halves student-sheet">
      ${question(found.question)}
      <div class="stack">${answerBox(state, reply)}${handingIn(found, reply.busy)}</div>
    </div>`,
  )}`;
}

/** @param {StudentSheet} found @param {boolean} isStale */
function handingIn({ question: { unseen }, lines, tokens, right, hint, file, file_name }, isStale) {
  const word = html`<li>
    <span></span><span>${unseen}: ${tokens.map((token) => html`<code>${token}</code> `)}</span>
  </li>`;
  const verdict = html`<p id="marking" role="status" class=${right ? "praise" : "problem"}>
    ${hint}
  </p>`;
  const howToEnd = html`<p class="note">
    End with the word and its tokens, with spaces between them: <code>${unseen}: …</code>
  </p>`;
  return html`${tokens.length > 0 ? nothing : howToEnd}
    ${reading(lines, tokens.length > 0 ? word : nothing)}
    ${checked.file === file ? verdict : nothing}
    <div class="buttons">
      <button class="strong" ?disabled=${isStale} @click=${() => saveFile(file_name, file)}>
        Save my answer
      </button>
      <button class="quiet" @click=${() => setChecked({ file })}>Check it</button>
    </div>`;
}
