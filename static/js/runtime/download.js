// Downloads a file piece by piece, so that progress can be shown and a stall can be noticed.

import { inForeground } from "./right-of-way.js";

/** @typedef {(piece: Uint8Array<ArrayBuffer>, headers: Headers) => void} OnPiece */

const STALL_MS = 30_000;

/** Its message continues a sentence that begins "The download of the file". */
export class DownloadError extends Error {
  /** @param {string} message @param {Response} [refusal] the host's answer, if that was an error */
  constructor(message, refusal) {
    super(message);
    this.refusal = refusal;
  }
}

/**
 * Rejects with a DownloadError, or with whatever `onPiece` throws to end the download.
 * @param {string} url
 * @param {OnPiece} onPiece
 * @param {RequestInit} [options] as `fetch` takes them; the user waits for all but a low priority
 */
export function download(url, onPiece, options = {}) {
  const reading = readPieces(url, onPiece, options);
  return options.priority === "low" ? reading : inForeground(reading);
}

/** @param {string} url @param {OnPiece} onPiece @param {RequestInit} options */
async function readPieces(url, onPiece, options) {
  const controller = new AbortController();
  const abort = () => controller.abort();
  let stalled = false;
  function giveUp() {
    stalled = true;
    abort();
  }
  /** @param {string} cause @returns {never} */
  function fail(cause) {
    throw new DownloadError(stalled ? "stalled" : cause);
  }

  let timer = setTimeout(giveUp, STALL_MS);
  if (options.signal?.aborted) abort();
  options.signal?.addEventListener("abort", abort);
  try {
    const request = fetch(url, { ...options, signal: controller.signal });
    const response = await request.catch(() => fail("could not start"));
    if (!response.ok || !response.body) {
      throw new DownloadError(`was refused (error ${response.status})`, response);
    }
    const reader = response.body.getReader();
    const read = () => reader.read().catch(() => fail("was cut short"));
    for (let next = await read(); !next.done; next = await read()) {
      clearTimeout(timer);
      timer = setTimeout(giveUp, STALL_MS);
      onPiece(next.value, response.headers);
    }
  } catch (error) {
    abort(); // The rest of the file is not wanted.
    throw error;
  } finally {
    clearTimeout(timer);
    options.signal?.removeEventListener("abort", abort);
  }
}
