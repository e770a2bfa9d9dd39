// The list of tokenizers, searched by the names of the models that use them.

import { html, live, nothing, ref } from "../../lit.js";
import { fieldOf, iconButton } from "../../parts/controls/controls.js";
import { closeDialog } from "../../parts/controls/dialog.js";
import { icon } from "../../parts/controls/icons.js";
import { chooseCorpus, chooseTokenizer } from "../../state/actions.js";
import { bundled, catalog, corpusTitle } from "../../state/catalog.js";
import { removeFromLibrary } from "../../state/library.js";
import { local } from "../../state/store.js";
import { addition } from "./add.js";

/** @import { State } from "../../state/fields.js" */

/**
 * @typedef {object} Entry
 * @property {string} group
 * @property {string} name
 * @property {string} title
 * @property {string} detail
 * @property {string[]} also other names to be found by
 * @property {() => void} [choose]
 * @property {() => void} [remove]
 */

const [search, setSearch] = local({ text: "" });

/** @param {State} state */
export function picker(state) {
  const entries = entriesOf(state).filter(matches);
  const chosen = bundled(state.tokenizer)?.name ?? state.tokenizer;
  /** @param {KeyboardEvent} event */
  function onKey(event) {
    if (event.key !== "Enter" || entries.length === 0) return;
    event.preventDefault();
    choose(entries.find(({ name }) => name === bundled(search.text.trim())?.name) ?? entries[0]);
  }
  return html`<input type="search" aria-label="Search by model" placeholder="Search by model: gpt-4o, bert…"
      ${ref(focusOnce)} spellcheck="false" autocapitalize="off" .value=${live(search.text)} @keydown=${onKey}
      @input=${(/** @type {Event} */ event) => setSearch({ text: fieldOf(event).value })}>
    <div class="entries">
      ${[...new Set(entries.map(({ group }) => group))].map(
        (group) => html`<h3>${group}</h3>
          <ul>${entries.filter((entry) => entry.group === group).map((entry) => item(entry, chosen))}</ul>`,
      )}
      ${entries.length ? nothing : html`<p class="muted">That model is not built in. Add its tokenizer below.</p>`}
    </div>
    ${addition()}`;
}

/** Not on a phone, whose keyboard would cover the list. @param {Element} [field] */
function focusOnce(field) {
  if (field instanceof HTMLElement && matchMedia("(hover)").matches)
    setTimeout(() => field.focus());
}

/** @param {State} state @returns {Entry[]} */
function entriesOf(state) {
  const trained = { group: "Trained here", also: ["trained", "toy"] };
  const starter = {
    ...trained,
    name: "starter",
    title: catalog.corpora.starter.title,
    detail: "The small tokenizer that this page opens with",
    choose: () => chooseCorpus("starter"),
  };
  return [
    {
      ...trained,
      name: "trained",
      title: corpusTitle(state),
      detail: "A toy, whose training you can watch",
    },
    ...(state.corpus === "starter" ? [] : [starter]),
    ...state.added.map((added) => ({
      ...added,
      group: "Added by you",
      detail: `Fingerprint ${added.fingerprint}`,
      also: [],
      remove: () => void removeFromLibrary(added),
    })),
    ...catalog.tokenizers.map(({ name, title, maker, models }) => ({
      group: maker === "OpenAI" ? maker : "Open models",
      name,
      title,
      detail: [name, ...models.slice(0, 5).map((model) => model.replace("*", ""))].join(", "),
      also: [maker, ...models],
    })),
  ];
}

/** Case, spaces and punctuation do not matter. @param {Entry} entry */
function matches({ name, title, also }) {
  const plain = (/** @type {string} */ text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
  const names = [name, title, ...also].map(plain);
  return (
    bundled(search.text.trim())?.name === name ||
    names.some((each) => each.includes(plain(search.text)))
  );
}

/** @param {Entry} entry */
function choose(entry) {
  if (entry.choose) entry.choose();
  else chooseTokenizer(entry.name);
  setSearch({ text: "" });
  closeDialog();
}

/** @param {Entry} entry @param {string} chosen */
const item = (entry, chosen) =>
  html`<li>
    <button class="entry" aria-current=${entry.name === chosen} @click=${() => choose(entry)}>
      <b>${entry.title}</b><span class="muted">${entry.detail}</span>
      ${entry.name === chosen ? icon("check") : nothing}
    </button>
    ${entry.remove ? iconButton("close", `Remove ${entry.title}`, entry.remove) : nothing}
  </li>`;
