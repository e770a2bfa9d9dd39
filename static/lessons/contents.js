// The lessons in order, each with the state that its widget starts from.

/** @type {Record<string, {title: string, setUp: Partial<import("../js/state/fields.js").State>}>} */
export const CONTENTS = {
  pieces: {
    title: "Why not letters, and why not words?",
    setUp: { tokenizer: "o200k_base", text: "The unhappiest blueberries were repackaged." },
  },
  merges: {
    title: "How are the tokens learned?",
    setUp: { corpus: "sennrich", merges: 0 },
  },
  using: {
    title: "Does a tokenizer learn from my text?",
    setUp: { corpus: "sennrich", text: "lowest slow slow slow slow" },
  },
  bytes: {
    title: "What about a character it has never seen?",
    setUp: { tokenizer: "r50k_base", text: "a naïve 🍓", show: "rows" },
  },
  strawberry: {
    title: "Why is it hard to count the r’s in strawberry?",
    setUp: { tokenizer: "o200k_base" },
  },
  cost: {
    title: "Why do some texts cost more?",
    setUp: { question: "languages", among: "o200k_base,r50k_base" },
  },
  cousins: {
    title: "Is there only one way to cut a word?",
    setUp: { text: "The blackberries were ripening slowly." },
  },
  bites: {
    title: "What can go wrong?",
    setUp: { question: "split" },
  },
};
