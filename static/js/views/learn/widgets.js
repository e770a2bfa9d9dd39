// Each lesson's widget, made of the other views' parts.

import { ask } from "../../engine/ask.js";
import { sendable } from "../../engine/transfer.js";
import { html, nothing } from "../../lit.js";
import { choices } from "../../parts/controls/controls.js";
import { drafts } from "../../parts/controls/examples.js";
import { onStep } from "../../parts/controls/keys.js";
import { textBox } from "../../parts/controls/text-box.js";
import { counted } from "../../parts/numbers.js";
import { aligned } from "../../parts/tokens/aligned.js";
import { row, tokenWithId } from "../../parts/tokens/chips.js";
import { strip } from "../../parts/tokens/strip.js";
import { answered, status } from "../../parts/waiting.js";
import { chooseAlgorithm, chooseCorpus, openView, showExample } from "../../state/actions.js";
import { ALGORITHMS, catalog, textOf } from "../../state/catalog.js";
import { set } from "../../state/store.js";
import { whoPays } from "../compare/languages.js";
import { sentence, typeSample } from "../compare/sample.js";
import { stopping } from "../compare/stop.js";
import { misreading } from "../compare/swap.js";
import { inspector } from "../tokenize/inspector.js";
import { letters } from "../tokenize/letters.js";
import { askTokens, tokensAndSlider } from "../tokenize/tokens.js";
import { mergeTable } from "../train/merge-table.js";
import { sideBySide } from "../train/panels/side-by-side.js";
import { stepper } from "../train/train.js";
import { userText } from "../user-text.js";

/** @import { TokenizerDescription } from "../../../generated/protocol.js" */
/** @import { State } from "../../state/fields.js" */

/** @type {Record<string, string>} */
const LETTERS = { strawberry: "r", lollipop: "l" };
const CLICKS = 6; // from letters to the finished tokens
const [GPT2, GPT4, GPT4O] = ["r50k_base", "cl100k_base", "o200k_base"].map((name) => ({
  tokenizer: { name },
}));

/** @type {Record<string, (state: State) => unknown>} */
export const WIDGETS = {
  pieces,
  merges: (state) => stepper(state),
  using: (state) => inspected(state, mergeTable(state, "wide")),
  bytes: (state) => inspected(state, byCharacters(state)),
  strawberry,
  cost,
  cousins: (state) => [userText(state, 1), sideBySide(state), state.embed ? nothing : watchThem()],
  bites,
};

/** A clicker goes through these in turn. @type {typeof choices} */
function tabs(label, options, chosen, choose) {
  const names = Object.keys(options);
  onStep((direction) => {
    const next = names[names.indexOf(chosen) + direction];
    if (next) choose(/** @type {Parameters<typeof choose>[0]} */ (next));
    return next !== undefined;
  });
  return choices(label, options, chosen, choose);
}

/** @param {State} state */
function pieces(state) {
  const asked = askTokens(state);
  const changes = asked.summary.result?.curve.changes ?? [];
  const stride = Math.ceil(changes.length / CLICKS);
  const stops = [0, ...changes.filter((_, at) => (changes.length - 1 - at) % stride === 0)];
  onStep((direction) => {
    const position = Math.min(state.merges ?? Infinity, stops.at(-1) ?? 0);
    const next =
      direction > 0
        ? stops.find((stop) => stop > position)
        : stops.findLast((stop) => stop < position);
    if (next !== undefined) set({ merges: next });
    return next !== undefined;
  });
  return [userText(state, 1), tokensAndSlider(state, asked)];
}

/** @param {State} state @param {unknown} below */
function inspected(state, below) {
  const asked = askTokens(state);
  return html`<div class="workbench">
    <div class="bench">
      ${userText(state, 1)}${status(asked.tokens)}
      ${strip(asked.tokens.result, state.show, asked.inspection.result?.index)}${below}
    </div>
    <div class="side">${inspector(state, asked)}</div>
  </div>`;
}

