// Is it fit for my data? Figures for each category of text.

import { ask, askOnce } from "../../engine/ask.js";
import { offer, withdraw } from "../../engine/transfer.js";
import { html, nothing } from "../../lit.js";
import { numberField, select } from "../../parts/controls/controls.js";
import { checkSize, fileButton, readText, saveFile } from "../../parts/controls/files.js";
import { pager } from "../../parts/controls/pager.js";
import { counted } from "../../parts/numbers.js";
import { marked, row, tokenWithId } from "../../parts/tokens/chips.js";
import { answered } from "../../parts/waiting.js";
import { tell } from "../../state/actions.js";
import { catalog } from "../../state/catalog.js";
import { current, set } from "../../state/store.js";
import { auditTable, caveats } from "./audit-table.js";
import { chooser, namesFor, sentence, sideOf } from "./inputs.js";

/** @import { State } from "../../state/fields.js" */
/** @import { Audit } from "./audit-table.js" */

const WANTED = { least: 1, most: 2, labels: ["Tokenizer", "Beside"] };
const UNITS = { paragraph: "paragraph", line: "line", file: "file" };
const PAGE = 10; // texts, as in explain/compare/audit.py
/** @type {Record<string, string>} */
const VERDICTS = {
  exact: "comes back exact",
  normalized: "comes back normalized",
  corrupted: "comes back corrupted",
};

/** @param {State} state */
export function audit(state) {
  const example = catalog.examples.audit;
  const names = namesFor(state, example, WANTED);
  const files = state.audited.map(({ name, key }) => ({ name, text: { key } }));
  const request = {
    ...sideOf(state, names[0]),
    other: names[1] ? sideOf(state, names[1]) : null,
    ...(files.length > 0 && { files, each: state.each }),
    window: state.budget ?? example.window,
  };
  const { category, each } = state;
  const pages = pager([request.tokenizer, files, each, category], "texts", PAGE);
  return html`${chooser(state, names, WANTED)}${fields(state, request.window)}
    ${answered(
      ask("audit", { ...request, category, first: pages.first }),
      (/** @type {Audit} */ found) => html`${sentence(found.sentence)}
        ${auditTable(found, (chosen) => set({ category: chosen }))}${exportButtons(request)}
        ${caveats(found)}${boundaries(found)}${texts(found, pages.buttons(found.page))}`,
    )}`;
}

/** @param {State} state @param {number} contextWindow */
function fields(state, contextWindow) {
  const forOwnFiles = html`${select("One text is a", UNITS, state.each, (each) => set({ each }))}
    <button class="link" @click=${() => replace([])}>Back to the samples</button>`;
  return html`<div class="fields backstage">
    ${numberField("Context window", contextWindow, (budget) => set({ budget }), { min: 1 })}
    ${fileButton("Audit your own files…", open, { multiple: true })}
    ${state.audited.length ? forOwnFiles : nothing}
  </div>`;
}

/** @param {object} request */
function exportButtons(request) {
  /** @param {string} format */
  const save = (format) =>
    askOnce("audit_export", { ...request, format }).then(
      (text) => saveFile(`audit.${format}`, text),
      tell,
    );
  return html`<div class="buttons backstage">
    <button class="quiet" @click=${() => save("csv")}>Export CSV</button>
    <button class="quiet" @click=${() => save("json")}>Export JSON</button>
  </div>`;
}

/** @param {File[]} files */
async function open(files) {
  const size = files.reduce((sum, file) => sum + file.size, 0);
  checkSize({ name: files.length > 1 ? "Together that" : files[0].name, size }, "corpus");
  const texts = [];
  for (const file of files) texts.push(new Blob([await readText(file, "corpus")]));
  replace(texts.map((text, at) => ({ name: files[at].name, key: offer(text) })));
}

/** @param {State["audited"]} audited */
function replace(audited) {
  for (const { key } of current().audited) withdraw(key);
  set({ audited, category: 0 });
}

/** @param {Audit} found */
function boundaries({ boundaries: checks }) {
  if (checks.length === 0) return nothing;
  return html`<details id="boundaries">
    <summary>Boundary checks: ${checks.filter(({ same }) => !same).length} of ${checks.length} change the ids</summary>
    <div class="forms">
      ${checks.map(
        ({ name, finding, rows }) => html`<div>
          <h3>${name}</h3><p class="note">${finding}</p>
          ${rows.map(({ parts, chips }) => html`<figure><figcaption>${marked(parts)}</figcaption>${row(chips, tokenWithId)}</figure>`)}
        </div>`,
      )}
    </div>
  </details>`;
}

/** @param {Audit} found @param {unknown} pageButtons */
function texts({ page, categories }, pageButtons) {
  return html`<div class="spread">
      <h3>The texts: ${categories[page.category]?.name ?? "Held-out text"}</h3>${pageButtons}
    </div>
    <ol class="audited" id="texts">
      ${page.texts.map(
        (text) => html`<li>
          <p class="note">
            ${counted(text.characters, "character")}, <b>${counted(text.tokens, "token")}</b>${text.unknown ? `, ${text.unknown} unknown` : ""}${text.overflows ? ", overflows" : ""},
            ${VERDICTS[text.round_trip]}
          </p>
          <dl>
            <dt>Original</dt><dd>${marked(text.original)}</dd>
            <dt>Tokens</dt><dd>${row(text.chips, tokenWithId)}${text.more ? " …" : ""}</dd>
            <dt>Decoded</dt><dd>${text.round_trip === "exact" ? "The same." : marked(text.decoded)}</dd>
          </dl>
        </li>`,
      )}
    </ol>`;
}
