// Why is it hard to count the r's in strawberry?

import { letters } from "../../tokenize/letters.js";

/** @type {import("../stages.js").Stage[]} */
export const STAGES = [
  {
    name: "try",
    title: "You see letters, and a model gets ids",
    lead: "An id does not show how its token is spelled.",
    draw: (state) => letters(state),
  },
];
