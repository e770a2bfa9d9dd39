// Working with no network. service-worker.js keeps the files; this starts it and reports on it.

import manifest from "../../generated/manifest.js";
import { html, nothing } from "../lit.js";
import { decimal } from "../parts/numbers.js";
import { urlOf } from "../runtime/assets.js";
import { needsSnapshot } from "../runtime/installed.js";
import { prepareNextVisit } from "../runtime/spawn.js";
import { isKept, keptDownload, prune } from "../runtime/vocabularies.js";
import { showMessage } from "../state/actions.js";
import { local } from "../state/store.js";

/** @import { Asset } from "../../generated/manifest.js" */

const VOCABULARIES = /** @type {Asset[]} */ (Object.values(manifest.vocab));
const [offline, setOffline] = local({
  ready: false,
  missing: VOCABULARIES,
  /** While the rest is being fetched, this counts the bytes so far. */
  fetched: /** @type {number | undefined} */ (undefined),
  update: /** @type {ServiceWorker | null} */ (null),
});

/** Call once Python is up, so that on bad wifi the two do not compete. */
export async function goOffline() {
  try {
    const registration = await navigator.serviceWorker.register("service-worker.js");
    watchForUpdate(registration);
    await navigator.serviceWorker.ready;
    await prune(VOCABULARIES.map(urlOf));
    addEventListener("bpelab-kept", takeStock);
    await takeStock();
    setOffline({ ready: true });
    if (await needsSnapshot()) await prepareNextVisit();
  } catch {
    // Plain http and some private windows have no service workers. The page works online.
  }
}

/** @param {ServiceWorkerRegistration} registration */
function watchForUpdate(registration) {
  function look() {
    // With no controller this is a first visit, and what is installed is no update.
    setOffline({ update: navigator.serviceWorker.controller ? registration.waiting : null });
    registration.installing?.addEventListener("statechange", look);
  }
  registration.addEventListener("updatefound", look);
  look();
}

/** A page must not go on with a newer release's files. */
export function reloadOnUpdate() {
  let controller = navigator.serviceWorker?.controller;
  navigator.serviceWorker?.addEventListener("controllerchange", () => {
    if (controller) location.reload();
    controller = navigator.serviceWorker.controller;
  });
}

export function offlineControls() {
  if (offline.update) {
    const reload = () => offline.update?.postMessage("take over");
    return html`<span>A new release is ready.
      <button class="link" @click=${reload}>Reload with it</button></span>`;
  }
  if (!offline.ready) return nothing;
  if (offline.missing.length === 0)
    return html`<span id="offline">Works offline, with every tokenizer.</span>`;
  const size = offline.missing.reduce((sum, asset) => sum + asset.size, 0);
  return html`<span id="offline">Works offline, with the tokenizers used so far.
    ${restControl(size)}</span>`;
}

/** @param {number} size of the vocabularies that are not kept yet, in bytes */
function restControl(size) {
  if (offline.fetched !== undefined) {
    return html`<progress aria-label="Fetching the other tokenizers"
      max=${size} value=${offline.fetched}></progress>`;
  }
  const label = `Fetch the other tokenizers (${decimal(size / 2 ** 20, 0)} MB)`;
  return html`<button class="link" @click=${fetchRest}>${label}</button>`;
}

async function takeStock() {
  if (offline.fetched !== undefined) return;
  const kept = await Promise.all(VOCABULARIES.map(isKept));
  setOffline({ missing: VOCABULARIES.filter((_, at) => !kept[at]) });
}

async function fetchRest() {
  setOffline({ fetched: 0 });
  try {
    for (const asset of offline.missing) {
      await keptDownload(asset, (count) => setOffline({ fetched: (offline.fetched ?? 0) + count }));
      if (!(await isKept(asset)))
        throw new Error("This browser’s storage is full. Free some space.");
    }
  } catch (error) {
    showMessage(
      `${/** @type {Error} */ (error).message} What has come so far is kept; try again for the rest.`,
    );
  }
  setOffline({ fetched: undefined });
  await takeStock();
}
