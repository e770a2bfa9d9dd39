// Large things cross to Python once, under a key, and only when Python asks for them.

const SHORT_TEXT = 20_000;
const TEXTS_KEPT = 12; // more than any one view uses at once

/** @type {Map<string, () => Promise<Uint8Array>>} */
const sources = new Map();
/** @type {{text: string, key: string}[]} newest last */
const texts = [];
let made = 0;

/** @param {Blob} blob @param {string} key */
export function offer(blob, key = `blob/${++made}`) {
  sources.set(key, async () => new Uint8Array(await blob.arrayBuffer()));
  return key;
}

/** @param {string} key */
export function withdraw(key) {
  sources.delete(key);
}

/** A text as a request carries it. @param {string} text */
export function carried(text) {
  if (text.length <= SHORT_TEXT) return text.toWellFormed();
  const at = texts.findIndex((known) => known.text === text);
  const entry = at < 0 ? { text, key: `text/${++made}` } : texts.splice(at, 1)[0];
  sources.set(entry.key, async () => new TextEncoder().encode(text));
  texts.push(entry);
  for (const old of texts.splice(0, texts.length - TEXTS_KEPT)) withdraw(old.key);
  return { key: entry.key };
}

/** @param {string} key */
export async function provide(key) {
  const source = sources.get(key);
  if (!source) throw new Error("That file is no longer open. Open it again.");
  return source().catch(() => {
    throw new Error("That file can no longer be read. It may have moved. Open it again.");
  });
}
