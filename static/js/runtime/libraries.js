// Python libraries that are downloaded when Python first imports them.

import manifest from "../../generated/manifest.js";
import { fetchAsset } from "./assets.js";

/** @import { Asset } from "../../generated/manifest.js" */
/** @import { Progress } from "../engine/client.js" */

/** @param {string} key */
export const isLibrary = (key) => Object.hasOwn(manifest.libraries, key);

/** @param {string} key @param {(progress: Progress) => void} onProgress */
export function fetchLibrary(key, onProgress) {
  const asset = /** @type {Asset} */ (manifest.libraries[key]);
  let done = 0;
  return fetchAsset(asset, (count) => {
    done += count;
    onProgress({ label: "Downloading more of Python", done, total: asset.size });
  }).catch((error) => {
    throw new Error(`${error.message} Check your connection and try again.`);
  });
}
