// Starts Pyodide inside the worker.

/** @import { PyodideAPI } from "pyodide" */

import { loadPyodide } from "pyodide";
import manifest from "../../generated/manifest.js";
import { failure, fetchAsset, urlOf } from "./assets.js";

/** @typedef {(options?: object) => Promise<PyodideAPI>} Load */

const { script, wasm, stdlib } = manifest.parts;

/**
 * Pyodide fetches its own files, reports no progress, and waits for ever when one fails.
 * So they are fetched here, and handed over when it asks.
 * @param {(count: number) => void} onBytes
 * @param {(load: Load) => Promise<PyodideAPI>} start
 * @returns {Promise<PyodideAPI>}
 */
export function startPython(onBytes, start) {
  return new Promise((resolve, reject) => {
    const { fetch } = globalThis;
    const { instantiateStreaming } = WebAssembly;
    const compiled = fetchAsset(wasm, onBytes).then((bytes) => WebAssembly.compile(bytes));
    compiled.catch(reject);
    const library = fetchAsset(stdlib, onBytes);
    library.catch(reject);
    globalThis.fetch = async (url, options) => {
      if (String(url).endsWith(wasm.path)) return new Response();
      return String(url) === urlOf(stdlib) ? new Response(await library) : fetch(url, options);
    };
    WebAssembly.instantiateStreaming = (_, imports) => {
      const made = compiled.then(async (module) => ({
        module,
        instance: await WebAssembly.instantiate(module, imports),
      }));
      made.catch(reject);
      return made;
    };
    loadScript(onBytes)
      .then(start)
      .then(resolve, reject)
      .finally(() => {
        globalThis.fetch = fetch;
        WebAssembly.instantiateStreaming = instantiateStreaming;
      });
  });
}

/** @param {(count: number) => void} onBytes @returns {Promise<Load>} */
async function loadScript(onBytes) {
  const indexURL = new URL(".", urlOf(script)).href;
  const emscripten = await import(urlOf(script)).catch((error) => {
    throw error instanceof TypeError ? failure(script, "failed") : error;
  });
  onBytes(script.size);
  return (options) =>
    loadPyodide({
      indexURL,
      packageBaseUrl: indexURL,
      stdLibURL: urlOf(stdlib),
      createPyodideModule: emscripten.default,
      lockFileContents: { info: manifest.info, packages: {} },
      ...options,
    });
}
