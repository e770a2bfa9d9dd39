// Keeps the user's text and corpus over a reload, in this browser alone.

import { withStore } from "../database.js";
import { tell } from "./actions.js";
import { LINKED, PASSING, pick } from "./fields.js";

/** @import { State } from "./fields.js" */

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
  "answer",
  "messages",
  "ownSample",
]);
/** @typedef {Pick<State, (typeof KEPT)[number]>} Work */

export const BLANK = pick({ ...LINKED, ...PASSING }, KEPT);
/** @type {Map<string, number>} */
const timers = new Map();
let warned = false;

/** @returns {Promise<Work>} */
export async function recallWork() {
  const record = readRecord();
  if (record.format !== FORMAT) return BLANK;
  const entries = KEPT.map(async (key) => {
    const value = isLong(record[key]) ? await recallLong(key) : record[key];
    return [key, typeof value === typeof (BLANK[key] ?? "") ? value : BLANK[key]];
  });
  return Object.fromEntries(await Promise.all(entries));
}

/** @param {Partial<Work>} changes */
export function keepWork(changes) {
  const record = readRecord(); // afresh, since another tab may have changed it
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
  try {
    localStorage.removeItem(NAME);
    await withStore("texts", "readwrite", (store) => store.clear());
  } catch {
    // Where storage is forbidden, nothing was kept.
  }
}

/** @param {unknown} value */
const isLong = (value) => typeof value === "object" && value !== null;

/** @returns {Record<string, unknown>} in which a long text is `{long: true}` */
function readRecord() {
  try {
    const record = JSON.parse(localStorage.getItem(NAME) ?? "");
    if (record.format >= FORMAT) return record;
  } catch {
    // Absent, damaged or forbidden. The next attempt to store will say so if it matters.
  }
  return { format: FORMAT };
}

/** @param {string} key */
function recallLong(key) {
  return withStore("texts", "readonly", (store) => store.get(key)).catch(() =>
    tell("Your stored text could not be read from this browser. Reload to try again."),
  );
}

/** @param {string} key @param {string | undefined} text */
function keepLong(key, text) {
  /** @param {import("../database.js").WritableStore} store @returns {Promise<unknown>} */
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
