// Holds the state, and tells when it has changed.

import { LINKED, PASSING } from "./fields.js";

/** @import { State } from "./fields.js" */

/** @type {State} */
let state = { ...LINKED, ...PASSING };
/** @type {((state: State, before: State) => void)[]} */
const listeners = [];
/** @type {State | undefined} what the listeners last heard, while a change awaits them */
let heard;
let replies = 0; // since the last frame

export const current = () => state;

/** @param {Partial<State>} changes */
export function set(changes = {}) {
  if (!heard) queueMicrotask(tell);
  heard ??= state;
  state = { ...state, ...changes };
}

/** The first reply in a frame is drawn at once. Any more are drawn together, in the next. */
export function redraw() {
  if (replies++ > 0) return;
  set();
  requestAnimationFrame(() => {
    if (replies > 1) set();
    replies = 0;
  });
}

/** @param {(state: State, before: State) => void} listener */
export function subscribe(listener) {
  listeners.push(listener);
}

/**
 * State that only one part cares about, such as a frame of an animation.
 * @template {object} T
 * @param {T} values
 * @returns {[Readonly<T>, (changes: Partial<T>) => void]}
 */
export function local(values) {
  return [values, (changes) => set(void Object.assign(values, changes))];
}

function tell() {
  const [now, before] = [state, heard ?? state];
  heard = undefined;
  for (const listener of listeners) listener(now, before);
}
