// Starts Python inside the worker and installs the engine.

/** @import { PyodideAPI } from "pyodide" */
/** @import { Asset } from "../../generated/manifest.js" */
/** @import { Files } from "./installed.js" */

import manifest from "../../generated/manifest.js";
import { download, failure, urlOf } from "./download.js";
import { forget, keep, recall } from "./installed.js";

const { script, wasm, stdlib, micropip, wheel } = manifest.parts;
const MICROPIP_PATH = "/tmp/micropip.zip";

/**
 * @param {string} module the Python module to import
 * @param {(done: number, total: number) => void} onProgress in bytes
 */
export async function boot(module, onProgress) {
  const total = Object.values(manifest.parts).reduce((sum, part) => sum + part.size, 0);
  let done = 0;
  /** @param {number} count */
  const onBytes = (count) => {
    done += count;
    onProgress(done, total);
  };
  const [{ pyodide, sitePackages }, engine] = await Promise.all([
    startPython(onBytes),
    getEngine(onBytes),
  ]);
  if (engine instanceof Map) {
    try {
      writeFiles(pyodide, engine);
      return { pyodide, handle: handleOf(pyodide, module) };
    } catch (error) {
      await forget(); // what was kept may be damaged
      throw error;
    }
  }
  await install(pyodide, ...engine);
  const handle = handleOf(pyodide, module);
  await keep(wheel.hash, new Map(readFiles(pyodide, sitePackages)));
  return { pyodide, handle };
}

/**
 * What an earlier visit installed, or else micropip and the wheel.
 * @param {(count: number) => void} onBytes
 */
async function getEngine(onBytes) {
  const kept = await recall(wheel.hash);
  if (!kept) return Promise.all([download(micropip, onBytes), download(wheel, onBytes)]);
  onBytes(micropip.size + wheel.size);
  return kept;
}

/**
 * Pyodide fetches its own files, reports no progress, and waits for ever when one fails.
 * So they are fetched here, and handed over when it asks.
 * @param {(count: number) => void} onBytes
 * @returns {Promise<{pyodide: PyodideAPI, sitePackages: string}>}
 */
function startPython(onBytes) {
  return new Promise((resolve, reject) => {
    const { fetch } = globalThis;
    const { instantiateStreaming } = WebAssembly;
    /** @type {Promise<Response>} */
    const binary = new Promise((respond) => {
      download(wasm, onBytes, (response) => respond(asWasm(response.clone()))).catch(reject);
    });
    // Compiled as it arrives, and while Pyodide's scripts are still being read.
    const compiled = WebAssembly.compileStreaming(binary);
    // A download that was cut short fails to compile too, and is the better explanation.
    const failLater = (/** @type {unknown} */ error) => setTimeout(reject, 500, error);
    compiled.catch(failLater);
    const library = download(stdlib, onBytes);
    library.catch(reject);
    globalThis.fetch = async (url, options) => {
      if (String(url).endsWith(wasm.path)) return new Response();
      return String(url).endsWith(stdlib.path) ? new Response(await library) : fetch(url, options);
    };
    WebAssembly.instantiateStreaming = (_, imports) => {
      const made = compiled.then(async (module) => ({
        module,
        instance: await WebAssembly.instantiate(module, imports),
      }));
      made.catch(failLater);
      return made;
    };
    loadPython(onBytes)
      .then(resolve, reject)
      .finally(() => {
        globalThis.fetch = fetch;
        WebAssembly.instantiateStreaming = instantiateStreaming;
      });
  });
}

/** Some hosts give .wasm files the wrong type. @param {Response} response */
function asWasm(response) {
  const headers = { "Content-Type": "application/wasm" };
  const right = response.headers.get("Content-Type") === headers["Content-Type"];
  return right ? response : new Response(response.body, { headers });
}

/** @param {(count: number) => void} onBytes */
async function loadPython(onBytes) {
  const indexURL = new URL(".", urlOf(script)).href;
  /** @param {Asset} asset */
  const load = (asset) =>
    import(urlOf(asset)).catch((error) => {
      throw error instanceof TypeError ? failure(asset, "failed") : error;
    });
  /** @type {[typeof import("pyodide"), {default: any}]} */
  const [{ loadPyodide }, emscripten] = await Promise.all([
    load({ ...script, path: script.path.replace(".asm", "") }),
    load(script),
  ]);
  onBytes(script.size);
  let sitePackages = "";
  const pyodide = await loadPyodide({
    indexURL,
    packageBaseUrl: indexURL,
    createPyodideModule: emscripten.default,
    lockFileContents: { info: manifest.info, packages: {} },
    fsInit: async (_, folders) => {
      sitePackages = folders.sitePackages;
    },
  });
  return { pyodide, sitePackages };
}

/** @param {PyodideAPI} pyodide @param {Uint8Array} installer @param {Uint8Array} engine */
async function install(pyodide, installer, engine) {
  const wheelPath = `/tmp/${wheel.path.split("/").pop()}`;
  pyodide.FS.writeFile(MICROPIP_PATH, installer);
  pyodide.FS.writeFile(wheelPath, engine);
  const path = pyodide.pyimport("sys.path");
  path.push(MICROPIP_PATH);
  path.destroy();
  const micropipInstall = pyodide.pyimport("micropip.install");
  await micropipInstall(`emfs:${wheelPath}`);
  micropipInstall.destroy();
}

/**
 * @param {PyodideAPI} pyodide
 * @param {string} module
 * @returns {(request: string, data: unknown) => string}
 */
function handleOf(pyodide, module) {
  return pyodide.pyimport(`${module}.handle`);
}

/**
 * @param {PyodideAPI} pyodide
 * @param {string} folder
 * @returns {Generator<[string, Uint8Array]>}
 */
function* readFiles(pyodide, folder) {
  for (const name of pyodide.FS.readdir(folder)) {
    const path = `${folder}/${name}`;
    if (name === "." || name === "..") continue;
    if (pyodide.FS.isDir(pyodide.FS.stat(path).mode)) yield* readFiles(pyodide, path);
    else yield [path, pyodide.FS.readFile(path)];
  }
}

/** @param {PyodideAPI} pyodide @param {Files} files */
function writeFiles(pyodide, files) {
  for (const [path, bytes] of files) {
    pyodide.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    pyodide.FS.writeFile(path, bytes);
  }
}
