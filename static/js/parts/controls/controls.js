// Buttons and fields.

import { html, ifDefined, live, nothing } from "../../lit.js";
import { tell } from "../../state/actions.js";
import { local } from "../../state/store.js";
import { icon } from "./icons.js";

/** @typedef {Record<string, string> | [string, string][]} Options labels by value */

const [flash, setFlash] = local({ copied: "" });
const [typed, setTyped] = local({ label: "", text: "", over: 0 });

/** @param {Event} event */
export const fieldOf = (event) => /** @type {HTMLInputElement} */ (event.currentTarget);

/** @param {Options} options */
const listed = (options) => (Array.isArray(options) ? options : Object.entries(options));

/**
 * A button that is off keeps the focus, so that a keyboard user does not lose their place.
 * @param {import("./icons.js").Icon} name
 * @param {string} label
 * @param {() => void} act
 */
export function iconButton(name, label, act, off = false) {
  return html`<button class="round" title=${label} aria-disabled=${off} @click=${() => off || act()}>
    ${icon(name)}<span class="unseen">${label}</span>
  </button>`;
}

/**
 * One of a few.
 * @param {string} label
 * @param {Options} options
 * @param {string} chosen
 * @param {(value: string) => void} choose
 * @param {"segments" | "pills"} look
 */
export function choices(label, options, chosen, choose, look = "segments") {
  return html`<div class=${look} role="group" aria-label=${label}>
    ${listed(options).map(
      ([value, text]) =>
        html`<button aria-pressed=${value === chosen} @click=${() => choose(value)}>${text}</button>`,
    )}
  </div>`;
}

/** @param {Options} options @param {string} chosen */
export const optionList = (options, chosen) =>
  listed(options).map(
    ([value, text]) =>
      html`<option value=${value} .selected=${live(value === chosen)}>${text}</option>`,
  );

/**
 * @param {string} label
 * @param {Options} options
 * @param {string} chosen
 * @param {(value: string) => void} choose
 */
export function select(label, options, chosen, choose) {
  return html`<label class="field"><span>${label}</span>
    <select @change=${(/** @type {Event} */ event) => choose(fieldOf(event).value)}>
      ${optionList(options, chosen)}
    </select>
  </label>`;
}

/** @param {unknown} label @param {boolean} on @param {(on: boolean) => void} change */
export function checkbox(label, on, change) {
  return html`<label class="check">
    <input type="checkbox" .checked=${live(on)}
      @change=${(/** @type {Event} */ event) => change(fieldOf(event).checked)}>
    <span>${label}</span>
  </label>`;
}

/**
 * The field keeps what is being typed, even if that is no number yet, until the value moves on.
 * @param {string} label
 * @param {number} value
 * @param {(value: number) => void} change
 * @param {{min?: number, max?: number, when?: "input" | "change"}} limits
 */
export function numberInput(label, value, change, { min = 0, max, when = "change" } = {}) {
  /** @param {Event} event */
  function read(event) {
    const { value: text, valueAsNumber } = fieldOf(event);
    const meant = Math.min(Math.max(Math.round(valueAsNumber), min), max ?? 1e12);
    const takes = event.type === when && !Number.isNaN(meant);
    setTyped({ label: event.type === "input" ? label : "", text, over: takes ? meant : value });
    if (takes) change(meant);
  }
  const typing = typed.label === label && typed.over === value;
  return html`<input type="number" inputmode="numeric" aria-label=${label} min=${min}
    max=${ifDefined(max)} .value=${live(typing ? typed.text : String(value))}
    @input=${read} @change=${read} @blur=${() => setTyped({ label: "" })}>`;
}

/** @type {typeof numberInput} */
export function numberField(label, value, change, limits) {
  return html`<label class="field"><span>${label}</span>
    ${numberInput(label, value, change, limits)}</label>`;
}

/**
 * @param {string} label
 * @param {string} value
 * @param {(value: string) => void} change
 * @param {{hint?: string, look?: string}} options
 */
export function textField(label, value, change, { hint, look = "" } = {}) {
  return html`<label class="field ${look}"><span>${label}</span>
    <input type="text" spellcheck="false" autocapitalize="off" autocomplete="off" dir="auto"
      placeholder=${ifDefined(hint)} .value=${live(value)}
      @input=${(/** @type {Event} */ event) => change(fieldOf(event).value)}>
  </label>`;
}

/** @param {string} label @param {() => string | Promise<string>} text */
export function copyButton(label, text, look = "quiet") {
  async function copy() {
    try {
      await toClipboard(Promise.resolve(text()));
      setFlash({ copied: label });
      setTimeout(setFlash, 1500, { copied: "" });
    } catch (error) {
      tell(error);
    }
  }
  const done = flash.copied === label;
  return html`<button class=${look} @click=${copy}>
    ${done ? icon("check") : nothing}<span aria-live="polite">${done ? "Copied" : label}</span>
  </button>`;
}

/** Safari copies only during the click, so the text is handed over before it has come.
 * @param {Promise<string>} text */
async function toClipboard(text) {
  try {
    const type = "text/plain";
    const blob = text.then((value) => new Blob([value], { type }));
    await Promise.all([blob, navigator.clipboard.write([new ClipboardItem({ [type]: blob })])]);
  } catch {
    // A page served over plain http, as in a classroom, has only the older way.
    const area = Object.assign(document.createElement("textarea"), { value: await text });
    const focused = /** @type {HTMLElement} */ (document.activeElement);
    (document.querySelector("dialog[open]") ?? document.body).append(area);
    area.select();
    const copied = document.execCommand("copy");
    area.remove();
    focused.focus();
    if (!copied) throw new Error("This browser would not copy. Select the text and copy it.");
  }
}
