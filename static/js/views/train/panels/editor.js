// CodeMirror, set up for Python.

import * as commands from "@codemirror/commands";
import { python } from "@codemirror/lang-python";
import * as language from "@codemirror/language";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const LOOK = EditorView.theme({
  "&": { height: "100%", fontSize: "0.8125rem" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.55", fontVariantLigatures: "none" },
  ".cm-content": { caretColor: "var(--ink) !important" },
  ".cm-gutters": {
    background: "var(--raised) !important",
    color: "var(--muted) !important",
    border: "0",
  },
});
const COLOURS = language.HighlightStyle.define([
  { tag: tags.keyword, color: "var(--keyword)" },
  { tag: [tags.string, tags.number], color: "var(--literal)" },
  { tag: tags.comment, color: "var(--muted)" },
  { tag: tags.function(tags.definition(tags.variableName)), fontWeight: "700" },
]);

/** @param {(text: string) => void} onChange @param {() => void} onRun */
export function createEditor(onChange, onRun) {
  const element = Object.assign(document.createElement("div"), { className: "editor" });
  const run = () => {
    onRun();
    return true;
  };
  const keys = [{ key: "Mod-Enter", run }, ...commands.defaultKeymap, ...commands.historyKeymap];
  // In a shadow root its styles are constructed sheets, which the security policy allows.
  const root = element.attachShadow({ mode: "open" });
  const view = new EditorView({
    root,
    parent: root,
    extensions: [
      [lineNumbers(), commands.history(), keymap.of(keys), language.bracketMatching()],
      [python(), language.indentUnit.of("    "), language.indentOnInput()],
      [LOOK, language.syntaxHighlighting(COLOURS)],
      EditorView.contentAttributes.of({ "aria-label": "Python code", tabindex: "0" }),
      EditorView.updateListener.of((update) => update.docChanged && onChange(text())),
    ],
  });
  const text = () => view.state.doc.toString();
  return {
    element,
    text,
    /** @param {string} insert */
    show(insert) {
      if (insert !== text())
        view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } });
    },
    /** @param {number} line */
    goTo(line) {
      const { from, to } = view.state.doc.line(Math.min(line, view.state.doc.lines));
      view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
    },
  };
}
