// The Learn view: short lessons, each a question that a few stages answer.

import { CONTENTS } from "../../../lessons/contents.js";
import { LESSONS } from "../../../lessons/lessons.js";
import { html, nothing } from "../../lit.js";
import { icon } from "../../parts/controls/icons.js";
import { onStep } from "../../parts/controls/keys.js";
import { colourOf } from "../../parts/tokens/chips.js";
import { openLesson, showExample } from "../../state/actions.js";
import { BOXES, holdsWork } from "../../state/drafts.js";
import { staged } from "./stages.js";
import { WIDGETS } from "./widgets.js";

/** @import { State } from "../../state/fields.js" */
/** @import { Stage } from "./stages.js" */

const ORDER = Object.keys(CONTENTS);

/**
 * Each lesson's module exports its `STAGES`. One that loads on first use is
 * `lazy(() => import(…))`.
 * @type {Record<string, (draw: (module: {STAGES: Stage[]}) => unknown) => unknown>}
 */
const MODULES = {
  pieces: inOneStage("pieces"),
  merges: inOneStage("merges"),
  using: inOneStage("using"),
  bytes: inOneStage("bytes"),
  strawberry: inOneStage("strawberry"),
  cost: inOneStage("cost"),
  cousins: inOneStage("cousins"),
  bites: inOneStage("bites"),
};

/** @param {string} name @returns {(typeof MODULES)[string]} */
function inOneStage(name) {
  const { opening, attempt, takeaway } = LESSONS[name];
  /** @param {State} state */
  const draw = (state) => html`
    ${WIDGETS[name](state)}${startAgain(state)}
    <div class="opening backstage"><p>${opening}</p><p>${attempt}</p></div>
    <p class="takeaway">${takeaway}</p>`;
  return (use) => use({ STAGES: [{ name: "try", title: "Try it", draw }] });
}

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
    <p class="muted">Each lesson is one question and takes about five minutes.</p>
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

/** The prose speaks of the lesson's own text, so that is always one tap away.
 * @param {State} state */
function startAgain(state) {
  const typedIn = BOXES.filter((box) => holdsWork(state, box));
  function restore() {
    for (const box of typedIn) showExample(box);
  }
  return html`<p class="note backstage" ?hidden=${typedIn.length === 0}>
    <button class="link" @click=${restore}>Back to the lesson’s example</button>
  </p>`;
}
