// Keeps the files that micropip installed, and a snapshot of Python, for the next visit.
// Storage may be full, forbidden or stuck: then nothing is kept, and nothing else changes.

/** @import { PyodideAPI } from "pyodide" */
/** @import { Snapshot } from "./snapshot.js" */

import manifest from "../../generated/manifest.js";
import { storesOf } from "../stored/database.js";

/** @typedef {Map<string, Uint8Array>} Files by absolute path */

const STORE = "installed";
const BUILD = Object.values(manifest.parts).map((part) => part.hash);
const FILES = `files ${BUILD}`;
// Python's memory records which features the browser had, and an update may change them.
const SNAPSHOT = `snapshot ${BUILD} ${navigator.userAgent}`;
const PATIENCE_MS = 1500;
const engineStores = storesOf("bpelab-engine", [STORE], PATIENCE_MS);

/**
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest} act
 * @returns {Promise<any>} the request's result, or undefined if anything fails
 */
function withStore(mode, act) {
  return engineStores(STORE, mode, act).catch(() => undefined);
}

/** @returns {Promise<Files | undefined>} */
export const recallFiles = () => withStore("readonly", (store) => store.get(FILES));

/** @returns {Promise<Snapshot | undefined>} */
export const recallSnapshot = () => withStore("readonly", (store) => store.get(SNAPSHOT));

/** @returns {Promise<boolean>} */
export const hasSnapshot = () =>
  withStore("readonly", (store) => store.count(SNAPSHOT)).then(Boolean);

/** Replaces all that was kept. @param {Files} files */
export function keepFiles(files) {
  return withStore("readwrite", (store) => {
    store.clear();
    return store.put(files, FILES);
  });
}

/** Replaces any other. @param {Snapshot} snapshot */
export function keepSnapshot(snapshot) {
  return withStore("readwrite", (store) => {
    store.delete(IDBKeyRange.lowerBound("snapshot"));
    return store.put(snapshot, SNAPSHOT);
  });
}

export function forget() {
  return withStore("readwrite", (store) => store.clear());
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
