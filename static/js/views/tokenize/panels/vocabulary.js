// The vocabulary, a page at a time.

import { ask } from "../../../engine/ask.js";
import { tokenizerOf } from "../../../engine/requests.js";
import { html, nothing } from "../../../lit.js";
import { choices, iconButton, select, textField } from "../../../parts/controls/controls.js";
import { counted, number } from "../../../parts/numbers.js";
import { token } from "../../../parts/tokens/chips.js";
import { answered } from "../../../parts/waiting.js";
import { local, set } from "../../../state/store.js";

/** @import { Chip } from "../../../engine/replies.js" */
/** @import { State } from "../../../state/fields.js" */

/**
 * @typedef {object} Page
 * @property {number} size
 * @property {number} found
 * @property {number} page
 * @property {number} pages
 * @property {{chip: Chip, size: number, script: string, merge: number | null}[]} rows
 * @property {[string, number][]} scripts
 */

const ORDERS = { id: "By id", longest: "Longest", unreached: "No merge reaches" };
const [paging, setPaging] = local({ page: 0 });

/** @param {State} state */
export function vocabulary(state) {
  const { search, script, order } = state;
  const fields = { tokenizer: tokenizerOf(state), search: search.toWellFormed(), script, order };
  /** @type {import("../../../engine/ask.js").Reply<Page>} */
  const reply = ask("vocabulary", { ...fields, ...paging });
  /** @param {Partial<State>} changes */
  function filter(changes) {
    setPaging({ page: 0 });
    set(changes);
  }
  const scripts = (reply.result?.scripts ?? []).map(([name, count]) => [
    name,
    `${name} (${number(count)})`,
  ]);
  return html`<div class="fields">
      ${textField("Find", search, (typed) => filter({ search: typed }), { hint: "some letters, or an id", look: "wide" })}
      ${select("Script", { "": "All", ...Object.fromEntries(scripts) }, script, (chosen) => filter({ script: chosen }))}
      ${choices("List", ORDERS, order, (chosen) => filter({ order: chosen }))}
    </div>
    ${
      order === "unreached"
        ? html`<p class="note">Merging these tokens’ own symbols never arrives at them. A text gets one
            only if the tokenizer looks whole words up first. WordPiece and Unigram have no merges to miss.</p>`
        : nothing
    }
    ${answered(reply, list)}`;
}

/** @param {Page} page */
function list({ size, found, page, pages, rows }) {
  /** @param {number} to */
  const turn = (to) => () => setPaging({ page: to });
  return html`<div class="spread">
      <p role="status"><b>${number(found)}</b> of ${counted(size, "token")}</p>
      <div class="buttons">
        <span class="muted">Page ${number(page + 1)} of ${number(pages)}</span>
        ${iconButton("start", "First page", turn(0), page === 0)}
        ${iconButton("previous", "Previous page", turn(page - 1), page === 0)}
        ${iconButton("next", "Next page", turn(page + 1), page === pages - 1)}
        ${iconButton("end", "Last page", turn(pages - 1), page === pages - 1)}
      </div>
    </div>
    <ul class="vocabulary" id="vocabulary">
      ${rows.map(
        ({ chip, size: bytes, merge }) => html`<li>
          <span class="id">${chip.id}</span><span>${token(chip)}</span>
          <span class="times">${number(bytes)} B${merge ? `, merge ${number(merge)}` : ""}</span>
        </li>`,
      )}
    </ul>`;
}
