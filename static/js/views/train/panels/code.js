// Edit and run: the textbook BPE in an editor, run in a worker of its own.

import { ask } from "../../../engine/ask.js";
import { canonical } from "../../../engine/canonical.js";
import { createEngine, LOST } from "../../../engine/client.js";
import { tokenizerOf } from "../../../engine/requests.js";
import { provide } from "../../../engine/transfer.js";
import { html, nothing } from "../../../lit.js";
import { drafts } from "../../../parts/controls/examples.js";
import { icon } from "../../../parts/controls/icons.js";
import { counted } from "../../../parts/numbers.js";
import { marked } from "../../../parts/tokens/chips.js";
import { answered } from "../../../parts/waiting.js";
import { showExample } from "../../../state/actions.js";
import { current, local, localFor, set } from "../../../state/store.js";
import { createEditor } from "./editor.js";

/** @import { ProgramRun, RunRequest } from "../../../../generated/protocol.js" */
/** @import { State } from "../../../state/fields.js" */

const PATIENCE_MS = 10 * 60_000; // It can be long, since there is a Stop button.
const CRASHED =
  "Python ran out of room and was restarted. " +
  "Look for endless recursion, or a list that grows for ever.";
const [run, setRun] = local({ isRunning: false });
/** A verdict belongs to the code and the corpus that were run.
 * @type {import("../../../state/store.js").LocalFor<{sentence: string, outcome?: ProgramRun}>} */
const verdictOf = localFor();
/** @type {ReturnType<typeof createEditor> | undefined} */
let editor;
/** @type {ReturnType<typeof createEngine> | undefined} */
let sandbox;

/** @param {State} state */
export function code(state) {
  return answered(ask("textbook_source", {}), (source) => {
    editor ??= createEditor((changed) => set({ code: changed === source ? null : changed }), start);
    editor.show(state.code ?? source);
    const [verdict] = verdictOf(requestOf(state, editor.text()));
    return html`<p class="prose">
        This is the whole algorithm, and the tests hold the fast engine equal to it. Change the
        score or the tie rule, and run it on the corpus above.
      </p>
      <div class="workshop">
        ${editor.element}
        <div class="stack">
          ${buttons(state)}${drafts(state, "code")}
          <p id="verdict" role="status">${run.isRunning ? "Running…" : verdict?.sentence}</p>
          ${verdict?.outcome && !run.isRunning ? results(verdict.outcome) : nothing}
        </div>
      </div>`;
  });
}

/** @param {State} state */
const buttons = (state) =>
  html`<div class="buttons">
    <button class="strong" ?disabled=${run.isRunning} @click=${start}>${icon("play")}Run</button>
    <button class="quiet" ?disabled=${!run.isRunning} @click=${() => sandbox?.stop()}>Stop</button>
    <button class="quiet" ?disabled=${state.code === null} @click=${() => showExample("code")}>
      Restore the original
    </button>
  </div>`;

/** @param {State} state @param {string} program @returns {RunRequest} */
const requestOf = (state, program) => ({ code: program, tokenizer: tokenizerOf(state) });

async function start() {
  if (run.isRunning || !editor) return;
  const request = requestOf(current(), editor.text());
  const [, keep] = verdictOf(request);
  setRun({ isRunning: true });
  sandbox ??= createEngine({ module: "bpelab.web.student", provide, patience: PATIENCE_MS });
  const answer = await sandbox.ask("run", JSON.parse(canonical({ op: "run", ...request })));
  const outcome = /** @type {ProgramRun | undefined} */ (answer.result);
  setRun({ isRunning: false });
  if (outcome) keep({ sentence: outcome.sentence, outcome });
  else keep({ sentence: answer.error === LOST.crashed ? CRASHED : (answer.error ?? "Stopped.") });
  if (outcome?.error?.line && editor.text() === request.code) editor.goTo(outcome.error.line);
}

/** @param {ProgramRun} outcome */
function results({ output, error, merges, total, difference }) {
  const printed = output + (error?.traceback ?? "");
  const printout = html`<pre class="scrolls" id="output" tabindex="0" role="group"
    aria-label="Output">${printed}</pre>`;
  const rows = merges.map(
    ([left, right], at) => html`<li class=${at + 1 === difference?.step ? "parting" : ""}>
      <span class="times">${at + 1}</span>
      ${marked(left)}<span class="plus">+</span>${marked(right)}
    </li>`,
  );
  const list = html`<h3>Your code’s ${counted(total, "merge")}</h3>
    <ol class="theirs scrolls" tabindex="0" aria-label="Your code’s merges">${rows}</ol>`;
  return [printed ? printout : nothing, total ? list : nothing];
}
