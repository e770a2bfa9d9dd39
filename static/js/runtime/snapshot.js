// Python's memory with the engine imported, which a later visit can go on from.
// Snapshots are a private API of Pyodide, so one that may have failed is given up.

/** @import { PyodideAPI } from "pyodide" */
/** @import { Load } from "./pyodide.js" */

/** @typedef {{size: number, pages: Map<number, Uint8Array>}} Snapshot without its empty pages */

import { giveUpSnapshot } from "./installed.js";

const PAGE = 2 ** 16;

/**
 * @param {PyodideAPI} pyodide loaded with `_makeSnapshot`
 * @returns {Snapshot}
 */
export function snapshotOf(pyodide) {
  /** @type {Uint8Array} */
  const memory = /** @type {any} */ (pyodide).makeMemorySnapshot();
  const pages = new Map();
  for (let start = 0; start < memory.length; start += PAGE) {
    const page = memory.slice(start, start + PAGE);
    if (page.some(Boolean)) pages.set(start, page);
  }
  return { size: memory.length, pages };
}

/** @param {Load} load @param {Snapshot | null} [snapshot] */
export async function resume(load, snapshot) {
  if (!snapshot) return undefined;
  try {
    const memory = new Uint8Array(snapshot.size);
    for (const [start, page] of snapshot.pages) memory.set(page, start);
    const pyodide = await load({ _loadSnapshot: memory });
    // Without a new seed, a student's program would always draw the same numbers.
    pyodide.pyimport("random").seed();
    return pyodide;
  } catch (error) {
    console.warn("Python starts afresh, since its snapshot did not load.", error);
    await giveUpSnapshot();
    return undefined;
  }
}
