// The panels under Train.

import { panels } from "../../parts/controls/panels.js";
import { lazy } from "../../parts/lazy.js";

const withSideBySide = lazy(() => import("./panels/side-by-side.js"));
const withCode = lazy(() => import("./panels/code.js"));
const withHomework = lazy(() => import("./homework/check.js"));
const withExercise = lazy(() => import("./homework/exercise.js"));
const withSave = lazy(() => import("../../parts/export/save-tokenizer.js"));
const withSlides = lazy(() => import("./panels/slides.js"));

/** @param {import("../../state/fields.js").State} state */
export function trainPanels(state) {
  return panels("Go further", state, {
    three: {
      label: "Three side by side",
      draw: () => withSideBySide(({ sideBySide }) => sideBySide(state)),
    },
    code: { label: "Edit and run", draw: () => withCode(({ code }) => code(state)) },
    homework: {
      label: "Check homework",
      draw: () => withHomework(({ homework }) => homework(state)),
    },
    exercise: {
      label: "Set an exercise",
      draw: () => withExercise(({ exercise }) => exercise(state)),
    },
    save: {
      label: "Save",
      draw: () => [
        withSave(({ saveTokenizer }) => saveTokenizer(state)),
        withSlides(({ slides }) => slides(state)),
      ],
    },
  });
}
