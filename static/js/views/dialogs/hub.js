// The only request that ever leaves the site: a tokenizer's files, from huggingface.co.

import { checkSize } from "../../parts/controls/files.js";
import { DownloadError, download } from "../../runtime/download.js";
import { catalog } from "../../state/catalog.js";

const HUB = "https://huggingface.co";
const BY_HAND = "download its tokenizer.json yourself and open it here";

/** Takes a model's address too. @param {string} typed */
export function hubId(typed) {
  const path = typed.trim().replace(/^(https?:\/\/)?(www\.)?(huggingface|hf)\.co\//, "");
  const id = path.match(
    /^\w[\w.-]{0,95}(\/\w[\w.-]{0,95})?(?=$|\/?[?#]|\/$|\/(tree|blob|resolve)\/)/,
  );
  if (!id) throw new Error("A Hub id is an owner and a name, such as openai-community/gpt2.");
  return id[0];
}

/**
 * @param {string} id
 * @param {AbortSignal} signal
 * @param {(name: string, bytes: number) => void} onProgress
 * @returns {Promise<Record<string, Blob>>}
 */
export async function fromHub(id, signal, onProgress) {
  /** @param {string[]} names */
  async function those(names) {
    const blobs = await Promise.all(names.map((name) => fetchFile(id, name, signal, onProgress)));
    return names.flatMap((name, at) => (blobs[at] ? [[name, blobs[at]]] : []));
  }
  for (const names of catalog.formats.sets) {
    const files = await those(names);
    if (files.length === names.length)
      return Object.fromEntries([...files, ...(await those(catalog.formats.companions))]);
  }
  throw new Error(`No tokenizer was found for ${id}. Check the id on huggingface.co.`);
}

/**
 * @param {string} id
 * @param {string} name
 * @param {AbortSignal} signal
 * @param {(name: string, bytes: number) => void} onProgress
 * @returns {Promise<Blob | undefined>} undefined if the model has no such file
 */
async function fetchFile(id, name, signal, onProgress) {
  /** @type {Uint8Array<ArrayBuffer>[]} */
  const pieces = [];
  let size = 0;
  /** @param {Uint8Array<ArrayBuffer>} piece @param {Headers} headers */
  function append(piece, headers) {
    pieces.push(piece);
    size += piece.length;
    const announced = Number(headers.get("Content-Length"));
    checkSize({ name, size: Math.max(size, announced) }, "tokenizer");
    onProgress(name, size);
  }
  try {
    const url = `${HUB}/${id}/resolve/main/${name}`;
    await download(url, append, { signal, credentials: "omit", referrerPolicy: "no-referrer" });
    return new Blob(pieces);
  } catch (error) {
    if (!(error instanceof DownloadError)) throw error;
    if (error.refusal?.status === 404) return undefined;
    if (error.refusal) throw refusal(id, error.refusal);
    throw new Error(
      "huggingface.co could not be reached, or the download broke off. " +
        `Check your connection, or ${BY_HAND}.`,
    );
  }
}

/** The Hub answers 401 both for a gated model and for one that does not exist.
 * @param {string} id @param {Response} response */
function refusal(id, { status, headers }) {
  const code = headers.get("X-Error-Code");
  const gated = `accept its terms on huggingface.co, then ${BY_HAND}`;
  if (code === "GatedRepo") return new Error(`${id} is gated: ${gated}.`);
  if (status === 401 || status === 403) {
    return new Error(
      `${id} was not found, or is private or gated. Check the id. If it is gated, ${gated}.`,
    );
  }
  return new Error(`huggingface.co answered with error ${status}. Try again later, or ${BY_HAND}.`);
}
