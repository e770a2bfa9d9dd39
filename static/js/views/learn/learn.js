// The Learn view: short lessons, each a question, a widget, something to try and a takeaway.

import { CONTENTS } from "../../../lessons/contents.js";
import { LESSONS } from "../../../lessons/lessons.js";
import { html, nothing } from "../../lit.js";
import { icon } from "../../parts/controls/icons.js";
import { onStep } from "../../parts/controls/keys.js";
import { colourOf } from "../../parts/tokens/chips.js";
import { openLesson, showExample } from "../../state/actions.js";
import { BOXES, holdsWork } from "../../state/drafts.js";
import { WIDGETS } from "./widgets.js";

/** @import { State } from "../../state/fields.js" */

const ORDER = Object.keys(CONTENTS);

/** @param {State} state */
export function learn(state) {
  const at = ORDER.indexOf(state.lesson);
  const page = at < 0 ? contents(state) : [lesson(state), turning(at)];
  // After the widget's own, so a clicker goes through the widget, then down to the takeaway.
  onStep((direction) => {
    const below =
      (document.querySelector(".takeaway")?.getBoundingClientRect().bottom ?? 0) - innerHeight;
    if (direction > 0 && below > 1) scrollBy(0, Math.min(below + 16, innerHeight * 0.8));
    else if (ORDER[at + direction]) openLesson(ORDER[at + direction], direction < 0);
    return true;
  });
  return page;
}

/** @param {State} state */
function contents(state) {
  const unknown = html`<p class="problem" role="alert">
    This link names a lesson that is not here. Choose one below.
  </p>`;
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

/** @param {State} state */
export function lesson(state) {
  if (!ORDER.includes(state.lesson)) return contents(state);
  const { opening, attempt, takeaway } = LESSONS[state.lesson];
  return html`<article class="lesson stack">
    <h2>
      <span class="muted">${ORDER.indexOf(state.lesson) + 1}</span> ${CONTENTS[state.lesson].title}
    </h2>
    <div class="opening backstage"><p>${opening}</p><p><b>Try it.</b> ${attempt}</p></div>
    <div class="stack" id="widget">${WIDGETS[state.lesson](state)}</div>
    ${startAgain(state)}
    <p class="takeaway"><b>Takeaway.</b> ${takeaway}</p>
  </article>`;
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

/** @param {number} at */
function turning(at) {
  const [previous, next] = [ORDER[at - 1], ORDER[at + 1]];
  const back = html`<button class="quiet" @click=${() => openLesson(previous, true)}>
    Previous lesson
  </button>`;
  const onward = html`<button class="strong" @click=${() => openLesson(next)}>
    Next: ${CONTENTS[next]?.title}${icon("arrow")}
  </button>`;
  return html`<nav class="spread backstage" aria-label="Lessons">
    <div class="buttons">
      <button class="quiet" @click=${() => openLesson("")}>All lessons</button>
      ${previous ? back : nothing}
    </div>
    ${next ? onward : nothing}
  </nav>`;
}
