// A link, a QR code and an embed form for what is on screen.

import { encode } from "uqr";
import { isInUse } from "../../engine/ask.js";
import { tokenizerOf } from "../../engine/requests.js";
import { html, nothing } from "../../lit.js";
import { copyButton, fieldOf, select } from "../../parts/controls/controls.js";
import { pictures } from "../../parts/export/picture-buttons.js";
import { number } from "../../parts/numbers.js";
import { showInAddress } from "../../state/address.js";
import { textOf } from "../../state/catalog.js";
import { LINK_KEYS, PRIVATE, pick } from "../../state/fields.js";
import * as link from "../../state/link.js";
import { local } from "../../state/store.js";

/** @import { Linked, State } from "../../state/fields.js" */

const LONGEST_QR = 1800; // characters; a denser code is too fine for a phone to read off a screen
const LOCAL = /^(localhost|127\.|\[::1\])/;
/** @type {Record<string, Record<string, string>>} by view */
const WIDGETS = {
  tokenize: { tokens: "Tokens and slider", tree: "Merge tree", letters: "Counting letters" },
  train: { train: "Training steps" },
  compare: { compare: "This comparison" },
  learn: { lesson: "This lesson" },
};
const [made, setMade] = local({ from: "", fragment: "", error: "", widget: "" });

/** @param {State} state */
export function share(state) {
  // Where a link is silent, whoever opens it would get what their own browser has stored.
  const always = ["view", "text", "corpus_text", "answer", "messages"];
  const plain = link.write(shownIn(state), usesCorpus(state) ? [...always, "corpus"] : always);
  if (made.from !== plain) void make(plain);
  const slides = state.view === "tokenize" ? pictures() : nothing;
  if (made.error) return html`<p class="problem" role="alert">${made.error}</p>${slides}`;
  if (!made.fragment) return html`<p class="working">Making the link…</p>`;
  const url = `${location.href.split("#")[0]}#${made.fragment}`;
  return html`<div class="hub">${readOnly("Link", url)}${copyButton("Copy the link", () => url, "strong")}</div>
    <p class="note">All that is on screen is in the link itself, after the #, which browsers send to no server.
      ${LOCAL.test(location.hostname) ? "This address works only on this computer; “bpelab site” makes a copy for a web host." : nothing}</p>
    ${warnings(state).map((warning) => html`<p class="problem">${warning}</p>`)}
    ${qrCode(url)}${embedForm(state, url)}${slides}`;
}

/** @param {string} from */
async function make(from) {
  setMade({ from, fragment: "", error: "" });
  try {
    const fragment = await link.pack(from);
    if (made.from !== from) return;
    await showInAddress(fragment);
    setMade({ fragment });
  } catch (error) {
    setMade({ error: /** @type {Error} */ (error).message });
  }
}

/** @param {State} state */
const usesCorpus = (state) => isInUse(tokenizerOf(state, "trained"));

/** Of what the user has typed, only that which this view shows. @param {State} state */
function shownIn(state) {
  const { view, panel } = state;
  /** @param {string[]} questions */
  const asking = (...questions) => view === "compare" && questions.includes(state.question);
  /** @type {Record<(typeof PRIVATE)[number], boolean>} */
  const shown = {
    text: view !== "compare",
    corpus_text: state.corpus === "own" && usesCorpus(state),
    word: view === "tokenize" || view === "learn",
    letter: view === "tokenize" || view === "learn",
    ids: panel === "decode" || (asking("swap") && state.as_ids),
    search: panel === "vocabulary",
    messages: panel === "chat",
    answer: panel === "homework",
    sample: asking("split", "size", "swap", "fit", "stop") || view === "learn",
    one: asking("diverge"),
    other: asking("diverge"),
    stop: asking("stop") || view === "learn",
  };
  const keys = LINK_KEYS.filter(
    (key) => /** @type {Record<string, boolean>} */ (shown)[key] ?? true,
  );
  return pick({ ...state, text: textOf(state), present: false }, keys);
}

/** @param {State} state */
function warnings(state) {
  const files = state.added.filter(({ description }) => isInUse(description));
  return [
    ...files.map(
      ({ title }) =>
        `${title} is a file in this browser, and is not in the link. Whoever opens the link must add the same tokenizer.`,
    ),
    ...(state.view === "compare" && state.question === "audit" && state.audited.length
      ? ["Your own files are not in the link."]
      : []),
    ...(state.panel === "code" && state.code !== null
      ? ["Code never travels in a link, so your changes are not in it."]
      : []),
  ];
}

/** @param {string} label @param {string} value */
const readOnly = (label, value) =>
  html`<input type="text" readonly aria-label=${label} .value=${value}
    @focus=${(/** @type {Event} */ event) => fieldOf(event).select()}>`;

/** @param {string} url */
function qrCode(url) {
  if (url.length > LONGEST_QR) {
    return html`<p class="note" id="no-qr">At ${number(url.length)} characters this link is too long for a QR
      code, which takes ${number(LONGEST_QR)}. Send the link, or use a shorter text or corpus.</p>`;
  }
  const { size, data } = encode(url, { border: 4 });
  const squares = data.flatMap((line, y) =>
    line.map((dark, x) => (dark ? `M${x} ${y}h1v1h-1z` : "")),
  );
  return html`<svg class="qr" viewBox="0 0 ${size} ${size}" role="img" aria-label="QR code of the link">
    <path d=${squares.join("")} />
  </svg>`;
}

/** @param {State} state @param {string} url */
function embedForm(state, url) {
  const widgets = WIDGETS[state.view];
  if (state.view === "learn" && !state.lesson) return nothing;
  const widget = Object.hasOwn(widgets, made.widget) ? made.widget : Object.keys(widgets)[0];
  const frame = Object.assign(document.createElement("iframe"), {
    title: "BPE Lab",
    width: "100%",
    height: "520",
  });
  frame.setAttribute("src", `${url}&embed=${widget}`);
  return html`<h3>In a course page</h3>
    ${select("Widget", widgets, widget, (chosen) => setMade({ widget: chosen }))}
    <div class="hub">
      ${readOnly("HTML to embed", frame.outerHTML)}${copyButton("Copy the HTML", () => frame.outerHTML)}
    </div>`;
}
