// The text that Tokenize, Train and the lessons share.

import { drafts } from "../parts/controls/examples.js";
import { textBox } from "../parts/controls/text-box.js";
import { typeText } from "../state/actions.js";
import { textOf } from "../state/catalog.js";

/** @import { State } from "../state/fields.js" */

/** @param {State} state */
export const userTextBox = (state, rows = 2) =>
  textBox("Text", textOf(state), typeText, { box: "text", rows, hint: "Type or paste any text" });

/** For a view that has no examples, beside which the drafts would stand. @param {State} state */
export const userText = (state, rows = 2) => [userTextBox(state, rows), drafts(state, "text")];
