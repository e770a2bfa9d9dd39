// A long list, a page at a time.

import { html } from "../../lit.js";
import { local } from "../../state/store.js";
import { iconButton } from "./controls.js";

const [paging, setPaging] = local({ of: "", first: 0 });

/**
 * @param {object} list whatever decides its items; another list opens on its first page
 * @param {string} items what to call them
 * @param {number} size of a page
 */
export function pager(list, items, size) {
  const of = JSON.stringify(list);
  /** @param {{first: number, more: number}} page the one that is shown */
  const buttons = ({ first, more }) =>
    html`<div class="buttons" ?hidden=${!first && !more}>
      ${iconButton("previous", `Earlier ${items}`, () => setPaging({ of, first: first - size }), first === 0)}
      ${iconButton("next", `Later ${items}`, () => setPaging({ of, first: first + size }), more === 0)}
    </div>`;
  return { first: paging.of === of ? paging.first : 0, buttons };
}
