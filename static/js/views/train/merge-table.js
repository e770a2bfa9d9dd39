// The merges so far, newest first.

import { ask } from "../../engine/ask.js";
import { subjectOf } from "../../engine/requests.js";
import { html, nothing } from "../../lit.js";
import { number } from "../../parts/numbers.js";
import { pair, token } from "../../parts/tokens/chips.js";
import { local } from "../../state/store.js";

const [shown, setShown] = local({ room: 30 });

/** @param {import("../../state/fields.js").State} state */
export function mergeTable(state, look = "") {
  const { rows = [], more = 0 } =
    ask("merge_table", { ...subjectOf(state), ...shown }).result ?? {};
  const earlier = html`<li>
    <button class="link" @click=${() => setShown({ room: shown.room + 200 })}>${number(more)} earlier</button>
  </li>`;
  return html`<section class="merges ${look}" id="merges">
    <h2>Merges so far</h2>
    ${
      rows.length
        ? html`<ol class="scrolls" tabindex="0" aria-label="Merges, newest first">
            ${rows.map(mergeRow)}${more ? earlier : nothing}
          </ol>`
        : html`<p class="muted">None yet. Every token is a single symbol.</p>`
    }
  </section>`;
}

/** @param {import("../../engine/replies.js").Merge} row */
const mergeRow = (row) =>
  html`<li>
    <span class="times">${number(row.merge)}</span>
    <span class="rule">${pair(row.pair)}<span class="plus">→</span>${token(row.token)}
      ${row.instead ? html`<span class="instead">by the rule: ${token(row.instead)}</span>` : nothing}
    </span>
    ${row.count ? html`<span class="times">×${number(row.count)}</span>` : nothing}
  </li>`;
