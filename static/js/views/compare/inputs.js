// What the questions share: choosing tokenizers, and a text with examples.

import { tokenizerOf } from "../../engine/requests.js";
import { html, nothing } from "../../lit.js";
import { choices, fieldOf, iconButton, optionList } from "../../parts/controls/controls.js";
import { fileButton, readText } from "../../parts/controls/files.js";
import { icon } from "../../parts/controls/icons.js";
import { textBox } from "../../parts/controls/text-box.js";
import { bundled, catalog, titleOf } from "../../state/catalog.js";
import { set } from "../../state/store.js";

/** @import { Example } from "../../engine/replies.js" */
/** @import { State } from "../../state/fields.js" */

/**
 * @typedef {object} Wanted how many tokenizers a question takes
 * @property {number} least
 * @property {number} most
 * @property {string[]} [labels] one for each place
 * @property {boolean} [toy] the opening toy may lead too
 */

export const ONE = { least: 1, most: 1 };
const ADD = "add";

/** @param {string} text the answer */
export const sentence = (text) => html`<p class="sentence" id="sentence" role="status">${text}</p>`;

/**
 * The user's choice, or else the example's, led by the tokenizer that the other views show
 * unless that is still the opening toy.
 * @param {State} state
 * @param {Example} example
 * @param {Wanted} wanted
 */
export function namesFor(state, example, { least, most, toy = false }) {
  const usual = (example.tokenizers ?? [example, example.other]).flatMap(
    (each) => each?.tokenizer?.name ?? [],
  );
  const chosen = toy || state.tokenizer !== "trained" || state.corpus !== "starter";
  const shared = chosen ? [bundled(state.tokenizer)?.name ?? state.tokenizer] : [];
  const names = state.among ? state.among.split(",") : [...new Set([...shared, ...usual])];
  const spare = usual.filter((name) => !names.includes(name));
  return [...names, ...spare.slice(0, Math.max(least - names.length, 0))].slice(0, most);
}

/** The shared tokenizer comes as its slider leaves it. @param {State} state @param {string} name */
export function sideOf(state, name) {
  const shared = name === (bundled(state.tokenizer)?.name ?? state.tokenizer);
  return { tokenizer: tokenizerOf(state, name), merges: shared ? state.merges : null };
}

/** @param {State} state @param {string[]} names @param {Wanted} wanted */
export function chooser(state, names, { least, most, labels = [] }) {
  const offered = [
    "trained",
    ...state.added.map(({ name }) => name),
    ...catalog.tokenizers.map(({ name }) => name),
  ];
  /** @param {string[]} changed */
  const keep = (changed) => set({ among: changed.join(",") });
  /** @param {string} name @param {number} at */
  function one(name, at) {
    const known = bundled(name)?.name ?? name;
    const options = [...new Set([...offered, known])].map((each) => [each, titleOf(state, each)]);
    /** @param {Event} event */
    function change(event) {
      const { value } = fieldOf(event);
      if (value === ADD) set({ among: "", dialog: "picker" });
      else keep(names.with(at, value));
    }
    const label = labels[at] ?? (most === 1 ? "Tokenizer" : "");
    const removable = labels.length ? at >= least : names.length > least;
    return html`<span class="field">
      ${label ? html`<span aria-hidden="true">${label}</span>` : nothing}
      <select aria-label=${label || `Tokenizer ${at + 1}`} @change=${change}>
        ${optionList({ ...Object.fromEntries(options), [ADD]: "Add your model…" }, known)}
      </select>
      ${removable ? iconButton("close", `Remove ${titleOf(state, name)}`, () => keep(names.toSpliced(at, 1))) : nothing}
    </span>`;
  }
  const next = offered.slice(1).find((name) => !names.includes(name)) ?? offered[0];
  return html`<div class="fields chooser backstage">
    ${names.map(one)}
    ${names.length < most ? html`<button class="quiet" @click=${() => keep([...names, next])}>${icon("plus")}Another</button>` : nothing}
  </div>`;
}

/** @param {State} state @param {string} usual @param {Record<string, Example>} others */
export function sampleBox(state, usual, others = {}) {
  const text = state.sample ?? usual;
  /** @type {Record<string, string>} */
  const texts = {
    ...(state.ownSample && { yours: state.ownSample }),
    ...(state.ownText && { "from Tokenize": state.ownText }),
    example: usual,
    ...Object.fromEntries(Object.entries(others).map(([name, each]) => [name, each.text])),
  };
  /** @param {string} typed */
  const type = (typed) =>
    set({ sample: typed, ...(state.view !== "learn" && { ownSample: typed }) });
  const chosen = Object.keys(texts).find((name) => texts[name] === text) ?? "";
  return html`<div class="sample">
    ${textBox("Text", text, type)}
    ${examples(
      Object.keys(texts),
      chosen,
      (name) => set({ sample: texts[name] }),
      fileButton("a file…", async ([file]) => type(await readText(file, "text")), { look: "pill" }),
    )}
  </div>`;
}

/** @param {string[]} names @param {string} chosen @param {(name: string) => void} choose @param {unknown} [more] */
export const examples = (names, chosen, choose, more) =>
  html`<div class="examples backstage">
    <span class="muted" aria-hidden="true">Try</span>
    ${choices(
      "Examples",
      names.map((name) => [name, name]),
      chosen,
      choose,
      "pills",
    )}${more}
  </div>`;
