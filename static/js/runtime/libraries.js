// Python libraries that are downloaded when Python first imports them.

import manifest from "../../generated/manifest.js";
import { fetchAsset } from "./assets.js";

/** @import { Asset } from "../../generated/manifest.js" */

/** @param {string} key */
export const isLibrary = (key) => Object.hasOwn(manifest.libraries, key);

/** @param {string} key */
export function fetchLibrary(key) {
  return fetchAsset(/** @type {Asset} */ (manifest.libraries[key])).catch((error) => {
    throw new Error(`${error.message} Check your connection and try again.`);
  });
}
