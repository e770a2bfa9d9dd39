// Stepping by arrow keys, or by a clicker's Page Up and Page Down.

import { current, set } from "../store.js";

/** @typedef {(direction: 1 | -1) => boolean} Stepper false when it can go no further */

/** @type {Stepper[]} */
let steppers = [];

/** Call while drawing. The first that can move takes the key. @param {Stepper} stepper */
export function onStep(stepper) {
  steppers.push(stepper);
}

export function forgetSteppers() {
  steppers = [];
}

export function listenForKeys() {
  addEventListener("keydown", onKey);
  addEventListener("fullscreenchange", () => document.fullscreenElement || set({ present: false }));
}

/** @param {boolean} on */
export function present(on) {
  set({ present: on });
  const root = document.documentElement;
  // Some browsers, and some frames, have no full screen. Large type works without it.
  if (on) root.requestFullscreen?.().catch(() => {});
  else if (document.fullscreenElement) void document.exitFullscreen();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { present: presenting, dialog, view } = current();
  if (event.defaultPrevented || dialog || event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "Escape" && presenting) return present(false);
  const typing = /** @type {Element} */ (event.target).closest(
    "input:not([type=checkbox]), textarea, select, [contenteditable], .scrolls",
  );
  /** @type {Record<string, 1 | -1 | undefined>} */
  const directions = {
    ...(presenting && { PageUp: -1, PageDown: 1 }),
    ...((presenting || view === "train") && !typing && { ArrowLeft: -1, ArrowRight: 1 }),
  };
  const direction = directions[event.key];
  if (!direction) return;
  event.preventDefault();
  steppers.some((stepper) => stepper(direction));
}
