// The corpus, the algorithm and the settings of a training run.

import { SETTINGS } from "../../engine/requests.js";
import { html, nothing } from "../../lit.js";
import {
  checkbox,
  choices,
  fieldOf,
  numberField,
  optionList,
  select,
  textField,
} from "../../parts/controls/controls.js";
import { fileButton, readText } from "../../parts/controls/files.js";
import { icon } from "../../parts/controls/icons.js";
import { textBox } from "../../parts/controls/text-box.js";
import { chooseCorpus, retrain } from "../../state/actions.js";
import { ALGORITHMS, catalog } from "../../state/catalog.js";
import { LINKED, pick } from "../../state/fields.js";
import { local, set } from "../../state/store.js";

/** @import { Round, Settings, Step } from "../../engine/replies.js" */
/** @import { State } from "../../state/fields.js" */

const LABELS = { alphabet: "Alphabet", split: "Split", word_end: "Word end", ties: "Ties go to" };
const FORMS = { "": "none", nfc: "NFC", nfd: "NFD", nfkc: "NFKC", nfkd: "NFKD" };
const TABLE = /^\s*(\S+[ \t,;:]+\d+[ \t\r]*(\n\s*|$)){2}/;
const [settings, setSettings] = local({ open: false });

/** @param {State} state @param {Step | Round} [step] */
export function setUp(state, step) {
  const note = catalog.corpora[state.corpus]?.note;
  /** @param {string} algorithm */
  const choose = (algorithm) => retrain({ algorithm, merges: 0, vocab_size: null });
  return html`<section class="set-up backstage" aria-label="Corpus and settings">
    <div class="fields">
      ${corpusSelect(state)}
      ${choices("Algorithm", ALGORITHMS, state.algorithm, choose)}
      <button class="quiet" aria-expanded=${settings.open}
        @click=${() => setSettings({ open: !settings.open })}>Settings${icon("down")}</button>
      ${note && state.algorithm === "bpe" ? html`<p class="muted">${note}</p>` : nothing}
    </div>
    ${state.corpus === "own" ? ownCorpus(state) : nothing}
    ${settings.open ? allSettings(state, step) : nothing}
  </section>`;
}

/** @param {State} state */
function corpusSelect(state) {
  /** @param {boolean} textbook @returns {[string, string][]} */
  const presets = (textbook) =>
    Object.entries(catalog.corpora)
      .filter(([, preset]) => preset.textbook === textbook)
      .map(([name, preset]) => [name, preset.title]);
  const known = state.corpus === "own" || Object.hasOwn(catalog.corpora, state.corpus);
  return html`<label class="field"><span>Corpus</span>
    <select @change=${(/** @type {Event} */ event) => chooseCorpus(fieldOf(event).value)}>
      ${known ? nothing : html`<option selected disabled>Choose…</option>`}
      ${optionList([...presets(false), ["own", "Your own…"]], state.corpus)}
      <optgroup label="From textbooks and papers">${optionList(presets(true), state.corpus)}</optgroup>
    </select>
  </label>`;
}

/** @param {State} state */
function ownCorpus(state) {
  const hint = state.counts ? "low 5\nlower 2\nnewest 6" : "Paste a corpus, or drop a file here";
  /** @param {string} corpus_text */
  const change = (corpus_text) => retrain({ corpus_text });
  const kinds = { text: "Running text", counts: "Word counts" };
  return html`${textBox("Your corpus", state.corpus_text, change, { rows: 3, hint, kind: "corpus" })}
    <div class="fields">
      ${choices("Read the corpus as", kinds, state.counts ? "counts" : "text", (kind) => retrain({ counts: kind === "counts" }))}
      ${fileButton("Open a file…", async ([file]) => change(await readText(file, "corpus")))}
      ${!state.counts && TABLE.test(state.corpus_text.slice(0, 2000)) ? html`<p>This looks like a table. To use its numbers, choose Word counts.</p>` : nothing}
    </div>`;
}

/** @param {State} state @param {Step | Round} [step] */
function allSettings(state, step) {
  const unigram = state.algorithm === "unigram";
  const limit = (unigram ? state.vocab_size : state.limit) ?? step?.limit ?? 0;
  return html`<div class="fields settings">
    ${unigram ? nothing : mergeSettings(state)}
    ${
      unigram
        ? numberField("Final size", limit, (vocab_size) => retrain({ vocab_size }))
        : numberField("Merges to learn", limit, (value) => set({ limit: value, vocab_size: null }))
    }
    ${unigram ? nothing : numberField("Lowest count", state.min_count ?? 1, (min_count) => retrain({ min_count }), { min: 1 })}
    ${select("Normalization", FORMS, state.normalize, (normalize) => retrain({ normalize }))}
    ${textField("Special tokens", state.special, (special) => retrain({ special }), { hint: "<|end|> <|pad|>" })}
    ${checkbox("Lowercase", state.lowercase, (lowercase) => retrain({ lowercase }))}
  </div>`;
}

/** @param {State} state */
function mergeSettings(state) {
  const bpe = state.algorithm === "bpe";
  const usual = catalog.conventions.gpt2;
  const base =
    catalog.conventions[state.convention] ?? catalog.corpora[state.corpus]?.settings ?? usual;
  /** @param {keyof Settings} key */
  const value = (key) => state[key] || (bpe ? base : usual)[key];
  /** @param {keyof Settings} key */
  const setting = (key) =>
    select(LABELS[key], labelled(catalog.choices[key]), value(key), (chosen) =>
      retrain({ [key]: chosen }),
    );
  if (!bpe) return setting("ties");
  const names = Object.keys(catalog.conventions);
  const name = names.find((each) =>
    SETTINGS.every((key) => catalog.conventions[each][key] === value(key)),
  );
  /** @param {string} convention */
  const adopt = (convention) => retrain({ ...pick(LINKED, SETTINGS), convention });
  return [
    select("Convention", labelled(name ? names : ["custom", ...names]), name ?? "custom", adopt),
    SETTINGS.map(setting),
  ];
}

/** @param {string[]} values */
const labelled = (values) => Object.fromEntries(values.map((value) => [value, value]));
