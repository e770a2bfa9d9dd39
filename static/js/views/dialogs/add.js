// Adds the user's own tokenizer, from files or from the Hugging Face Hub.

import { askOnce, restart } from "../../engine/ask.js";
import { withdraw } from "../../engine/transfer.js";
import { html, live } from "../../lit.js";
import { fieldOf } from "../../parts/controls/controls.js";
import { closeDialog } from "../../parts/controls/dialog.js";
import { checkSize, fileButton } from "../../parts/controls/files.js";
import { decimal } from "../../parts/numbers.js";
import { chooseTokenizer, tell } from "../../state/actions.js";
import { addToLibrary, describe } from "../../state/library.js";
import { local, set } from "../../state/store.js";
import { fromHub, hubId } from "./hub.js";

/** @typedef {Pick<import("../../state/library.js").Stored, "title" | "files" | "answers">} Source */
/** @typedef {{setting: string, prompt: string, choices: [string, string][]}} Question */

const [adding, setAdding] = local({
  id: "",
  doing: "",
  stop: new AbortController(),
  asked: /** @type {{question: Question, source: Source} | undefined} */ (undefined),
});

/** @param {File[]} files */
export function addFiles(files) {
  const title = files.reduce((one, other) => (other.size > one.size ? other : one)).name;
  return addTo({ source: { title, files: {}, answers: {} } }, files);
}

/** @param {{source: Source}} tokenizer @param {File[]} files to go with those that it has */
export async function addTo({ source }, files) {
  for (const file of files) checkSize(file, "tokenizer");
  set({ dialog: "picker" });
  await attempt(async () => {
    // A copy, since a File can no longer be read once the one on disk has changed.
    const copies = files.map(async (file) => [file.name, new Blob([await file.arrayBuffer()])]);
    return {
      ...source,
      files: { ...source.files, ...Object.fromEntries(await Promise.all(copies)) },
    };
  });
}

export function addition() {
  if (adding.doing) {
    const cancel = () => {
      adding.stop.abort();
      setAdding({ doing: "" });
    };
    return html`<p class="addition" role="status">
      ${adding.doing} <progress aria-label="Adding the tokenizer"></progress>
      <button class="link" @click=${cancel}>Cancel</button>
    </p>`;
  }
  if (adding.asked) return question(adding.asked.question, adding.asked.source);
  return html`<div class="addition stack">
    <div class="spread">
      <h3>Add your model</h3>${fileButton("Open its files…", addFiles, { multiple: true })}
    </div>
    <form class="hub" @submit=${download}>
      <input type="text" aria-label="Hugging Face model id" placeholder="or a Hub id: openai-community/gpt2"
        spellcheck="false" autocapitalize="off" .value=${live(adding.id)}
        @input=${(/** @type {Event} */ event) => setAdding({ id: fieldOf(event).value })}>
      <button class="quiet">Download</button>
    </form>
    <p class="note">
      Open or drop a tokenizer.json, .model, .tiktoken, vocab.json with merges.txt, or vocab.txt; it
      stays in this browser. Download asks huggingface.co, and sends none of your text.
    </p>
  </div>`;
}

/** @param {Question} asked @param {Source} source */
function question({ setting, prompt, choices }, source) {
  /** @param {string} value */
  const answer = (value) =>
    attempt(async () => ({ ...source, answers: { ...source.answers, [setting]: value } }));
  return html`<div class="addition stack" role="group" aria-label="A question about ${source.title}">
    <p role="alert"><b>${source.title}:</b> ${prompt}</p>
    <div class="buttons">
      ${choices.map(([value, label]) => html`<button class="quiet" @click=${() => answer(value)}>${label}</button>`)}
      <button class="link" @click=${() => setAdding({ asked: undefined })}>Cancel</button>
    </div>
  </div>`;
}

/** @param {Event} event */
function download(event) {
  event.preventDefault();
  return attempt(async (signal) => {
    const title = hubId(adding.id);
    /** @param {string} name @param {number} bytes */
    const progress = (name, bytes) =>
      setAdding({ doing: `Downloading ${name}: ${decimal(bytes / 2 ** 20, 1)} MB…` });
    return { title, files: await fromHub(title, signal, progress), answers: {} };
  });
}

/** @param {(signal: AbortSignal) => Promise<Source>} obtain */
async function attempt(obtain) {
  const stop = new AbortController();
  setAdding({ stop, doing: "Opening…", asked: undefined });
  tell("");
  try {
    await identify(await obtain(stop.signal), stop.signal);
  } catch (error) {
    if (!stop.signal.aborted) tell(error);
  }
  if (!stop.signal.aborted) setAdding({ doing: "" });
  stop.abort(); // when one download has failed, the one beside it is still running
}

/** @param {Source} source @param {AbortSignal} signal */
async function identify(source, signal) {
  setAdding({ doing: `Reading ${source.title}…` });
  const description = describe(source);
  let name = "";
  signal.addEventListener("abort", restart);
  try {
    const { fingerprint, question: asked } = await askOnce("identify", { tokenizer: description });
    signal.throwIfAborted();
    if (asked) return setAdding({ asked: { question: asked, source } });
    name = await addToLibrary({ ...source, fingerprint }, description);
    chooseTokenizer(name);
    setAdding({ id: "" });
    closeDialog();
  } finally {
    signal.removeEventListener("abort", restart);
    if (!name) Object.values(description.files).forEach(withdraw);
  }
}