/** @param {string} caption @param {{tokenizer: TokenizerDescription}} side @param {string} text */
function figure(caption, side, text, reversed = false) {
  return answered(
    ask("tokens", { ...side, text: sendable(text) }, caption),
    ({ chips, total }) => html`<figure>
      <figcaption>${caption}: <b>${counted(total, "token")}</b></figcaption>
      ${row(reversed ? chips.map(({ shared, ...chip }) => chip).reverse() : chips, tokenWithId)}
    </figure>`,
  );
}

/** @param {State} state */
function byCharacters(state) {
  const train = { corpus: "starter", alphabet: "characters" };
  return figure(
    "A toy that starts from its corpus’s characters",
    { tokenizer: { train } },
    textOf(state),
  );
}

/** @param {State} state */
function strawberry(state) {
  const { word } = state;
  /** @param {string} chosen */
  const choose = (chosen) => showExample("word", { word: chosen, letter: LETTERS[chosen] });
  const words = { strawberry: "strawberry", lollipop: "lollipop" };
  return html`${tabs("Word to try", words, word, choose)}${letters(state)}
    <div class="forms">
      ${figure("With no space in front", GPT4O, word)}
      ${figure("Those tokens reversed", GPT4O, word, true)}
      ${figure("Its letters reversed", GPT4O, [...word].reverse().join(""))}
      ${figure("Spelled out", GPT4O, [...word].join(" "))}
    </div>`;
}

/** @param {State} state @param {string} text */
const sampleLine = (state, text) => [
  textBox("Text", text, typeSample, { box: "sample", rows: 1 }),
  drafts(state, "sample"),
];

/** @param {State} state @param {string} text */
function underBoth(state, text) {
  const reply = ask("split", { tokenizers: [GPT2, GPT4O], text: sendable(text) });
  return [
    sampleLine(state, text),
    answered(reply, (found) => [sentence(found.sentence), aligned(found)]),
  ];
}

/** @param {State} state */
function cost(state) {
  const { indentation, UUID } = catalog.alternatives.split;
  const text = state.sample ?? indentation.text;
  const names = { languages: "Languages", code: "Indentation", uuid: "A UUID" };
  /** @param {string} tab */
  function choose(tab) {
    set({ question: tab === "languages" ? "languages" : "split" });
    showExample("sample", { sample: tab === "uuid" ? UUID.text : null });
  }
  if (state.question === "languages") {
    return [tabs("What to price", names, "languages", choose), whoPays(state)];
  }
  const chosen = text === UUID.text ? "uuid" : "code";
  return [tabs("What to price", names, chosen, choose), underBoth(state, text)];
}

function watchThem() {
  const algorithms = /** @type {State["algorithm"][]} */ (Object.keys(ALGORITHMS));
  const buttons = algorithms.map((algorithm) => {
    function watch() {
      openView("train");
      chooseCorpus("starter");
      chooseAlgorithm(algorithm);
    }
    return html`<button class="quiet" @click=${watch}>
      Watch ${ALGORITHMS[algorithm]} train
    </button>`;
  });
  return html`<div class="buttons">${buttons}</div>`;
}

/** @param {State} state */
function bites(state) {
  const names = { split: "A glitch token", stop: "A stop string", swap: "Another model’s ids" };
  const picker = tabs("Which bite", names, state.question, (question) => {
    set({ question });
    showExample("sample");
  });
  if (state.question === "stop") return [picker, stopping(state)];
  if (state.question === "swap") {
    const text = state.sample ?? catalog.examples.swap.text;
    const reply = ask("swap", { tokenizers: [GPT4, GPT4O], text: sendable(text) });
    return [picker, sampleLine(state, text), answered(reply, misreading)];
  }
  return html`${picker}${underBoth(state, state.sample ?? " SolidGoldMagikarp")}
    <p class="prose">
      This user name was common enough in the tokenizer’s corpus to become one token. The models
      that used that tokenizer had hardly met it, and asked to repeat it, they said something else.
    </p>`;
}
