// The panels under Tokenize: everything that the first screen leaves out.

import { panels } from "../../parts/controls/panels.js";
import { lazy } from "../../parts/lazy.js";
import { withWord } from "../lazy-views.js";

/** @import { Tokens } from "../../../generated/protocol.js" */
/** @import { State } from "../../state/fields.js" */

const withPipeline = lazy(() => import("./panels/pipeline.js"));
const withDecode = lazy(() => import("./panels/decode.js"));
const withVocabulary = lazy(() => import("./panels/vocabulary.js"));
const withChat = lazy(() => import("./panels/chat.js"));
const withPictures = lazy(() => import("../../parts/export/picture-buttons.js"));
const withSave = lazy(() => import("../../parts/export/save-tokenizer.js"));

/** @param {State} state @param {Tokens} [tokens] */
export function tokenizePanels(state, tokens) {
  const all = {
    letters: { label: "Counting letters", draw: () => withWord(({ letters }) => letters(state)) },
    pipeline: { label: "Every stage", draw: () => withPipeline(({ pipeline }) => pipeline(state)) },
    decode: { label: "Ids to text", draw: () => withDecode(({ decode }) => decode(state, tokens)) },
    vocabulary: {
      label: "Vocabulary",
      draw: () => withVocabulary(({ vocabulary }) => vocabulary(state)),
    },
    chat: { label: "Chat", draw: () => withChat(({ chat }) => chat(state)) },
    save: {
      label: "Save",
      draw: () => [
        withSave(({ saveTokenizer }) => saveTokenizer(state)),
        withPictures(({ pictureButtons }) => pictureButtons(tokens)),
      ],
    },
  };
  return panels("Look closer", state, all, { folds: true });
}
