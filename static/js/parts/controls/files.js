// Opening and saving files. Nothing here leaves the browser.

import { askOnce } from "../../engine/ask.js";
import { offer, withdraw } from "../../engine/transfer.js";
import { html } from "../../lit.js";
import { tell } from "../../state/actions.js";
import { decimal } from "../numbers.js";
import { fieldOf } from "./controls.js";

/** In megabytes. docs/limits.md lists them. */
const LIMITS = { text: 5, corpus: 20, tokenizer: 64 };
const MEGABYTE = 2 ** 20;
const TOKENIZER = /(tokenizer\.json|vocab\.(json|txt)|merges\.txt|\.model|\.tiktoken)$/i;

/** @param {{name: string, size: number}} file @param {keyof typeof LIMITS} kind */
export function checkSize({ name, size }, kind) {
  if (size <= LIMITS[kind] * MEGABYTE) return;
  throw new Error(
    `${name} is ${decimal(Math.ceil((size / MEGABYTE) * 10) / 10, 1)} MB, and the page takes a ${kind} of at most ` +
      `${LIMITS[kind]} MB. Use ${kind === "tokenizer" ? "" : "a part of it, or "}the bpelab command.`,
  );
}

/** Python reads it, as it does for the command line.
 * @param {File} file @param {"text" | "corpus"} kind */
export async function readText(file, kind) {
  checkSize(file, kind);
  const key = offer(file);
  try {
    const { text, notices } = await askOnce("read_text", { key, name: file.name });
    tell(notices.join(" "));
    return text;
  } finally {
    withdraw(key);
  }
}

/** @param {string} label @param {(files: File[]) => Promise<unknown>} open */
export function fileButton(label, open, { multiple = false, look = "quiet" } = {}) {
  /** @param {Event} event */
  function chosen(event) {
    const input = fieldOf(event);
    const files = [...(input.files ?? [])];
    input.value = ""; // so that the same file can be opened again
    if (files.length > 0) open(files).catch(tell);
  }
  return html`<label class="button ${look}">
    ${label}<input class="unseen" type="file" ?multiple=${multiple} @change=${chosen}>
  </label>`;
}

/** A listener for `drop`. With `passOn`, a tokenizer's files are left for the page to add.
 * @param {(files: File[]) => Promise<unknown>} open */
export function onDrop(open, passOn = false) {
  return (/** @type {DragEvent} */ event) => {
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length === 0 || (passOn && files.some(({ name }) => TOKENIZER.test(name)))) return;
    event.preventDefault();
    event.stopPropagation();
    open(files).catch(tell);
  };
}

/** A file that no text box takes is a tokenizer to add, and must not replace the page. */
export function listenForDrops() {
  addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  const add = onDrop(async (files) => (await import("../../views/dialogs/add.js")).addFiles(files));
  addEventListener("drop", add);
}

/** @param {string} name @param {Blob | string} content */
export function saveFile(name, content) {
  const href = URL.createObjectURL(typeof content === "string" ? new Blob([content]) : content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(URL.revokeObjectURL, 60_000, href);
}
