// The panels under the Train view.

import { panels } from "../../parts/controls/panels.js";
import { lazy } from "../../parts/lazy.js";

const withThree = lazy(() => import("./panels/side-by-side.js"));
const withCode = lazy(() => import("./panels/code.js"));
const withHomework = lazy(() => import("./panels/homework.js"));
const withExercise = lazy(() => import("./panels/exercise.js"));
const withSave = lazy(() => import("../../parts/export/save-tokenizer.js"));

/** @param {import("../../state/fields.js").State} state */
export function further(state) {
  return panels("Go further", state, {
    three: ["Three side by side", () => withThree(({ three }) => three(state))],
    code: ["Edit and run", () => withCode(({ code }) => code(state))],
    homework: ["Check homework", () => withHomework(({ homework }) => homework(state))],
    exercise: ["Set an exercise", () => withExercise(({ exercise }) => exercise(state))],
    save: ["Save", () => withSave(({ save }) => save(state))],
  });
}
