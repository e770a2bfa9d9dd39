// The selected token: its bytes, its rank, and how it came about.

import { html, nothing, styleMap } from "../../lit.js";
import { lazy } from "../../parts/lazy.js";
import { counted, number } from "../../parts/numbers.js";
import { marked, token } from "../../parts/tokens/chips.js";
import { replayOf, tree } from "../../parts/tokens/tree.js";
import { fading } from "../../parts/waiting.js";
import { watchLink } from "./tokens.js";

/** @import { About, Inspection } from "../../engine/replies.js" */
/** @import { State } from "../../state/fields.js" */
/** @import { Asked } from "./tokens.js" */

const withCousins = lazy(() => import("../../parts/tokens/cousins.js"));

/** @param {State} state @param {Asked} asked */
export function inspector(state, { inspection, tokens }) {
  const [found, about] = [inspection.result, tokens.result?.about];
  if (!found || !about) return html`<p class="muted">Select a token to see how it was made.</p>`;
  const { matching, lattice } = found;
  const watchable =
    about.trained &&
    found.tree?.merge &&
    state.token !== null &&
    state.view === "tokenize" &&
    !state.embed;
  return html`<div class="answer inspector ${fading(inspection)}" id="inspector" aria-busy=${inspection.busy}>
    <div class="spread">
      <h2 style=${styleMap({ "--size": found.size + 2 })}>${token(found.chip)} <span>id ${found.chip.id}</span></h2>
      ${state.token === null ? html`<span class="muted hint">Select any token</span>` : nothing}
    </div>
    <dl>
      <dt>${counted(found.size, "byte")}</dt>
      <dd><code>${found.bytes}${found.bytes.length < found.size * 3 - 1 ? " …" : ""}</code></dd>
      ${found.spelling ? html`<dt>Written as</dt><dd>${marked(found.spelling)}</dd>` : nothing}
      <dt>Made by</dt>
      <dd>${origin(found, about)} ${watchable ? watchLink(found.tree?.merge ?? 0) : nothing}</dd>
    </dl>
    ${found.tree?.from ? tree(found.tree) : nothing}
    ${replayOf(found.replay ?? [])}
    ${matching ? withCousins((cousins) => cousins.longestMatch(matching)) : nothing}
    ${lattice ? withCousins((cousins) => cousins.lattice(lattice, found.sample, state.dice)) : nothing}
  </div>`;
}

/** On a narrow screen the inspector is far below, so a tap gets a short answer at once.
 * @param {State} state @param {Asked} asked */
export function glimpse(state, { inspection, tokens }) {
  const [found, about] = [inspection.result, tokens.result?.about];
  if (state.token === null || !found || !about) return nothing;
  const open = () => document.getElementById("inspector")?.scrollIntoView({ block: "center" });
  return html`<p class="glimpse">
    <span>${token(found.chip)} is made by ${origin(found, about)}.</span>
    <button class="link" @click=${open}>See how</button>
  </p>`;
}

/** @param {Inspection} found @param {About} about */
function origin({ chip, added, tree: root }, about) {
  if (chip.kind === "unknown") return "nothing: this text is unknown, and is lost";
  if (added) return `no merge: it is ${chip.kind === "added" ? "an added" : "a special"} token`;
  if (root?.lookup) return "looking up the whole word; the merges alone stop short";
  if (root?.merge) return `merge ${number(root.merge)} of ${number(about.total)}`;
  if (root) return "no merge: it is in the starting alphabet";
  return about.algorithm === "Unigram" ? "the likeliest path" : "the longest match";
}
