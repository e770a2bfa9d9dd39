// What each lesson says. Its widget and its figures come from views/learn/widgets.js, and
// tests/browser/test_learn.py holds every claim here against the reference libraries.

import { html } from "../js/lit.js";
import { term } from "../js/parts/controls/term.js";

/** @typedef {{opening: unknown, attempt: unknown, takeaway: unknown}} Lesson */

/** @type {Record<string, Lesson>} */
export const LESSONS = {
  pieces: {
    opening: html`A model takes in numbers, so text is cut into ${term("token", "tokens")}, each
      with an ${term("id")}. Single letters would make every text long. Whole words would need an
      endless ${term("vocabulary")}, since names and typos never run out.`,
    attempt: html`Drag the slider to 0 for one token a letter, then back up, and watch the count
      fall as the vocabulary grows. Then type a word that you have just made up.`,
    takeaway: html`Tokens lie between letters and words. Common words stay whole, and rare ones are
      built from pieces.`,
  },
  merges: {
    opening: html`${term("BPE")} counts every pair of neighbours in a ${term("corpus")}, joins the
      commonest, and counts again. Each join is a ${term("merge")}. Here &lt;/w&gt; marks the end of
      a word.`,
    attempt: html`Tick “Guess first”, and predict each merge before you step. The first one is a
      tie: take another pair and see what changes.`,
    takeaway: html`BPE does not pick words. It knows only counts: fragments come first, and a word
      becomes a token only by being common.`,
  },
  using: {
    opening: html`Training happens once, and leaves a numbered list of ${term("merge", "merges")}.
      Using the tokenizer replays that list on new text, earliest merge first. Nothing is counted.`,
    attempt: html`“slow” was not in the corpus. Type it ten more times: it never becomes one token,
      and the list does not change. Select a token to replay its word.`,
    takeaway: html`A tokenizer does not learn while it encodes. The same text always gets the same
      ids, which is why a model can rely on them.`,
  },
  bytes: {
    opening: html`GPT-2 starts from ${term("byte", "bytes")}, not characters, and ${term("UTF-8")}
      spells any character in bytes. Its files write each byte as a printable sign, which is why a
      space appears there as Ġ.`,
    attempt: html`Type the strangest character that you can find, and select its tokens to see how
      they are written. Below, a tokenizer that starts from characters has only its
      ${term("unknown token")}.`,
    takeaway: html`An unknown word crashes nothing: it falls apart into smaller pieces. With every
      byte in the vocabulary, nothing is unknown and nothing is lost.`,
  },
  strawberry: {
    opening: html`You see letters. A model is given ${term("id", "ids")}, and an id does not show
      how its ${term("token")} is spelled.`,
    attempt: html`Choose lollipop and think of spelling it backwards. Reversing its tokens does not
      reverse its letters, and the backwards word shares no token with it.`,
    takeaway: html`Letters are buried in tokens, so tasks about letters are hard. That is one cause
      of miscounting and not the only one: models miscount words that they can spell.`,
  },
  cost: {
    opening: html`Price, speed and the ${term("context window")} are all counted in tokens. What was
      common in the tokenizer’s ${term("corpus")} is cheap, and what was rare is dear.`,
    attempt: html`Select your own language, then Burmese. Then see what GPT-2 makes of indentation,
      and what both make of a UUID.`,
    takeaway: html`The same meaning can cost several times more in another language. A later
      tokenizer narrows that gap and learns indentation, but random text stays dear.`,
  },
  cousins: {
    opening: html`${term("WordPiece")} also merges, but favours halves that are seldom apart, and
      writes ## before a piece that continues a word. ${term("Unigram")} works the other way round:
      it starts with many pieces and drops the least useful.`,
    attempt: html`Change the text, or the size of the vocabulary. Then watch each of them being
      trained.`,
    takeaway: html`One corpus and one size give three different vocabularies. No way to split a word
      is the right one; a model only needs the way that it was trained with.`,
  },
  bites: {
    opening: html`A tokenizer is fixed before its model is trained, and is easily forgotten after.
      Here are three ways in which that goes wrong: a ${term("glitch token")}, a
      ${term("stop string")} that is missed, and ids given to another model.`,
    attempt: html`Take the space off the front of SolidGoldMagikarp. Take away the full stop after
      “Step two”, and see whether the ids then find the blank line.`,
    takeaway: html`Ids mean something only to the tokenizer that made them. Store text, match on
      text, and count with the model’s own tokenizer.`,
  },
};
