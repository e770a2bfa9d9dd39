// Serves one release whole, from a cache of its own. The build writes its list of files in front
// of this, so that a new release is a new service worker.

/** @type {{name: string, files: Record<string, string>}} the start of each file's SHA-256 */
const release = /** @type {any} */ (globalThis).RELEASE;
/** @type {any} the DOM's types and a worker's cannot be mixed */
const worker = globalThis;
const SCOPE = new URL(worker.registration.scope);
const PREFIX = `bpelab release ${SCOPE.pathname} `;
const CACHE = PREFIX + release.name;

/** @param {ArrayBuffer} bytes */
async function hashOf(bytes) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** What is at hand is tried first, and used only if it is this release's very file.
 * @param {string} path @param {string} hash */
async function obtain(path, hash) {
  const sources = [
    () => caches.match(path),
    () =>
      fetch(/\.(wasm|zip|whl)$/.test(path) ? `${path}?v=${hash}` : path, { cache: "force-cache" }),
    () => fetch(`${path}?v=${hash}`, { cache: "reload" }),
  ];
  for (const source of sources) {
    const response = await source();
    const bytes = await response?.arrayBuffer();
    if (bytes && (await hashOf(bytes)).startsWith(hash)) {
      // A new response, since one that a host has redirected cannot answer a navigation.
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
  const path =
    href.startsWith(SCOPE.href) && (href.slice(SCOPE.href.length).split(/[?#]/)[0] || "index.html");
  if (!path || !Object.hasOwn(release.files, path)) return;
  event.respondWith(
    caches.match(path, { cacheName: CACHE }).then((kept) => kept ?? fetch(event.request)),
  );
};
