// Where the user's text or corpus is typed, pasted or dropped.

import { html, live, nothing } from "../../lit.js";
import { tell } from "../../state/actions.js";
import { number } from "../numbers.js";
import { fieldOf } from "./controls.js";
import { checkSize, onDrop, readText } from "./files.js";

const EDITABLE = 200_000; // characters; a browser's text box is slow with more
const MANY_AT_ONCE = 3000; // characters
const MOST_ROWS = 4; // that a box grows to by itself

let lastPaste = { label: "", whole: "" };

/**
 * @param {string} label
 * @param {string} text
 * @param {(text: string) => void} change
 * @param {{rows?: number, hint?: string, kind?: "text" | "corpus"}} options
 */
export function textBox(label, text, change, { rows = 2, hint = "", kind = "text" } = {}) {
  const drop = onDrop(async ([file]) => change(await readText(file, kind)), true);
  if (text.length > EDITABLE) {
    return html`<div class="text-card" @drop=${drop}>
      <p dir="auto">${text.slice(0, 300)}</p>
      <p class="muted">
        This ${kind} is too long to edit here: the box takes ${number(EDITABLE)} characters.
        All of it is used. <button class="link" @click=${() => change("")}>Clear it</button>
      </p>
    </div>`;
  }
  /** @param {string} typed */
  function accept(typed) {
    try {
      if (typed.length > EDITABLE) checkSize({ name: "That", size: new Blob([typed]).size }, kind);
      change(typed);
    } catch (error) {
      tell(error);
    }
  }
  /** A long paste goes round the box. @param {ClipboardEvent} event */
  function paste(event) {
    const pasted = event.clipboardData?.getData("text") ?? "";
    const whole = withInserted(fieldOf(event), pasted);
    lastPaste = { label, whole };
    if (pasted.length <= EDITABLE) return;
    event.preventDefault();
    accept(whole);
  }
  /** Chromium would insert these line by line, laying the box out after each.
   * @param {InputEvent} event */
  function insert(event) {
    if (event.inputType !== "insertText" || (event.data?.length ?? 0) < MANY_AT_ONCE) return;
    event.preventDefault();
    accept(withInserted(fieldOf(event), asInBox(event.data ?? "")));
  }
  // A spelling checker may send what it checks to a server.
  return html`<textarea aria-label=${label} rows=${Math.max(rows, text.split("\n", MOST_ROWS).length)} placeholder=${hint} dir="auto"
      spellcheck="false" autocapitalize="off" autocomplete="off" autocorrect="off"
      .value=${live(asInBox(text))} @drop=${drop} @paste=${paste} @beforeinput=${insert}
      @input=${(/** @type {Event} */ event) => accept(fieldOf(event).value)}></textarea>
    ${lineEnds(label, text, change)}`;
}

/** @param {HTMLInputElement} box @param {string} text */
const withInserted = ({ value, selectionStart, selectionEnd }, text) =>
  value.slice(0, selectionStart ?? 0) + text + value.slice(selectionEnd ?? 0);

/** @param {string} text */
const asInBox = (text) => text.replace(/\r\n?/g, "\n");

/**
 * Windows adds carriage returns to whatever is copied, so pasted ones are kept only on request.
 * @param {string} label @param {string} text @param {(text: string) => void} change
 */
function lineEnds(label, text, change) {
  if (text.includes("\r")) {
    return html`<p class="note">This has carriage returns (CR), which are tokenized as they are.
      Editing it in the box turns them into plain newlines.</p>`;
  }
  const { whole } = lastPaste;
  if (lastPaste.label !== label || whole === text || asInBox(whole) !== text) return nothing;
  return html`<p class="note">What you pasted had CRLF line ends, which the box made plain newlines.
    <button class="link" @click=${() => change(whole)}>Keep the CRs</button></p>`;
}
