// Keeps the address bar and the state in step, and makes Back and Forward work.

import { LINK_KEYS, PRIVATE, pick } from "./fields.js";
import * as link from "./link.js";
import { current, set, subscribe } from "./store.js";

/** @import { Linked, State } from "./fields.js" */

const PAUSE_MS = 350; // Safari refuses more than 100 changes of address in 30 seconds
const LONGEST = 4000; // characters; past this, a link's text goes with the history entry instead
const PLACES = /** @type {const} */ (["view", "lesson", "question"]);
/** @type {readonly (keyof Linked)[]} */
const PRIVATE_KEYS = PRIVATE;
const PUBLIC_KEYS = LINK_KEYS.filter((key) => !PRIVATE_KEYS.includes(key));

/** @type {Partial<Linked>} the link in the address, whose text may stay there until it changes */
let opened = {};
/** @type {Partial<Linked>} the state that the address stands for, however it spells that */
let standsFor = {};
let pause = 0;
let arriving = false;

/** @param {(values: Partial<Linked>, again: boolean) => Partial<State>} complete a link's state */
export async function followAddress(complete) {
  async function arrive() {
    clearTimeout(pause);
    pause = 0;
    const fragment = location.hash.slice(1);
    const { values, problem } = await link.read(fragment);
    if (fragment !== location.hash.slice(1)) return;
    const again = history.state !== null;
    if (!again) history.replaceState({}, "");
    opened = { ...history.state, ...values };
    arriving = true;
    const passing = { dialog: "", playing: false, revealed: null, first: 0 };
    set({ ...passing, ...(problem && { message: problem }), ...complete(opened, again) });
  }
  subscribe(keepInStep);
  addEventListener("popstate", () => {
    set({ message: "" });
    void arrive();
  });
  await arrive();
}

/** The user asked for this link, so it may stand in the address. @param {string} fragment */
export async function showInAddress(fragment) {
  opened = (await link.read(fragment)).values;
  standsFor = addressed(current());
  change("replaceState", {}, fragment);
}

/** @param {State} state @returns {Partial<Linked>} */
function addressed(state) {
  const unchanged = PRIVATE.filter((key) => opened[key] === state[key]);
  opened = pick(opened, unchanged);
  return { ...pick(state, PUBLIC_KEYS), ...opened };
}

/** @param {State} state @param {State} before */
function keepInStep(state, before) {
  if (arriving) {
    arriving = false;
    standsFor = addressed(state);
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
  const values = addressed(state);
  if (LINK_KEYS.every((key) => values[key] === standsFor[key])) return false;
  standsFor = values;
  // A link that names no corpus means the stored one.
  const trained = state.view !== "learn" && state.tokenizer === "trained";
  const always = ["view", ...(trained ? ["corpus"] : []), ...Object.keys(opened)];
  const long = Object.values(opened).join("").length > LONGEST;
  change(how, long ? opened : {}, link.write(long ? pick(state, PUBLIC_KEYS) : values, always));
  return true;
}

/** @param {"pushState" | "replaceState"} how @param {object} beside @param {string} fragment */
function change(how, beside, fragment) {
  try {
    history[how](beside, "", `#${fragment}`);
  } catch {
    // A browser may refuse a very long address, or many in a row. The page goes on without.
  }
}
