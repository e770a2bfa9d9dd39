// The frame around every view.

import { html, nothing } from "../lit.js";
import { iconButton } from "../parts/controls/controls.js";
import { dialog, undoButton } from "../parts/controls/dialog.js";
import { present } from "../parts/controls/keys.js";
import { lazy } from "../parts/lazy.js";
import { percent } from "../parts/numbers.js";
import { openView } from "../state/actions.js";
import { set } from "../state/store.js";
import { footer } from "./footer.js";
import { withCompare, withLearn, withTrain } from "./lazy-views.js";
import { tokenize } from "./tokenize/tokenize.js";

/** @import { State } from "../state/fields.js" */

const withEmbed = lazy(() => import("./embed.js"));
const withShare = lazy(() => import("./dialogs/share.js"));
const withPicker = lazy(() => import("./dialogs/picker.js"));

/** @type {Record<State["view"], {title: string, draw: (state: State) => unknown}>} */
const VIEWS = {
  tokenize: { title: "Tokenize", draw: tokenize },
  train: { title: "Train", draw: (state) => withTrain(({ train }) => train(state)) },
  compare: { title: "Compare", draw: (state) => withCompare(({ compare }) => compare(state)) },
  learn: { title: "Learn", draw: (state) => withLearn(({ learn }) => learn(state)) },
};

/** @type {Record<string, {title: string, draw: (state: State) => unknown}>} */
const DIALOGS = {
  share: { title: "Share this", draw: (state) => withShare(({ share }) => share(state)) },
  picker: {
    title: "Choose a tokenizer",
    draw: (state) => withPicker(({ picker }) => picker(state)),
  },
};

/** @param {State} state @param {() => Promise<void>} clearWork */
export function page(state, clearWork) {
  const view = VIEWS[state.view];
  const open = DIALOGS[state.dialog];
  document.title = state.view === "tokenize" ? "BPE Lab" : `${view.title} · BPE Lab`;
  const content = state.embed ? withEmbed(({ embed }) => embed(state)) : view.draw(state);
  return html`${state.embed ? nothing : header(state)}
    <main class=${state.embed ? "embedded" : ""}>
      <h1 class="unseen">${view.title}</h1>
      ${messages(state)}${content}${state.embed ? loading(state.engine) : nothing}
    </main>
    ${state.embed ? nothing : footer(clearWork)}
    ${open ? dialog(open.title, open.draw(state), state.message) : nothing}`;
}

/** @param {State} state */
function header(state) {
  const views = /** @type {State["view"][]} */ (Object.keys(VIEWS));
  const keys = html`<span class="muted keys">Use the arrow keys or a clicker. Esc to leave.</span>`;
  return html`<header>
    <span class="logo"><span class="c1">B</span><span class="c5">PE</span><span
      class="c8">Lab</span></span>
    <nav aria-label="Views">${views.map((view) => viewLink(view, view === state.view))}</nav>
    ${loading(state.engine)}
    <div class="buttons">
      ${state.present ? keys : nothing}
      <button class="quiet" @click=${() => set({ dialog: "share", message: null })}>Share</button>
      <button class="quiet" aria-pressed=${state.present} @click=${() => present(!state.present)}>
        Present
      </button>
    </div>
  </header>`;
}

/** @param {State["view"]} view @param {boolean} isCurrent */
function viewLink(view, isCurrent) {
  /** @param {MouseEvent} event */
  function go(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return; // It opens in another tab.
    event.preventDefault();
    openView(view);
  }
  return html`<a href="#v=1&view=${view}" aria-current=${isCurrent ? "page" : "false"}
    @click=${go}>${VIEWS[view].title}</a>`;
}

/** @param {State["engine"]} engine */
function loading({ phase, label, fraction }) {
  if (phase !== "loading") return nothing;
  const progress = fraction < 1 ? ` ${percent(Math.floor(fraction * 100) / 100)}` : "…";
  return html`<p class="loading">
    <span>${label}${progress}</span>
    <progress aria-label=${label} value=${fraction}></progress>
  </p>`;
}

/** An open dialog shows the message itself. @param {State} state */
function messages({ engine, message, dialog: open }) {
  const failure = html`<p class="banner" role="alert">${engine.message}</p>`;
  const notice = html`<div class="toast" role="alert">
    <p>${message?.text} ${undoButton(message)}</p>
    ${iconButton("close", "Dismiss", () => set({ message: null }))}
  </div>`;
  return [engine.phase === "failed" ? failure : nothing, message && !open ? notice : nothing];
}
