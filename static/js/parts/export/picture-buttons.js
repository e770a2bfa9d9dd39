// Saving the token strip or a merge tree as a picture.

import { html } from "../../lit.js";
import { showMessage } from "../../state/actions.js";
import { saveFile } from "./save-file.js";

const PICTURES = [
  { title: "Token strip", selector: "#tokens", name: "tokens" },
  { title: "Merge tree", selector: ".tree", name: "merge-tree" },
];

export function pictureButtons() {
  return html`<h3>Pictures for slides</h3>
    <div class="fields">
      ${PICTURES.map(
        (each) => html`<div class="buttons" role="group" aria-label="${each.title} as a picture">
          <span>${each.title}</span>
          <button class="quiet" @click=${() => download(each, "svg").catch(showMessage)}>SVG</button>
          <button class="quiet" @click=${() => download(each, "png").catch(showMessage)}>PNG</button>
        </div>`,
      )}
    </div>`;
}

/** @param {(typeof PICTURES)[number]} which @param {"svg" | "png"} format */
async function download({ selector, name }, format) {
  const shown = /** @type {HTMLElement | null} */ (document.querySelector(selector));
  if (!shown) throw new Error("There is no tree to draw. Select a token that BPE merges made.");
  const { picture } = await import("./picture.js");
  saveFile(`${name}.${format}`, await picture(shown, format));
}
