// The tokenizers that the user has added. They stay in this browser.

import { withStore } from "../database.js";
import { offer, withdraw } from "../engine/transfer.js";
import { chooseTokenizer, tell } from "./actions.js";
import { current, set } from "./store.js";

const FORMAT = 1;

/**
 * @typedef {object} Stored
 * @property {number} format
 * @property {string} fingerprint
 * @property {string} title
 * @property {Record<string, Blob>} files as they were opened, by name
 * @property {Record<string, string>} answers to what the files do not say
 */

/**
 * @typedef {object} Added
 * @property {string} name "file:" and the fingerprint
 * @property {string} title
 * @property {string} fingerprint
 * @property {Omit<Stored, "format">} source
 * @property {{title: string, files: Record<string, string>, answers: object}} description
 */

/** Makes files available to Python, and describes them as a request does.
 * @param {Pick<Stored, "title" | "files" | "answers">} source */
export function describe({ title, files, answers }) {
  const keys = Object.entries(files).map(([name, blob]) => [name, offer(blob)]);
  return { title, files: Object.fromEntries(keys), answers };
}

export async function openLibrary() {
  /** @type {Stored[]} */
  const all = await withStore("tokenizers", "readonly", (store) => store.getAll()).catch(() => []);
  const readable = all.filter((stored) => stored?.format === FORMAT);
  set({ added: readable.map((stored) => entryOf(stored, describe(stored))) });
}

/** @param {Omit<Stored, "format">} source @param {Added["description"]} description */
export async function addToLibrary(source, description) {
  const entry = entryOf(source, description);
  // A fingerprint leaves out the chat template, so fewer files must not replace more.
  const known = current().added.find(({ name }) => name === entry.name)?.description.files ?? {};
  if (Object.keys(known).length > Object.keys(source.files).length) {
    Object.values(description.files).forEach(withdraw);
    return entry.name;
  }
  set({ added: [...current().added.filter(({ name }) => name !== entry.name), entry] });
  const stored = { format: FORMAT, ...source };
  await withStore("tokenizers", "readwrite", (store) => store.put(stored, entry.name)).catch(() =>
    tell(`This browser's storage is full or turned off, so ${entry.title} lasts until a reload.`),
  );
  return entry.name;
}

/** @param {Added} entry */
export async function removeFromLibrary(entry) {
  if (current().tokenizer === entry.name) chooseTokenizer("trained");
  set({ added: current().added.filter((other) => other !== entry) });
  Object.values(entry.description.files).forEach(withdraw);
  await withStore("tokenizers", "readwrite", (store) => store.delete(entry.name)).catch(() => {});
}

/** @param {Omit<Stored, "format">} source @param {Added["description"]} description */
function entryOf(source, description) {
  const { fingerprint, title } = source;
  return { name: `file:${fingerprint}`, title, fingerprint, source, description };
}
