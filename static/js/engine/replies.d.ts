// What py/bpelab/web answers.

export type Part = [kind: string, text: string];

export interface Chip {
  id: number;
  parts: Part[];
  kind?: "special" | "added" | "unknown";
  dir?: "rtl" | "ltr";
  breaks?: boolean;
  shared?: { parts: Part[]; tokens: number };
  bytes?: string[];
  characters?: { parts: Part[]; at: number; size: number }[];
  lit?: boolean;
  joins?: boolean;
  plain?: boolean;
  holds?: number;
  hit?: boolean;
}

export type Settings = Record<"alphabet" | "split" | "word_end" | "ties", string>;

export interface Catalog {
  tokenizers: { name: string; title: string; maker: string; models: string[] }[];
  corpora: Record<
    string,
    { title: string; text: string; note: string; textbook: boolean; settings: Settings }
  >;
  conventions: Record<string, Settings>;
  choices: Record<keyof Settings, string[]>;
  examples: Record<string, Example>;
  alternatives: Record<string, Record<string, Example>>;
}

/** A request that a question of the Compare view opens on. Each has only some of the fields. */
export interface Example {
  tokenizer?: { name: string };
  tokenizers?: { tokenizer: { name: string } }[];
  other?: { tokenizer: { name: string } };
  text: string;
  texts: string[];
  ids?: string[];
  code: string;
  window: number;
  dimension: number;
  limit: number;
  price: string;
  stop: string;
}

export interface Merge {
  merge: number;
  pair: Chip[];
  token: Chip;
  count?: number;
  instead?: Chip;
}

export interface About {
  name: string;
  title: string;
  trained: boolean;
  algorithm: "BPE" | "WordPiece" | "Unigram";
  position: number;
  total: number;
  stops: number[] | null;
  alphabet: number;
  made: number;
  size: number;
  special: number;
  markers: boolean;
  notices: string[];
  merge: Merge | null;
}

export interface Curve {
  changes: number[];
  lengths: number[];
}

export interface Tokens {
  about: About;
  total: number;
  first: number;
  chips: Chip[];
}

export interface Summary {
  characters: number;
  words: number;
  bytes: number;
  curve: Curve;
  round_trip: { verdict: string; cause: string; at: number; was: Part[]; became: Part[] };
  special: string | null;
}

export interface Tree extends Chip {
  merge?: number;
  from?: Tree[];
  lookup?: boolean;
}

export interface Frame {
  chips: Chip[];
  made?: number;
  merge?: number;
  pair?: Chip[];
  lookup?: boolean;
}

export interface Inspection {
  index: number;
  chip: Chip;
  bytes: string;
  size: number;
  spelling: Part[] | null;
  span: [number, number];
  added?: boolean;
  tree?: Tree;
  replay?: Frame[];
  matching?: Matching;
  lattice?: Lattice;
  sample?: Segmentation | null;
}

export interface Matching {
  steps: { tried: Part[][]; skipped: number; chip: Chip | null }[];
  chips: Chip[];
  unknown: { reason: string; limit: number } | null;
}

export interface Segmentation {
  edges: number[];
  chips: Chip[];
  probability: number;
}

export interface Lattice {
  characters: Part[][];
  edges: { start: number; end: number; chip: Chip; score: number }[];
  segmentations: Segmentation[];
  count: number;
}

export interface Letters {
  count: number;
  letters: Part[][];
  forms: Record<string, Chip[]>;
}

export interface Standing {
  pair: Chip[];
  count: number;
  wins: boolean;
  halves?: number[];
  score?: number;
  fraction?: string;
}

export interface Winner extends Standing {
  terms: { word: Part[]; times: number; count: number }[];
  others: { words: number; count: number };
  joins: number;
  token: Chip | null;
}

export interface Progressed {
  about: About;
  limit: number;
  next_limit: number;
  words: number;
  length: number;
  curve: Curve;
  corpus: { rows: { chips: Chip[]; count: number }[]; reordered: boolean; more: boolean };
}

export interface Step extends Progressed {
  settings: Settings;
  ending: "no pair" | "limit" | "too rare" | null;
  leaders: Standing[];
  ties: { count: number; pairs: Standing[] };
  winner: Winner | null;
  commonest: Standing | null;
  differing: { count: number; chips: Chip[] } | null;
}

export interface Round extends Progressed {
  losses: number[];
  dropped: { count: number; pieces: { chip: Chip; worth: number }[] };
  likeliest: { chip: Chip; probability: number }[];
}

/** By op. A module that is alone in using an op declares that reply beside its code. */
export interface Replies {
  tokens: Tokens;
  summary: Summary;
  inspect: Inspection | null;
  letters: Letters;
  ids: number[];
  step: Step | Round;
  merge_table: { about: About; rows: Merge[]; more: number };
  read_text: { text: string; notices: string[] };
  // biome-ignore lint/suspicious/noExplicitAny: see above
  [op: string]: any;
}
