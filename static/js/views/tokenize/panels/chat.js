// Messages through a model's own chat template, and what that costs.

import { ask } from "../../../engine/ask.js";
import { atSlider, tokenizerOf } from "../../../engine/requests.js";
import { html, nothing } from "../../../lit.js";
import {
  checkbox,
  copyButton,
  iconButton,
  onValue,
  optionList,
} from "../../../parts/controls/controls.js";
import { drafts } from "../../../parts/controls/examples.js";
import { fileButton } from "../../../parts/controls/files.js";
import { icon } from "../../../parts/controls/icons.js";
import { textBox } from "../../../parts/controls/text-box.js";
import { counted, number } from "../../../parts/numbers.js";
import { drawGroup, groups, tokenWithId } from "../../../parts/tokens/chips.js";
import { answered } from "../../../parts/waiting.js";
import { chooseTokenizer } from "../../../state/actions.js";
import { bundled, titleOf } from "../../../state/catalog.js";
import { findAdded } from "../../../state/library.js";
import { set } from "../../../state/store.js";
import { addTo } from "../../dialogs/add.js";
import { rendered } from "./chat-template.js";

/** @import { ChatTokens } from "../../../../generated/protocol.js" */
/** @import { State } from "../../../state/fields.js" */
/** @import { Message, Template } from "./chat-template.js" */

const ROLES = { system: "system", user: "user", assistant: "assistant" };
const EXAMPLE = [{ role: "user", content: "How many r's are in strawberry?" }];

/** @param {State} state */
export function chat(state) {
  return answered(ask("chat_template", { tokenizer: tokenizerOf(state) }), ({ source, tokens }) =>
    source ? [editor(state), outcome(state, { source, tokens })] : noTemplate(state),
  );
}

/** @param {State} state */
function noTemplate(state) {
  const added = findAdded(state.tokenizer);
  const other = bundled("smollm2");
  const offers = [];
  if (added) {
    offers.push(
      fileButton("Open its template…", (files) => addTo(added, files), { multiple: true }),
    );
  }
  if (other) {
    const choose = () => chooseTokenizer(other.name);
    offers.push(html`<button class="quiet" @click=${choose}>Try ${other.title}</button>`);
  }
  return html`<p class="prose">
      ${titleOf(state)} comes with no chat template. A chat model’s is in its
      tokenizer_config.json or chat_template.jinja: add that file along with its tokenizer.
    </p>
    <div class="buttons">${offers}</div>`;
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

/** @param {Message[]} messages */
function keep(messages) {
  set({ messages: JSON.stringify(messages.map(({ role, content }) => [role, content])) });
}

/** @param {State} state */
function editor(state) {
  const messages = messagesOf(state);
  const role = messages.at(-1)?.role === "user" ? "assistant" : "user";
  return html`${messages.map(messageEditor)}
    <div class="fields">
      <button class="quiet" @click=${() => keep([...messages, { role, content: "" }])}>
        ${icon("plus")}Add a message
      </button>
      ${checkbox("Open the assistant’s reply", state.reply, (reply) => set({ reply }))}
      ${drafts(state, "messages")}
    </div>`;
}

/** @param {Message} message @param {number} at @param {Message[]} messages */
function messageEditor(message, at, messages) {
  /** @param {Partial<Message>} changes */
  const edit = (changes) => keep(messages.with(at, { ...message, ...changes }));
  /** @param {string} content */
  const type = (content) => edit({ content });
  const remove = () => keep(messages.toSpliced(at, 1));
  return html`<div class="message">
    <select aria-label="Role ${at + 1}" @change=${onValue((role) => edit({ role }))}>
      ${optionList({ ...ROLES, [message.role]: message.role }, message.role)}
    </select>
    <div>${textBox(`Message ${at + 1}`, message.content, type, { box: "messages", rows: 1 })}</div>
    ${iconButton("close", `Remove message ${at + 1}`, remove, messages.length === 1)}
  </div>`;
}

/** @param {State} state @param {Template} template */
function outcome(state, template) {
  const messages = messagesOf(state);
  const { text, marked = "", error } = rendered(template, messages, state.reply);
  if (error) return html`<p class="problem" role="alert">${error}</p>`;
  if (text === undefined) return html`<p class="working">Rendering…</p>`;
  const contents = messages.map(({ content }) => content);
  const reply = ask("chat", { ...atSlider(state), text, marked, contents });
  return answered(reply, (found) => cost(found, text));
}

/** @param {ChatTokens} found @param {string} prompt */
function cost({ chips, overhead, warnings }, prompt) {
  const tokens = groups(chips).map((group) => [
    drawGroup(group, tokenWithId),
    group.chips.at(-1)?.breaks ? html`<br>` : nothing,
  ]);
  return html`<p id="overhead">
      <b>${number(overhead)}</b> of ${counted(chips.length, "token")} are overhead.
      <span class="muted">Only the tokens of your messages are in colour.</span>
    </p>
    <div class="buttons">
      ${copyButton("Copy the chat’s ids", () => chips.map(({ id }) => id).join(", "))}
      ${copyButton("Copy the prompt", () => prompt)}
    </div>
    ${warnings.map((warning) => html`<p class="problem">${warning}</p>`)}
    <p class="chips wrapped" id="chat">${tokens}</p>`;
}
