// Downloads of the site's large files. Their sizes come from the build, because a host that
// compresses reports other sizes, or none.

/** @import { Asset } from "../../generated/manifest.js" */

const STALL_MS = 30_000;

/** The hash keeps a browser's cache from mixing two builds. @param {Asset} asset */
export function urlOf(asset) {
  return new URL(`../../../${asset.path}?v=${asset.hash}`, import.meta.url).href;
}

/** @param {Asset} asset @param {string} cause */
export function failure(asset, cause) {
  return new Error(`The download of ${asset.path.split("/").pop()} ${cause}.`);
}

/**
 * The whole file, or an error that names the cause.
 * @param {Asset} asset
 * @param {(count: number) => void} onBytes is told how many more have come
 */
export async function download(asset, onBytes) {
  const stop = new AbortController();
  const watch = () => setTimeout(() => stop.abort(), STALL_MS);
  let timer = watch();
  const bytes = new Uint8Array(asset.size);
  let done = 0;
  let cause = "could not start";
  try {
    const response = await fetch(urlOf(asset), { signal: stop.signal });
    cause = response.ok ? "was cut short" : `was refused (error ${response.status})`;
    if (response.ok && response.body) {
      const reader = response.body.getReader();
      for (let part = await reader.read(); !part.done; part = await reader.read()) {
        clearTimeout(timer);
        timer = watch();
        if (done + part.value.length > asset.size) cause = "brought a different file";
        bytes.set(part.value, done); // throws when there is too much
        done += part.value.length;
        onBytes(part.value.length);
      }
      if (done === asset.size) return bytes;
    }
  } catch {
    if (stop.signal.aborted) cause = "stalled";
  } finally {
    clearTimeout(timer);
  }
  stop.abort();
  throw failure(asset, cause);
}
