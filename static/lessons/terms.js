// The terms that a later lesson recalls on a tap.

export const TERMS = {
  token: "A piece of text that a model takes in as one unit, such as a word or part of one.",
  id: "A token’s number in the vocabulary. The ids are all that a model is given.",
  vocabulary: "The fixed list of tokens that a tokenizer can produce.",
  corpus: "The text that a tokenizer learns from.",
  merge: "A rule that joins two neighbouring tokens into one.",
  BPE: "Byte-pair encoding. It learns tokens by joining the most common pair, again and again.",
};
