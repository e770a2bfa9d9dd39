// Keeps the user's text and corpus over a reload, in this browser alone.

import { tell } from "../actions.js";
import { LINKED, PASSING, pick } from "../state.js";
import { withStore } from "./database.js";

/** @import { State } from "../state.js" */

const NAME = "bpelab";
const FORMAT = 1;
const LONG = 100_000; // characters; a longer text goes to IndexedDB
export const KEPT = /** @type {const} */ ([
  "text",
  "ownText",
  "corpus",
  "corpus_text",
  "counts",
  "tokenizer",
  "code",
]);
/** @typedef {Pick<State, (typeof KEPT)[number]>} Work */

export const BLANK = pick({ ...LINKED, ...PASSING }, KEPT);
/** @type {Record<string, unknown>} as stored: a long text is `{long: true}` */
let record = { format: FORMAT };
/** @type {Map<string, number>} */
const timers = new Map();
let warned = false;

/** @returns {Promise<Work>} */
export async function recallWork() {
  try {
    record = JSON.parse(localStorage.getItem(NAME) ?? "null") ?? record;
  } catch {
    return BLANK; // forbidden or damaged; the next attempt to store will say so if it matters
  }
  if (record.format !== FORMAT) {
    if (!(Number(record.format) > FORMAT)) record = { format: FORMAT };
    return BLANK;
  }
  const entries = KEPT.map(async (key) => {
    const value = await recall(key);
    return [key, typeof value === typeof (BLANK[key] ?? "") ? value : BLANK[key]];
  });
  return Object.fromEntries(await Promise.all(entries));
}

/** @param {Partial<Work>} changes */
export function keepWork(changes) {
  if (record.format !== FORMAT) return; // a newer release's record is left whole
  for (const [key, value] of Object.entries(changes)) {
    const long = typeof value === "string" && value.length > LONG;
    if (long || isLong(record[key])) keepLong(key, long ? value : undefined);
    record[key] = long ? { long: true } : value;
  }
  try {
    localStorage.setItem(NAME, JSON.stringify(record));
  } catch {
    warn();
  }
}

export async function forgetWork() {
  for (const timer of timers.values()) clearTimeout(timer);
  record = { format: FORMAT };
  try {
    localStorage.removeItem(NAME);
    await withStore("texts", "readwrite", (store) => store.clear());
  } catch {
    // Where storage is forbidden, nothing was kept.
  }
}

/** @param {unknown} value */
const isLong = (value) => typeof value === "object" && value !== null;

/** @param {string} key */
async function recall(key) {
  if (!isLong(record[key])) return record[key];
  return withStore("texts", "readonly", (store) => store.get(key)).catch(() => undefined);
}

/** @param {string} key @param {string | undefined} text */
function keepLong(key, text) {
  /** @param {IDBObjectStore} store */
  const write = (store) => (text === undefined ? store.delete(key) : store.put(text, key));
  clearTimeout(timers.get(key));
  timers.set(
    key,
    setTimeout(() => withStore("texts", "readwrite", write).catch(warn), 200),
  );
}

function warn() {
  if (warned) return;
  warned = true;
  tell(
    "This browser's storage is full or turned off, so your text will not survive a reload. " +
      "Everything else works. To keep it, use Share or copy it.",
  );
}
