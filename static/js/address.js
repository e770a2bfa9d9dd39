// Keeps the address bar and the state in step, and makes Back and Forward work.

import * as link from "./link.js";
import { LINK_KEYS, LINKED, PRIVATE, pick } from "./state.js";
import { current, set, subscribe } from "./store.js";

/** @import { Linked, State } from "./state.js" */

const PAUSE_MS = 350; // Safari refuses more than 100 changes of address in 30 seconds
const PLACES = /** @type {const} */ (["view", "lesson", "question"]);
/** @type {readonly (keyof Linked)[]} */
const PRIVATE_KEYS = PRIVATE;
const PUBLIC_KEYS = LINK_KEYS.filter((key) => !PRIVATE_KEYS.includes(key));

/** @type {Partial<Linked>} the link in the address, whose text may stay there until it changes */
let opened = {};
/** The state that the address stands for, as a fragment. The address may spell it otherwise. */
let standsFor = "";
let pause = 0;
let arriving = false;

/** @param {(values: Partial<Linked>) => Partial<State>} complete fills in what a link omits */
export async function followAddress(complete) {
  async function arrive() {
    clearTimeout(pause);
    pause = 0;
    const fragment = location.hash.slice(1);
    const { values, problem } = await link.read(fragment);
    if (fragment !== location.hash.slice(1)) return;
    opened = values;
    arriving = true;
    const passing = { message: problem, dialog: "", playing: false, revealed: null, first: 0 };
    set({ ...pick(LINKED, PUBLIC_KEYS), ...passing, ...complete(values) });
  }
  subscribe(keepInStep);
  addEventListener("popstate", arrive);
  await arrive();
}

/** The user asked for this link, so it may stand in the address. @param {string} fragment */
export async function showInAddress(fragment) {
  opened = (await link.read(fragment)).values;
  standsFor = fragmentOf(current());
  history.replaceState(null, "", `#${fragment}`);
}

/** @param {State} state */
function fragmentOf(state) {
  const unchanged = PRIVATE.filter((key) => opened[key] === state[key]);
  opened = pick(opened, unchanged);
  return link.write(pick(state, [...PUBLIC_KEYS, ...unchanged]), ["view"]);
}

/** @param {State} state @param {State} before */
function keepInStep(state, before) {
  if (arriving) {
    arriving = false;
    standsFor = fragmentOf(state);
  } else if (PLACES.some((key) => state[key] !== before[key])) {
    update("replaceState", before);
    update("pushState", state);
  } else if (LINK_KEYS.some((key) => state[key] !== before[key])) {
    updateSoon();
  }
}

function updateSoon() {
  if (pause || !update("replaceState", current())) return;
  pause = setTimeout(() => {
    pause = 0;
    updateSoon();
  }, PAUSE_MS);
}

/** @param {"pushState" | "replaceState"} how @param {State} state @returns whether it differed */
function update(how, state) {
  const fragment = fragmentOf(state);
  if (fragment === standsFor) return false;
  standsFor = fragment;
  history[how](null, "", `#${fragment}`);
  return true;
}
