// What a link means where it is silent.

import { CONTENTS } from "../../lessons/contents.js";
import { DEFAULTS } from "./fields.js";

/** @import { State } from "./fields.js" */

/** A bare address opens on this until the user has stored something. A link never does. */
export const OPENING_TOKENIZER = "o200k_base";

/** A lesson has defaults of its own. @param {Partial<State>} place @returns {State} */
export function defaultsFor({ view, lesson = "" }) {
  if (view !== "learn" || !Object.hasOwn(CONTENTS, lesson)) return DEFAULTS;
  return { ...DEFAULTS, ...CONTENTS[lesson].setUp };
}
