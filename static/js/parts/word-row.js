// The tokens of one word, with no text around it.

import { row } from "./chips.js";

/** @import { Chip } from "../engine/replies.js" */

/** A space or a word-end marker has no direction of its own, so here it takes the word's.
 * @param {Chip[]} chips */
export function wordRow(chips) {
  const leftward = chips.some(({ dir }) => dir === "rtl") && !chips.some(runsRightward);
  return row(leftward ? chips.map((chip) => ({ ...chip, dir: "rtl" })) : chips);
}

/** Numbers run left to right in any script. @param {Chip} chip */
const runsRightward = ({ dir, parts }) =>
  dir === "ltr" || parts.some(([kind, text]) => kind === "text" && /\p{Nd}/u.test(text));
