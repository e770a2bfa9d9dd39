// A download in the background gives way to any that the user is waiting for.

/** @type {Set<Promise<unknown>>} */
const awaited = new Set();
let background = new AbortController();

/** @template T @param {Promise<T>} work */
export async function inForeground(work) {
  awaited.add(work);
  background.abort();
  try {
    return await work;
  } finally {
    awaited.delete(work);
  }
}

/** Starts the work when the user waits for no download, and again each time one interrupts it.
 * @param {(options: RequestInit) => Promise<unknown>} work hands the options on to `fetch` */
export async function inBackground(work) {
  while (true) {
    while (awaited.size > 0) await Promise.allSettled(awaited);
    background = new AbortController();
    const { signal } = background;
    try {
      await work({ signal, priority: "low" });
      return;
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }
}
