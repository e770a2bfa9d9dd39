// The panels under the Train view.

import { panels } from "../../parts/panels.js";

/** @param {import("../../state.js").State} state */
export function further(state) {
  return panels("Go further", state, {});
}
