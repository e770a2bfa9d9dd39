// Serves one release whole, from a cache of its own. The build writes its list of files in front
// of this, so that a new release is a new service worker.

import { hasHash } from "./js/runtime/hash.js";

/** @type {{name: string, files: Record<string, string>}} the start of each file's SHA-256 */
const release = /** @type {any} */ (globalThis).RELEASE;
/** @type {any} the DOM's types and a worker's cannot be mixed */
const worker = globalThis;
const SCOPE = new URL(worker.registration.scope);
const PREFIX = `bpelab release ${SCOPE.pathname} `;
const CACHE = PREFIX + release.name;

/** What is at hand is tried first, and used only if it is this release's very file.
 * @param {string} path @param {string} hash */
async function obtain(path, hash) {
  const versioned = `${path}?v=${hash}`;
  const asThePageAsks = path.startsWith("static/vendor/") ? versioned : path;
  const sources = [
    () => caches.match(path),
    () => fetch(asThePageAsks, { cache: "force-cache" }),
    () => fetch(versioned, { cache: "reload" }),
  ];
  for (const source of sources) {
    const response = await source();
    const bytes = await response?.arrayBuffer();
    if (bytes && (await hasHash(bytes, hash))) {
      // A response that a host has redirected cannot answer a navigation, so this is a new one.
      return new Response(bytes, {
        headers: { "Content-Type": response?.headers.get("Content-Type") ?? "" },
      });
    }
  }
  throw new Error(`${path} is not this release's. It will be tried again on the next visit.`);
}

async function install() {
  const cache = await caches.open(CACHE);
  const waiting = Object.entries(release.files);
  async function work() {
    for (let next = waiting.pop(); next; next = waiting.pop())
      await cache.put(next[0], await obtain(...next));
  }
  await Promise.all([work(), work(), work()]);
}

async function activate() {
  for (const name of await caches.keys()) {
    if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
  }
  await worker.clients.claim();
}

/** Lets a browser that can do so read the modules from the cache without asking this worker.
 * @param {any} event */
async function route(event) {
  const urlPattern = new worker.URLPattern({ pathname: `${SCOPE.pathname}static/*`, search: "" });
  await event.addRoutes({ condition: { urlPattern }, source: { cacheName: CACHE } });
}

worker.oninstall = (/** @type {any} */ event) => {
  route(event).catch(() => {});
  event.waitUntil(install());
};
worker.onactivate = (/** @type {any} */ event) => event.waitUntil(activate());
worker.onmessage = () => worker.skipWaiting();
worker.onfetch = (/** @type {any} */ event) => {
  const { href } = new URL(event.request.url);
  if (!href.startsWith(SCOPE.href)) return;
  const [relative] = href.slice(SCOPE.href.length).split(/[?#]/);
  const path = relative || "index.html";
  if (!Object.hasOwn(release.files, path)) return;
  event.respondWith(
    caches.match(path, { cacheName: CACHE }).then((kept) => kept ?? fetch(event.request)),
  );
};
