// Loads a module when it is first drawn, so that the first screen waits for none of them.

import { html } from "../lit.js";
import { set } from "../state/store.js";

/**
 * @template Module
 * @param {() => Promise<Module>} load
 * @returns {(draw: (module: Module) => unknown) => unknown} draws with the module once it is there
 */
export function lazy(load) {
  /** @type {Module | "loading" | "failed" | undefined} */
  let module;
  /** @param {typeof module} outcome */
  const settle = (outcome) => {
    module = outcome;
    set();
  };
  return (draw) => {
    if (module === undefined) {
      module = "loading";
      load().then(settle, () => settle("failed"));
    }
    if (module === "loading") return html`<p class="working">Loading…</p>`;
    if (module !== "failed") return draw(module);
    // A browser does not fetch a failed module again until the page is reloaded.
    return html`<p class="problem" role="alert">
      This part did not load. Check your connection, then
      <button class="link" @click=${() => location.reload()}>reload the page</button>.
    </p>`;
  };
}
