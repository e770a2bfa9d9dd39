// Messages through a model's own chat template, and what that costs.

import { ask } from "../../../engine/ask.js";
import { subjectOf, tokenizerOf } from "../../../engine/requests.js";
import { html, nothing } from "../../../lit.js";
import {
  checkbox,
  copyButton,
  fieldOf,
  iconButton,
  optionList,
} from "../../../parts/controls/controls.js";
import { fileButton } from "../../../parts/controls/files.js";
import { icon } from "../../../parts/controls/icons.js";
import { textBox } from "../../../parts/controls/text-box.js";
import { counted, number } from "../../../parts/numbers.js";
import { drawGroup, groups, tokenWithId } from "../../../parts/tokens/chips.js";
import { answered } from "../../../parts/waiting.js";
import { chooseTokenizer } from "../../../state/actions.js";
import { bundled, titleOf } from "../../../state/catalog.js";
import { set } from "../../../state/store.js";
import { addTo } from "../../dialogs/add.js";
import { rendered } from "./chat-template.js";

/** @import { Chip } from "../../../engine/replies.js" */
/** @import { State } from "../../../state/fields.js" */
/** @import { Message, Template } from "./chat-template.js" */

const ROLES = { system: "system", user: "user", assistant: "assistant" };
const EXAMPLE = [{ role: "user", content: "How many r's are in strawberry?" }];

/** @param {State} state */
export function chat(state) {
  const reply = ask("chat_template", { tokenizer: tokenizerOf(state) });
  return answered(reply, (/** @type {Template} */ template) =>
    template.source ? [editor(state), outcome(state, template)] : noTemplate(state),
  );
}

/** @param {State} state */
function noTemplate(state) {
  const other = bundled("smollm2");
  const added = state.added.find(({ name }) => name === state.tokenizer);
  return html`<p class="prose">
      ${titleOf(state)} comes with no chat template. A chat model’s is in its
      tokenizer_config.json or chat_template.jinja: add that file along with its tokenizer.
    </p>
    <div class="buttons">
      ${added ? fileButton("Open its template…", (files) => addTo(added, files), { multiple: true }) : nothing}
      ${other ? html`<button class="quiet" @click=${() => chooseTokenizer(other.name)}>Try ${other.title}</button>` : nothing}
    </div>`;
}

/** @param {State} state @returns {Message[]} */
function messagesOf(state) {
  try {
    /** @type {unknown[][]} */
    const pairs = JSON.parse(state.messages);
    return pairs.map(([role, content]) => ({
      role: `${role}`,
      content: `${content}`.toWellFormed(),
    }));
  } catch {
    return EXAMPLE;
  }
}

/** @param {State} state */
function editor(state) {
  const messages = messagesOf(state);
  /** @param {Message[]} changed */
  const keep = (changed) =>
    set({ messages: JSON.stringify(changed.map(({ role, content }) => [role, content])) });
  const role = messages.at(-1)?.role === "user" ? "assistant" : "user";
  return html`${messages.map((message, at) => {
    /** @param {Partial<Message>} changes */
    const edit = (changes) => keep(messages.with(at, { ...message, ...changes }));
    return html`<div class="message">
        <select aria-label="Role ${at + 1}"
          @change=${(/** @type {Event} */ event) => edit({ role: fieldOf(event).value })}>
          ${optionList({ ...ROLES, [message.role]: message.role }, message.role)}
        </select>
        <div>${textBox(`Message ${at + 1}`, message.content, (content) => edit({ content }), { rows: 1 })}</div>
        ${iconButton("close", `Remove message ${at + 1}`, () => keep(messages.toSpliced(at, 1)), messages.length === 1)}
      </div>`;
  })}
    <div class="fields">
      <button class="quiet" @click=${() => keep([...messages, { role, content: "" }])}>
        ${icon("plus")}Add a message
      </button>
      ${checkbox("Open the assistant’s reply", state.reply, (reply) => set({ reply }))}
    </div>`;
}

/** @param {State} state @param {Template} template */
function outcome(state, template) {
  const messages = messagesOf(state);
  const { text, marked, error } = rendered(template, messages, state.reply);
  if (error) return html`<p class="problem" role="alert">${error}</p>`;
  if (text === undefined) return html`<p class="working">Rendering…</p>`;
  const contents = messages.map(({ content }) => content);
  return answered(
    ask("chat", { ...subjectOf(state), text, marked, contents }),
    (/** @type {{chips: Chip[], overhead: number, warnings: string[]}} */ found) => html`
      <p id="overhead"><b>${number(found.overhead)}</b> of ${counted(found.chips.length, "token")} are overhead.
        <span class="muted">Only the tokens of your messages are in colour.</span></p>
      <div class="buttons">
        ${copyButton("Copy the chat’s ids", () => found.chips.map(({ id }) => id).join(", "))}
        ${copyButton("Copy the prompt", () => text)}
      </div>
      ${found.warnings.map((warning) => html`<p class="problem">${warning}</p>`)}
      <p class="chips wrapped" id="chat">${groups(found.chips).map(
        (group) =>
          html`${drawGroup(group, tokenWithId)}${group.chips.at(-1)?.breaks ? html`<br>` : nothing}`,
      )}</p>`,
  );
}
