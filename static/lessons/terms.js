// The terms that a lesson defines on a tap.

export const TERMS = {
  token:
    "A piece of text that a model takes in as one unit: a word, part of one, or a single byte.",
  id: "A token’s number in the vocabulary. The ids are all that a model is given.",
  vocabulary: "The fixed list of tokens that a tokenizer can produce.",
  corpus: "The text that a tokenizer is trained on.",
  merge:
    "A rule that joins two neighbouring tokens into one. BPE’s rules are numbered in the order learned.",
  BPE: "Byte-pair encoding: start from single symbols, and keep joining the commonest pair of neighbours.",
  byte: "A number from 0 to 255. Computers store all text as bytes.",
  "UTF-8":
    "The usual way to write characters as bytes: one for an English letter, up to four for others.",
  "unknown token":
    "One id that stands in for any text that the vocabulary cannot spell. That text is lost.",
  "context window": "The most tokens that a model can take in at once.",
  WordPiece:
    "BERT’s method: it joins the pair seen together most, relative to how common its halves are.",
  Unigram:
    "T5’s method: it gives each piece a probability, and drops the pieces that matter least.",
  "glitch token":
    "A token that is in the vocabulary but was hardly seen when the model was trained.",
  "stop string": "Text that tells a program to end a model’s output.",
};
