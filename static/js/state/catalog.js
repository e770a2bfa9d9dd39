// What this build offers: tokenizers, corpora and settings. Python lists them at build time.

import opening from "../../generated/opening.js";

/** @import { Catalog } from "../engine/replies.js" */
/** @import { State } from "./fields.js" */

/** @type {Catalog} */
export const catalog = opening.catalog;

export const ALGORITHMS = { bpe: "BPE", wordpiece: "WordPiece", unigram: "Unigram" };

export const EXAMPLES = {
  strawberry: catalog.corpora.starter.text,
  code: "def greet(user_id):\n    return getUserById(user_id).name",
  emoji: "Berries 🍓🫐 for the family 👨‍👩‍👧",
  Chinese: "草莓里有几个字母？",
  UUID: "3f2b8c1e-9a47-4d06-b5e3-7c1a0f92d84b",
};

/** @param {State} state */
export function textOf(state) {
  return state.text ?? catalog.corpora[state.corpus]?.text ?? EXAMPLES.strawberry;
}

/** @param {State} state */
export function corpusTitle(state) {
  return catalog.corpora[state.corpus]?.title ?? "Your corpus";
}

/** By its own name or a model's, as formats/catalog.py finds it. @param {string} name */
export function bundled(name) {
  const wanted = name.toLowerCase();
  /** @param {string} known */
  const fits = (known) =>
    known.endsWith("*") ? wanted.startsWith(known.slice(0, -1)) : wanted === known;
  return catalog.tokenizers.find((entry) =>
    [entry.name, ...entry.models].some((known) => fits(known.toLowerCase())),
  );
}

/** @param {State} state @param {string} name */
export function titleOf(state, name = state.tokenizer) {
  if (name === "trained") return `Trained here: ${corpusTitle(state)}`;
  return state.added.find((added) => added.name === name)?.title ?? bundled(name)?.title ?? name;
}
