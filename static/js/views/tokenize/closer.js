// "Look closer": everything that the first screen leaves out.

import { panels } from "../../parts/panels.js";
import { letterForms } from "./letters.js";

/** @import { About } from "../../engine/replies.js" */
/** @import { State } from "../../state.js" */

/** @param {State} state @param {About} [about] */
export function closer(state, about) {
  return panels("Look closer", state, {
    letters: ["Counting letters", () => letterForms(state)],
  });
}
