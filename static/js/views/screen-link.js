// The link to what is on screen.

import { isInUse } from "../engine/ask.js";
import { trainedOf } from "../engine/requests.js";
import { textOf } from "../state/catalog.js";
import { forSharing } from "../state/link.js";

/** Call once the view has been drawn, when it is known what that asks for.
 * @param {import("../state/fields.js").State} state */
export function linkToScreen(state) {
  return forSharing({ ...state, text: textOf(state) }, isInUse(trainedOf(state)));
}
