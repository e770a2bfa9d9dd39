// Makes the worker. The page's first one is made by early.js, before the page can listen to it.

/** @typedef {{worker: Worker, url: string, missed: Event[]}} Spawned */

/** @type {Spawned | undefined} */
let ahead;
let isWanted = false;

/** @param {string} module the Python module that has `handle` @returns {Spawned} */
function spawn(module) {
  // A worker made from a blob inherits the page's security policy. One from a URL would not.
  const source = `import ${JSON.stringify(new URL("worker.js", import.meta.url))};`;
  const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  const worker = new Worker(url, { type: "module" });
  /** @type {Event[]} */
  const missed = [];
  worker.onmessage = worker.onerror = (/** @type {Event} */ event) => {
    event.preventDefault();
    missed.push(event);
  };
  worker.postMessage({ module });
  return { worker, url, missed };
}

export function spawnAhead() {
  if (!isWanted) ahead = spawn("bpelab.web");
}

/** The worker that was made ahead, or a new one. @param {string} module */
export function takeWorker(module) {
  const made = module === "bpelab.web" && !isWanted ? ahead : undefined;
  isWanted = true;
  return made ?? spawn(module);
}
