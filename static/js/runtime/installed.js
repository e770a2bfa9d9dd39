// Keeps the files that micropip installed, and a snapshot of Python, for the next visit.
// Storage may be full, forbidden or stuck: then nothing is kept, and nothing else changes.

/** @import { PyodideAPI } from "pyodide" */
/** @import { Snapshot } from "./snapshot.js" */

import manifest from "../../generated/manifest.js";
import { storesOf } from "../database.js";

/** @typedef {Map<string, Uint8Array>} Files by absolute path */

const STORE = "installed";
const BUILD = Object.values(manifest.parts).map((part) => part.hash);
const FILES = `files ${BUILD}`;
// Python's memory records which features the browser had, and an update may change them.
const SNAPSHOT = `snapshot ${BUILD} ${navigator.userAgent}`;
const WAITED_FOR_MS = 1500;
const UNHURRIED_MS = 120_000;
const engineStores = storesOf("bpelab-engine", [STORE], WAITED_FOR_MS);

/**
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest} act
 * @param {number} [patience]
 * @returns {Promise<any>} the request's result, or undefined if anything fails
 */
function withStore(mode, act, patience) {
  return engineStores(STORE, mode, act, patience).catch(() => undefined);
}

/** @returns {Promise<Files | undefined>} */
export const recallFiles = () => withStore("readonly", (store) => store.get(FILES));

/** Replaces those of other releases. @param {Files} files */
export function keepFiles(files) {
  return withStore("readwrite", (store) => {
    store.delete(IDBKeyRange.upperBound(SNAPSHOT, true));
    store.delete(IDBKeyRange.lowerBound(SNAPSHOT, true));
    return store.put(files, FILES);
  });
}

export const forgetFiles = () => withStore("readwrite", (store) => store.delete(FILES));

/** @returns {Promise<Snapshot | null | undefined>} null, once it has been given up */
export const recallSnapshot = () => withStore("readonly", (store) => store.get(SNAPSHOT));

export const needsSnapshot = async () =>
  (await withStore("readonly", (store) => store.count(SNAPSHOT))) === 0;

/** Replaces any other. @param {Snapshot} snapshot */
export function keepSnapshot(snapshot) {
  /** @param {IDBObjectStore} store */
  function replace(store) {
    store.delete(IDBKeyRange.lowerBound("snapshot"));
    return store.put(snapshot, SNAPSHOT);
  }
  return withStore("readwrite", replace, UNHURRIED_MS);
}

/** Python has failed, perhaps through its snapshot. Another might fail too, so none is taken until
 * the release or the browser changes. */
export function giveUpSnapshot() {
  return withStore("readwrite", (store) => {
    const counting = store.count(SNAPSHOT);
    counting.onsuccess = () => counting.result && store.put(null, SNAPSHOT);
    return counting;
  });
}

/** @param {PyodideAPI} pyodide @returns {Files} */
export function installedFiles(pyodide) {
  return new Map(filesUnder(pyodide, pyodide.pyimport("sysconfig").get_path("purelib")));
}

/** @param {PyodideAPI} pyodide @param {Files} files */
export function writeFiles(pyodide, files) {
  for (const [path, bytes] of files) {
    pyodide.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    pyodide.FS.writeFile(path, bytes);
  }
}

/**
 * @param {PyodideAPI} pyodide
 * @param {string} folder
 * @returns {Generator<[string, Uint8Array]>}
 */
function* filesUnder(pyodide, folder) {
  for (const name of pyodide.FS.readdir(folder)) {
    const path = `${folder}/${name}`;
    if (name === "." || name === "..") continue;
    if (pyodide.FS.isDir(pyodide.FS.stat(path).mode)) yield* filesUnder(pyodide, path);
    else yield [path, pyodide.FS.readFile(path)];
  }
}
