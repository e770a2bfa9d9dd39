// A modal dialog, open for as long as it is drawn.

import { html, ref } from "../../lit.js";
import { set } from "../../state/store.js";
import { iconButton } from "./controls.js";

/** @type {Element | null} */
let opener = null;

export const closeDialog = () => set({ dialog: "" });

/** @param {string} title @param {unknown} content @param {string} message for the user, if any */
export function dialog(title, content, message) {
  /** @param {MouseEvent} event */
  const outside = (event) => event.target === event.currentTarget && closeDialog();
  return html`<dialog aria-labelledby="dialog-title" @close=${closeDialog} @mousedown=${outside}
    ${ref(show)}>
    <div class="sheet">
      <div class="spread">
        <h2 id="dialog-title">${title}</h2>${iconButton("close", "Close", closeDialog)}
      </div>
      <p class="problem" role="alert" ?hidden=${!message}>${message}</p>
      ${content}
    </div>
  </dialog>`;
}

/** @param {Element} [element] */
function show(element) {
  if (element) opener = document.activeElement;
  queueMicrotask(() => {
    if (element instanceof HTMLDialogElement) element.showModal();
    else if (opener instanceof HTMLElement) opener.focus();
  });
}
