// The tokenizers that the user has added. They stay in this browser.

import { withStore } from "../database.js";
import { chooseTokenizer, showMessage } from "./actions.js";
import { current, set } from "./store.js";

const FORMAT = 1;

/**
 * @typedef {object} TokenizerFiles
 * @property {string} title
 * @property {Record<string, Blob>} files as they were opened, by name; of a GGUF, only the header
 * @property {Record<string, string>} answers to what the files do not say
 */

/** @typedef {TokenizerFiles & {fingerprint: string}} Identified */
/** @typedef {Identified & {name: string}} AddedTokenizer named "file:" and its fingerprint */

/** @param {Identified} tokenizer @returns {AddedTokenizer} */
const named = ({ title, files, answers, fingerprint }) => ({
  name: `file:${fingerprint}`,
  title,
  files,
  answers,
  fingerprint,
});

/** @param {string} name */
export const findAdded = (name) => current().added.find((added) => added.name === name);

export async function openLibrary() {
  /** @type {(Identified & {format: number})[]} */
  const all = await withStore("tokenizers", "readonly", (store) => store.getAll()).catch(() => []);
  set({ added: all.filter((stored) => stored?.format === FORMAT).map(named) });
}

/** Takes the place of any with the same fingerprint. @param {Identified} tokenizer */
export async function keepInLibrary(tokenizer) {
  const entry = named(tokenizer);
  const { added } = current();
  const at = added.findIndex(({ name }) => name === entry.name);
  set({ added: at < 0 ? [...added, entry] : added.with(at, entry) });
  const { name, ...stored } = entry;
  try {
    await withStore("tokenizers", "readwrite", (store) =>
      store.put({ format: FORMAT, ...stored }, name),
    );
  } catch {
    showMessage(
      `This browser's storage is full or turned off, so ${entry.title} lasts until a reload.`,
    );
  }
  return name;
}

/** Most files are called tokenizer.json, so a title that is taken gets a number.
 * @param {string} title */
export function unusedTitle(title) {
  const taken = new Set(current().added.map((added) => added.title));
  let candidate = title;
  for (let number = 2; taken.has(candidate); number++) candidate = `${title} (${number})`;
  return candidate;
}

/** @param {AddedTokenizer} entry */
export async function removeFromLibrary(entry) {
  const wasChosen = current().tokenizer === entry.name;
  function undo() {
    void keepInLibrary(entry);
    if (wasChosen) chooseTokenizer(entry.name);
  }
  if (wasChosen) chooseTokenizer("trained");
  set({
    added: current().added.filter((other) => other !== entry),
    message: { text: `${entry.title} was removed from this browser.`, undo },
  });
  await withStore("tokenizers", "readwrite", (store) => store.delete(entry.name)).catch(() => {});
}
