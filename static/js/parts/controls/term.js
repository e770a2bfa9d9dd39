// A term whose definition opens on a tap.

import "@oddbird/popover-polyfill"; // Safari has popovers only from 17, and Firefox from 125.
import { TERMS } from "../../../lessons/terms.js";
import { html } from "../../lit.js";

const MARGIN = 8;
let made = 0;

/** @param {keyof typeof TERMS} name @param {string} text as it stands in the sentence */
export function term(name, text = name) {
  const id = `term-${++made}`;
  return html`<button class="term" popovertarget=${id}>${text}</button><span class="definition" id=${id}
    popover role="note" @beforetoggle=${place}>${TERMS[name]}</span>`;
}

/** @param {Event} event */
function place(event) {
  const note = /** @type {HTMLElement} */ (event.currentTarget);
  const { left, bottom } = /** @type {Element} */ (
    note.previousElementSibling
  ).getBoundingClientRect();
  note.style.setProperty("--left", `${Math.max(left, MARGIN)}px`);
  note.style.top = `${bottom + scrollY + MARGIN / 2}px`;
}
