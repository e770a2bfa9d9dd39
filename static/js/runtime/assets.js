// The site's large files. Their sizes come from the build, because a host that compresses reports
// other sizes, or none.

import { DownloadError, download } from "./download.js";

/** @import { Asset } from "../../generated/manifest.js" */

/** The site's address. The build puts every script in static/js, whatever its source's folder. */
export const SITE = new URL("../../", import.meta.url);

/** The hash keeps a browser's cache from mixing two builds. @param {Asset} asset */
export function urlOf(asset) {
  return new URL(`${asset.path}?v=${asset.hash}`, SITE).href;
}

/** @param {Asset} asset @param {string} cause */
export function failure(asset, cause) {
  const name = asset.path.split("/").pop()?.replace(".prepared.json", "’s vocabulary");
  return new Error(`The download of ${name} ${cause}.`);
}

/**
 * The whole file, or an error that names the cause.
 * @param {Asset} asset
 * @param {(count: number) => void} [onBytes] is told how many more have come
 * @param {RequestInit} [options]
 */
export async function fetchAsset(asset, onBytes, options) {
  const bytes = new Uint8Array(asset.size);
  let done = 0;
  /** @param {Uint8Array} piece */
  function append(piece) {
    if (done + piece.length > asset.size) throw failure(asset, "brought a different file");
    bytes.set(piece, done);
    done += piece.length;
    onBytes?.(piece.length);
  }
  await download(urlOf(asset), append, options).catch((error) => {
    throw error instanceof DownloadError ? failure(asset, error.message) : error;
  });
  if (done < asset.size) throw failure(asset, "was cut short");
  return bytes;
}
