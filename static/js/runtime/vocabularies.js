// Keeps each vocabulary once it is used. Its address holds its hash, so releases can share it.

import manifest from "../../generated/manifest.js";
import { download, urlOf } from "./download.js";

/** @import { Asset } from "../../generated/manifest.js" */

const NAME = `bpelab vocabularies ${new URL("../../../", import.meta.url).pathname}`;

/** Storage may be missing, full or forbidden: then nothing is kept.
 * @template T @param {(cache: Cache) => Promise<T>} act */
async function withCache(act) {
  try {
    return await act(await caches.open(NAME));
  } catch {
    return undefined;
  }
}

/** @param {Asset} asset */
export async function isKept(asset) {
  return (await withCache((cache) => cache.match(urlOf(asset)))) !== undefined;
}

/** @param {Asset} asset @param {(count: number) => void} onBytes */
export async function keptDownload(asset, onBytes) {
  const kept = await withCache(async (cache) => (await cache.match(urlOf(asset)))?.arrayBuffer());
  if (kept?.byteLength === asset.size) return new Uint8Array(kept);
  const bytes = await download(asset, onBytes);
  await withCache((cache) => cache.put(urlOf(asset), new Response(bytes)));
  dispatchEvent(new Event("bpelab-kept"));
  return bytes;
}

/** @param {string[]} wanted addresses */
export function prune(wanted) {
  return withCache(async (cache) => {
    for (const request of await cache.keys())
      if (!wanted.includes(request.url)) await cache.delete(request);
  });
}

/** @param {string} key @param {(progress: import("../engine/client.js").Progress) => void} onProgress */
export async function fetchVocabulary(key, onProgress) {
  const asset = manifest.vocab[key];
  if (!asset) {
    throw new Error(
      `This copy of BPE Lab was built without ${key}. Choose another tokenizer, ` +
        "or build the site again while online.",
    );
  }
  let done = 0;
  try {
    return await keptDownload(asset, (count) => {
      done += count;
      onProgress({ label: "Downloading the vocabulary", done, total: asset.size });
    });
  } catch (error) {
    throw new Error(`${/** @type {Error} */ (error).message} Check your connection and try again.`);
  }
}
