// Keeps the files that micropip installed, so that the next visit can do without it.
// Storage may be full, forbidden or stuck: then nothing is kept, and nothing else changes.

import { storesOf } from "../stored/database.js";

/** @typedef {Map<string, Uint8Array>} Files by absolute path */

const STORE = "installed";
const PATIENCE_MS = 1500;
const engineStores = storesOf("bpelab-engine", [STORE], PATIENCE_MS);

/**
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest} act
 * @returns {Promise<unknown>} the request's result, or undefined if anything fails
 */
function withStore(mode, act) {
  return engineStores(STORE, mode, act).catch(() => undefined);
}

/** @param {string} hash the wheel's @returns {Promise<Files | undefined>} */
export async function recall(hash) {
  const files = await withStore("readonly", (store) => store.get(hash));
  return files instanceof Map ? files : undefined;
}

/** Replaces whatever was kept. @param {string} hash @param {Files} files */
export function keep(hash, files) {
  return withStore("readwrite", (store) => {
    store.clear();
    return store.put(files, hash);
  });
}

export function forget() {
  return withStore("readwrite", (store) => store.clear());
}
