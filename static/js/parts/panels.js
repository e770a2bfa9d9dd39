// A row of panels under a view, at most one of them open.

import { html, nothing } from "../lit.js";
import { set } from "../store.js";
import { icon } from "./icons.js";

/**
 * @param {string} title
 * @param {import("../state.js").State} state
 * @param {Record<string, [label: string, draw: () => unknown]>} all
 */
export function panels(title, state, all) {
  const open = Object.hasOwn(all, state.panel) ? all[state.panel] : undefined;
  /** @param {MouseEvent} event @param {string} panel */
  function toggle(event, panel) {
    const section = /** @type {Element} */ (event.currentTarget).closest("section");
    set({ panel: panel === state.panel ? "" : panel });
    if (!open) requestAnimationFrame(() => section?.scrollIntoView({ block: "start" }));
  }
  return html`<section class="panels ${open ? "" : "backstage"}" aria-labelledby="panels-title">
    <div class="tabs backstage">
      <h2 id="panels-title">${title}</h2>
      ${Object.entries(all).map(
        ([panel, [label]]) =>
          html`<button aria-expanded=${panel === state.panel}
            @click=${(/** @type {MouseEvent} */ event) => toggle(event, panel)}>
            ${label}${icon("down")}
          </button>`,
      )}
    </div>
    ${open ? html`<div class="panel" id="panel">${open[1]()}</div>` : nothing}
  </section>`;
}
