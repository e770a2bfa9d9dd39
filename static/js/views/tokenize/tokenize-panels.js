// "Look closer": everything that the first screen leaves out.

import { panels } from "../../parts/controls/panels.js";
import { lazy } from "../../parts/lazy.js";
import { letterForms } from "./letters.js";

/** @import { Tokens } from "../../engine/replies.js" */
/** @import { State } from "../../state/fields.js" */

const withPipeline = lazy(() => import("./panels/pipeline.js"));
const withDecode = lazy(() => import("./panels/decode.js"));
const withVocabulary = lazy(() => import("./panels/vocabulary.js"));
const withChat = lazy(() => import("./panels/chat.js"));
const withPictures = lazy(() => import("../../parts/export/picture-buttons.js"));
const withSave = lazy(() => import("../../parts/export/save-tokenizer.js"));

/** @param {State} state @param {Tokens} [tokens] */
export function closer(state, tokens) {
  return panels("Look closer", state, {
    letters: ["Counting letters", () => letterForms(state)],
    pipeline: ["Every stage", () => withPipeline(({ pipeline }) => pipeline(state))],
    decode: ["Ids to text", () => withDecode(({ decode }) => decode(state, tokens))],
    vocabulary: ["Vocabulary", () => withVocabulary(({ vocabulary }) => vocabulary(state))],
    chat: ["Chat", () => withChat(({ chat }) => chat(state))],
    save: [
      "Save",
      () => [withSave(({ save }) => save(state)), withPictures(({ pictures }) => pictures())],
    ],
  });
}
