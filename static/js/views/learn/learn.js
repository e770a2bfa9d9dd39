// The Learn view: short lessons, each a question, a widget, something to try and a takeaway.

import { CONTENTS } from "../../../lessons/contents.js";
import { LESSONS } from "../../../lessons/lessons.js";
import { html, nothing } from "../../lit.js";
import { icon } from "../../parts/controls/icons.js";
import { onStep } from "../../parts/controls/keys.js";
import { colourOf } from "../../parts/tokens/chips.js";
import { openLesson } from "../../state/session.js";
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
  return html`<div class="syllabus">
    ${state.lesson ? html`<p class="problem" role="alert">This link names a lesson that is not here. Choose one below.</p>` : nothing}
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
    <h2><span class="muted">${ORDER.indexOf(state.lesson) + 1}</span> ${CONTENTS[state.lesson].title}</h2>
    <div class="opening backstage"><p>${opening}</p><p><b>Try it.</b> ${attempt}</p></div>
    <div class="stack" id="widget">${WIDGETS[state.lesson](state)}</div>
    <p class="takeaway"><b>Takeaway.</b> ${takeaway}</p>
  </article>`;
}

/** @param {number} at */
function turning(at) {
  const next = ORDER[at + 1];
  return html`<nav class="spread backstage" aria-label="Lessons">
    <div class="buttons">
      <button class="quiet" @click=${() => openLesson("")}>All lessons</button>
      ${at ? html`<button class="quiet" @click=${() => openLesson(ORDER[at - 1], true)}>Previous lesson</button>` : nothing}
    </div>
    ${next ? html`<button class="strong" @click=${() => openLesson(next)}>Next: ${CONTENTS[next].title}${icon("arrow")}</button>` : nothing}
  </nav>`;
}
