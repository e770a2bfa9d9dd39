// The Learn view: short lessons, each a question that a few stages answer.

import { CONTENTS } from "../../../lessons/contents.js";
import { html, nothing } from "../../lit.js";
import { icon } from "../../parts/controls/icons.js";
import { onStep } from "../../parts/controls/keys.js";
import { colourOf } from "../../parts/tokens/chips.js";
import { openLesson } from "../../state/actions.js";
import * as algorithms from "./lessons/algorithms.js";
import * as bytes from "./lessons/bytes.js";
import * as cost from "./lessons/cost.js";
import * as merges from "./lessons/merges.js";
import * as pieces from "./lessons/pieces.js";
import * as pitfalls from "./lessons/pitfalls.js";
import * as using from "./lessons/using.js";
import { staged } from "./stages.js";
import * as strawberry from "./strawberry/story.js";

/** @import { State } from "../../state/fields.js" */
/** @import { Stage } from "./stages.js" */

const ORDER = Object.keys(CONTENTS);

/**
 * Each lesson's module exports its `STAGES`. One that loads on first use is
 * `lazy(() => import(…))`.
 * @type {Record<string, (draw: (module: {STAGES: Stage[]}) => unknown) => unknown>}
 */
const MODULES = {
  pieces: (draw) => draw(pieces),
  merges: (draw) => draw(merges),
  using: (draw) => draw(using),
  bytes: (draw) => draw(bytes),
  strawberry: (draw) => draw(strawberry),
  cost: (draw) => draw(cost),
  cousins: (draw) => draw(algorithms),
  bites: (draw) => draw(pitfalls),
};

/** @param {State} state */
export function learn(state) {
  const at = ORDER.indexOf(state.lesson);
  if (at < 0) return contents(state);
  const [previous, next] = [ORDER[at - 1], ORDER[at + 1]];
  const list = { label: "All lessons", go: () => openLesson("") };
  const before = previous
    ? { label: "Previous lesson", go: () => openLesson(previous, "last") }
    : undefined;
  const after = next ? { label: "Next lesson", go: () => openLesson(next) } : list;
  const exits = state.embed ? {} : { before, after };
  return html`<article class="lesson">
    <h2><span class="number">${at + 1}</span> ${CONTENTS[state.lesson].title}</h2>
    ${MODULES[state.lesson](({ STAGES }) => staged(state, STAGES, exits))}
  </article>`;
}

/** @param {State} state */
function contents(state) {
  const unknown = html`<p class="problem" role="alert">
    This link names a lesson that is not here. Choose one below.
  </p>`;
  onStep((direction) => {
    if (direction > 0) openLesson(ORDER[0]);
    return direction > 0;
  });
  return html`<div class="syllabus">
    ${state.lesson ? unknown : nothing}
    <h2>How text becomes tokens</h2>
    <p class="muted">In each lesson you take a guess, try it yourself, and then see why.</p>
    <ol>
      ${ORDER.map(
        (name, at) => html`<li><button @click=${() => openLesson(name)}>
          <span class="chip ${colourOf(at)}"><span class="face">${at + 1}</span></span>
          <span>${CONTENTS[name].title}</span>${icon("arrow")}
        </button></li>`,
      )}
    </ol>
  </div>`;
}
