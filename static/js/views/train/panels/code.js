// Edit and run: the textbook BPE in an editor, run in a worker of its own.

import { ask, canonical } from "../../../engine/ask.js";
import { createEngine, LOST } from "../../../engine/client.js";
import { tokenizerOf } from "../../../engine/requests.js";
import { provide } from "../../../engine/transfer.js";
import { html, nothing } from "../../../lit.js";
import { icon } from "../../../parts/controls/icons.js";
import { counted } from "../../../parts/numbers.js";
import { marked } from "../../../parts/tokens/chips.js";
import { answered } from "../../../parts/waiting.js";
import { current, local, set } from "../../../state/store.js";
import { createEditor } from "./editor.js";

/** @import { Part } from "../../../engine/replies.js" */
/** @import { State } from "../../../state/fields.js" */

/**
 * @typedef {object} Outcome
 * @property {string} sentence
 * @property {string} output
 * @property {{traceback: string, line: number | null} | null} error
 * @property {Part[][][]} merges
 * @property {number} total
 * @property {{step: number} | null} difference
 */

const PATIENCE_MS = 10 * 60_000; // there is a Stop button
const [run, setRun] = local({
  running: false,
  note: "",
  outcome: /** @type {Outcome | undefined} */ (undefined),
});
/** @type {ReturnType<typeof createEditor> | undefined} */
let editor;
/** @type {ReturnType<typeof createEngine> | undefined} */
let sandbox;

/** @param {State} state */
export function code(state) {
  return answered(ask("textbook_source", {}), (/** @type {string} */ source) => {
    editor ??= createEditor((changed) => set({ code: changed === source ? null : changed }), start);
    editor.show(state.code ?? source);
    return html`<p class="prose">
        This is the whole algorithm, and the tests hold the fast engine equal to it. Change the score
        or the tie rule, and run it on the corpus above.
      </p>
      <div class="workshop">
        ${editor.element}
        <div class="stack">
          <div class="buttons">
            <button class="strong" ?disabled=${run.running} @click=${start}>${icon("play")}Run</button>
            <button class="quiet" ?disabled=${!run.running} @click=${stop}>Stop</button>
            <button class="quiet" ?disabled=${state.code === null} @click=${() => set({ code: null })}>Restore the original</button>
          </div>
          <p id="verdict" role="status">${run.outcome?.sentence ?? run.note}</p>
          ${run.outcome ? results(run.outcome) : nothing}
        </div>
      </div>`;
  });
}

async function start() {
  if (run.running || !editor) return;
  const request = canonical({ op: "run", code: editor.text(), tokenizer: tokenizerOf(current()) });
  setRun({ running: true, note: "Running…", outcome: undefined });
  sandbox ??= createEngine({ module: "bpelab.web.student", provide, patience: PATIENCE_MS });
  const { result, error, stale } = await sandbox.ask("run", JSON.parse(request));
  setRun({ running: false, outcome: result, note: stale ? "Stopped." : explained(error) });
  if (result?.error?.line) editor.goTo(result.error.line);
}

/** @param {string} error */
function explained(error = "") {
  const crashed =
    "Python ran out of room and was restarted. Look for endless recursion, or a list that grows for ever.";
  return error === LOST.crashed ? crashed : error;
}

function stop() {
  sandbox?.stop();
}

/** @param {Outcome} outcome */
function results({ output, error, merges, total, difference }) {
  const printed = output + (error?.traceback ?? "");
  return html`${printed ? html`<pre class="scrolls" id="output" tabindex="0" role="group" aria-label="Output">${printed}</pre>` : nothing}
    ${
      total
        ? html`<h3>Your code’s ${counted(total, "merge")}</h3>
          <ol class="theirs scrolls" tabindex="0" aria-label="Your code’s merges">
            ${merges.map(
              ([left, right], at) => html`<li class=${at + 1 === difference?.step ? "parting" : ""}>
                <span class="times">${at + 1}</span> ${marked(left)}<span class="plus">+</span>${marked(right)}
              </li>`,
            )}
          </ol>`
        : nothing
    }`;
}
