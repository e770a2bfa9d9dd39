// One widget alone, for a frame in a course page.

import { html } from "../lit.js";
import { withCompare, withLearn, withTrain } from "./lazy-views.js";
import { inspector } from "./tokenize/inspector.js";
import { letters } from "./tokenize/letters.js";
import { userText } from "./tokenize/tokenize.js";
import { askAbout, tokensAndSlider } from "./tokenize/tokens.js";

/** @import { State } from "../state/fields.js" */

/** @type {Record<string, (state: State) => unknown>} */
const WIDGETS = {
  tokens: (state) => [userText(state), tokensAndSlider(state, askAbout(state))],
  tree: (state) => inspector(state, askAbout(state)),
  letters,
  train: (state) => withTrain(({ steps }) => steps(state)),
  compare: (state) => withCompare(({ question }) => question(state)),
  lesson: (state) => withLearn(({ lesson }) => lesson(state)),
};

/** @param {State} state */
export function embed(state) {
  const whole = new URLSearchParams(location.hash.slice(1));
  whole.delete("embed");
  return html`${WIDGETS[state.embed](state)}
    <p class="note"><a href="#${whole}" target="_blank">Open in BPE Lab</a></p>`;
}
