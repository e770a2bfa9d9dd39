// Renders a chat template in a worker, since a template is a program and may never end.

import { workerOf } from "../../../runtime/spawn.js";
import { catalog } from "../../../state/catalog.js";
import { set } from "../../../state/store.js";

/** @typedef {{source: string, tokens: Record<string, string>}} Template */
/** @typedef {{role: string, content: string}} Message */
/** @typedef {{text?: string, marked?: string, error?: string}} Rendering */

const PATIENCE_MS = 8000;

/** @type {{key: string, source: string, rendering: Rendering}} */
let latest = { key: "", source: "", rendering: {} };
/** @type {Worker | undefined} */
let worker;
let watchdog = 0;

/** The last rendering stands until the new one comes.
 * @param {Template} template @param {Message[]} messages @param {boolean} reply */
export function rendered(template, messages, reply) {
  const key = JSON.stringify({ ...template, messages, reply, marks: catalog.chat_marks });
  if (key !== latest.key) {
    const rendering = template.source === latest.source ? latest.rendering : {};
    latest = { key, source: template.source, rendering };
    worker ??= start();
    worker.postMessage(key);
    clearTimeout(watchdog);
    watchdog = setTimeout(
      giveUp,
      PATIENCE_MS,
      "The chat template did not finish, and was stopped.",
    );
  }
  return latest.rendering;
}

function start() {
  const { url, worker: started } = workerOf("chat-worker");
  started.addEventListener("message", () => URL.revokeObjectURL(url), { once: true });
  started.onmessage = ({ data }) => data.key === latest.key && settle(data);
  started.onerror = () => giveUp("The template renderer did not load. Reload the page.");
  return started;
}

/** @param {string} error */
function giveUp(error) {
  worker?.terminate();
  worker = undefined;
  settle({ error });
}

/** @param {Rendering} rendering */
function settle(rendering) {
  clearTimeout(watchdog);
  latest.rendering = rendering;
  set();
}
