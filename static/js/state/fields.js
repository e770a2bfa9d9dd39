// The one state that every view is a function of.

/** The part that a link can carry, by the link's own key names. See docs/links.md. */
export const LINKED = {
  view: "tokenize",
  present: false,
  embed: "",
  /** "trained", a bundled name, or "file:" and a fingerprint */
  tokenizer: "trained",
  merges: /** @type {number | null} null applies them all */ (null),
  text: /** @type {string | null} null is the corpus's own example */ (null),
  parse_special: false,
  add_special: false,

  corpus: "starter",
  corpus_text: "",
  counts: false,
  algorithm: "bpe",
  convention: "",
  alphabet: "",
  split: "",
  word_end: "",
  ties: "",
  limit: /** @type {number | null} */ (null),
  vocab_size: /** @type {number | null} */ (null),
  min_count: /** @type {number | null} */ (null),
  lowercase: false,
  normalize: "",
  special: "",
  /** pairs taken in place of the rule's, each as merge-left-right, parted by dots */
  take: "",
  predict: false,

  show: "tokens",
  /** the selected token's index, and the slider's position when it was chosen */
  token: /** @type {number | null} */ (null),
  token_at: /** @type {number | null} */ (null),
  /** the seed of a sampled Unigram segmentation */
  dice: /** @type {number | null} */ (null),
  word: "strawberry",
  letter: "r",
  /** the open panel under Tokenize or Train */
  panel: "",
  ids: /** @type {string | null} */ (null),
  search: "",
  script: "",
  order: "id",
  messages: "",
  reply: true,
  size: /** @type {number | null} */ (null),
  answer: "",
  seed: 1,
  steps: 5,
  marker: "sennrich",

  question: "split",
  /** tokenizers to compare, parted by commas */
  among: "",
  sample: /** @type {string | null} */ (null),
  one: /** @type {string | null} */ (null),
  other: /** @type {string | null} */ (null),
  as_ids: false,
  category: 0,
  each: "paragraph",
  language: "",
  budget: /** @type {number | null} */ (null),
  width: /** @type {number | null} */ (null),
  tied: true,
  price: /** @type {string | null} */ (null),
  stop: /** @type {string | null} */ (null),

  lesson: "",
};

/** What people type. It enters the address only when they ask for a link. */
export const PRIVATE = /** @type {const} */ ([
  "text",
  "corpus_text",
  "word",
  "letter",
  "ids",
  "search",
  "messages",
  "answer",
  "sample",
  "one",
  "other",
  "stop",
]);

/** The rest lasts as long as the tab. */
export const PASSING = {
  engine: /** @type {import("../runtime/process.js").Status} */ ({
    phase: "loading",
    fraction: 0,
    label: "Downloading Python",
    message: "",
  }),
  message: "",
  dialog: "",
  /** the last text that the user typed, to come back to from an example */
  ownText: "",
  ownSample: "",
  /** the student's version of the textbook BPE, which no link can carry */
  code: /** @type {string | null} */ (null),
  /** files to audit, each by the key under which Python can ask for its text */
  audited: /** @type {{name: string, key: string}[]} */ ([]),
  added: /** @type {import("./library.js").Added[]} */ ([]),
  /** the first token of the window onto a long text */
  first: 0,
  playing: false,
  speed: 1,
  /** a guess at the merge after `step`, once the counts are revealed */
  revealed: /** @type {{step: number, guess?: number[]} | null} */ (null),
};

/** @typedef {typeof LINKED} Linked */
/** @typedef {Linked & typeof PASSING} State */

/**
 * @template T
 * @template {keyof T} K
 * @param {T} source
 * @param {readonly K[]} keys
 */
export function pick(source, keys) {
  return /** @type {Pick<T, K>} */ (Object.fromEntries(keys.map((key) => [key, source[key]])));
}

export const LINK_KEYS = /** @type {(keyof Linked)[]} */ (Object.keys(LINKED));
