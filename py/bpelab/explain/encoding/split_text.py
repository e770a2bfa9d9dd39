"""One text under one tokenizer: split once, then looked at through windows and along the slider."""

from array import array
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from itertools import accumulate, chain, filterfalse, pairwise
from operator import mul
from typing import TypedDict

from bpelab.explain.display.chips import Chip
from bpelab.explain.encoding.timeline import BpeTimeline, Timeline, WordCurve
from bpelab.stages.cuts import Given
from bpelab.stages.splitter import Run
from bpelab.text import unicode
from bpelab.text.spans import Span
from bpelab.tokenizer import Markers, Token, locate
from bpelab.work import Work, reported

Word = str | int  # An added token is its id.

LONG_WORD = 4000  # A word with more characters is divided, where that changes no token.
AT_ONCE = 500  # This many characters are encoded, or runs split, between two yields.


class Curve(TypedDict):
    """A text's tokens change at the slider positions in `changes`.

    `lengths` has the number of tokens at the start, and after each change.
    """

    changes: list[int]
    lengths: list[int]


class SplitText:
    """A split text caches its words itself, since a large text outgrows the shared caches."""

    def __init__(
        self, timeline: Timeline, text: str, parse_special: bool = False, add_special: bool = False
    ) -> None:
        self.timeline = timeline
        self.text = unicode.well_formed(text)
        self.parse_special = parse_special
        self._markers = timeline.tokenizer.markers if add_special else Markers()
        self.runs: list[Run] = []  # These three are empty until the text is split.
        self.words: list[Word] = []
        self.counts: Counter[Word] = Counter()
        self._is_split = False
        self._run_starts = array("i")
        self._spans: tuple[int, list[Span]] = (-1, [])  # They belong to the run last looked at.
        self._ids: dict[str, tuple[int, ...]] = {}
        self._word_curves: dict[str, WordCurve] = {}

    def split(self) -> Work["SplitText"]:
        """`encode` and `curve` do this themselves, if it has not been done."""
        if self._is_split:
            return self
        runs: list[Run] = []
        words: list[Word] = [*self._markers.before]
        counts, starts = Counter(words), array("i", [len(words)])
        tokenizer, done, known = self.timeline.tokenizer, 0, dict[str, str]()
        for block in tokenizer.stages.blocks(self.text, self.parse_special):
            first = len(words)
            for run in tokenizer.stages.runs_of(block, self.parse_special):
                if run.added_id is None and len(run.tracked.text) > LONG_WORD:
                    run = yield from self._with_short_words(run, done)
                # Equal words share one string.
                run.words[:] = map(known.setdefault, run.words, run.words)
                runs.append(run)
                words += run.words if run.added_id is None else [run.added_id]
                starts.append(len(words))
                if len(runs) % AT_ONCE == 0:
                    yield done, len(self.text)
            counts.update(words[first:])
            done += len(block.text)
            if done < len(self.text):
                yield done, len(self.text)
        words += self._markers.after
        counts.update(self._markers.after)
        self.runs, self.words, self.counts, self._run_starts = runs, words, counts, starts
        self._is_split = True
        return self

    def ids(self, word: str, position: int) -> tuple[int, ...]:
        if position != self.timeline.total:
            return self.timeline.ids(word, position)
        if word not in self._ids:
            self._ids[word] = self.timeline.ids(word, position)
        return self._ids[word]

    def encode(self, position: int) -> Work["EncodedText"]:
        yield from self.split()
        lengths = dict.fromkeys(self.counts, 1)
        for done, words in self.batches():
            lengths.update(zip(words, self._lengths(words, position), strict=True))
            if done < len(self.counts):
                yield done, len(self.counts)
        return EncodedText(self, position, lengths)

    def curve(self) -> Work[Curve]:
        yield from self.split()
        first = sum(count for word, count in self.counts.items() if isinstance(word, int))
        moves: dict[int, int] = {}
        for done, words in self.batches():
            for word in words:
                word_curve, count = self._word_curve(word), self.counts[word]
                before = word_curve.lengths[0]
                first += before * count
                for position, after in zip(word_curve.changes, word_curve.lengths[1:], strict=True):
                    moves[position] = moves.get(position, 0) + (after - before) * count
                    before = after
            if done < len(self.counts):
                yield done, len(self.counts)
        changes = sorted(moves)
        lengths = list(accumulate(map(moves.__getitem__, changes), initial=first))
        return {"changes": changes, "lengths": lengths}

    def batches(self) -> Iterator[tuple[int, list[str]]]:
        """Yield the number done and the next few distinct words, leaving out added tokens."""
        words = [word for word in self.counts if isinstance(word, str)]
        ends, start = list(accumulate(map(len, words), initial=0)), 0
        while (end := bisect_right(ends, ends[start] + AT_ONCE)) < len(words):
            yield end, words[start:end]
            start = end
        yield len(self.counts), words[start:]

    def place(self, index: int) -> tuple[Run, Span] | None:
        """A word's run and its span there. Start and end markers have none."""
        number = bisect_right(self._run_starts, index) - 1
        if not 0 <= number < len(self.runs):
            return None
        if number != self._spans[0]:
            self._spans = number, self.runs[number].spans()
        return self.runs[number], self._spans[1][index - self._run_starts[number]]

    def _lengths(self, words: list[str], position: int) -> Iterable[int]:
        timeline = self.timeline
        # Every keystroke comes here, so this avoids a Python call for each word.
        if position == timeline.total:
            new = list(filterfalse(self._ids.__contains__, words))
            found = map(timeline.at(position).word_ids.__getitem__, new)
            self._ids.update(zip(new, found, strict=True))
            return map(len, map(self._ids.__getitem__, words))
        # For the other algorithms, a word's curve costs much more.
        if isinstance(timeline, BpeTimeline):
            return [word_curve.length(position) for word_curve in map(self._word_curve, words)]
        return [timeline.length(word, position) for word in words]

    def _word_curve(self, word: str) -> WordCurve:
        if word not in self._word_curves:
            self._word_curves[word] = self.timeline.word_curves[word]
        return self._word_curves[word]

    def _with_short_words(self, run: Run, done: int) -> Work[Run]:
        if max(map(len, run.words), default=0) <= LONG_WORD:
            return run
        places: list[Span] = []
        for word, (start, end) in zip(run.words, run.spans(), strict=True):
            if len(word) <= LONG_WORD:
                places.append((start, end))
                continue
            dividing = self.timeline.divide(word)
            parts = yield from reported(dividing, partial(self._progress, done + start))
            self._ids.update(parts)
            places += pairwise(accumulate((len(part.text) for part in parts), initial=start))
        cut = Given(places)
        return Run(run.tracked, cut.words(run.tracked.text), cut)

    def _progress(self, before: int, done: int) -> tuple[int, int]:
        return min(before + done, len(self.text)), len(self.text)


class EncodedText:
    """A split text's tokens at one position of the slider."""

    def __init__(self, split_text: SplitText, position: int, lengths: dict[Word, int]) -> None:
        self.split_text = split_text
        self.position = position
        self.labels = split_text.timeline.labels(position)
        self._lengths = lengths
        # Both dicts have the words in the same order.
        self.total = sum(map(mul, lengths.values(), split_text.counts.values()))

    @cached_property
    def starts(self) -> "array[int]":
        """The index of each word's first token."""
        lengths = map(self._lengths.__getitem__, self.split_text.words)
        return array("i", list(accumulate(lengths, initial=0)))  # A list fills it much faster.

    def word_of(self, token: int) -> int:
        return bisect_right(self.starts, token) - 1

    def ids(self, first: int = 0, end: int | None = None) -> list[int]:
        end = self.total if end is None else min(end, self.total)
        if first >= end:
            return []
        word = self.word_of(first)
        words = self.split_text.words[word : self.word_of(end - 1) + 1]
        known = {each: self._word_ids(each) for each in set(words)}
        ids = list(chain.from_iterable(map(known.__getitem__, words)))
        return ids[first - self.starts[word] : end - self.starts[word]]

    def tokens(self, first: int, end: int) -> Iterator[Token]:
        """The tokens come with their spans in the source text."""
        end = min(end, self.total)
        for word in range(self.word_of(first), self.word_of(end - 1) + 1):
            start = self.starts[word]
            yield from self._word_tokens(word)[max(first - start, 0) : end - start]

    def chips(self, first: int = 0, end: int | None = None, rows: bool = False) -> list[Chip]:
        # A character has at most four bytes, so three tokens on each side complete any.
        before = min(first, 3)
        end = self.total if end is None else min(end, self.total)
        ids = self.ids(first - before, end + 3)
        chips = self.labels.chips(ids, self._lost_text(ids, first - before), rows)
        return chips[before : before + max(end - first, 0)]

    def _lost_text(self, ids: list[int], first: int) -> dict[int, str]:
        model = self.labels.tokenizer.model
        if model.unknown is None or (unknown := model.ids.get(model.unknown)) not in ids:
            return {}
        tokens = enumerate(self.tokens(first, first + len(ids)))
        text = self.split_text.text
        return {index: text[start:end] for index, (id_, start, end) in tokens if id_ == unknown}

    def _word_ids(self, word: Word) -> tuple[int, ...]:
        if isinstance(word, int):
            return (self.split_text.timeline.added_id(word, self.position),)
        return self.split_text.ids(word, self.position)

    def _word_tokens(self, index: int) -> list[Token]:
        split_text, word = self.split_text, self.split_text.words[index]
        place = split_text.place(index)
        if isinstance(word, int):
            edge = len(split_text.text) if index >= len(split_text.words) / 2 else 0
            span = place[0].tracked.source(*place[1]) if place else (edge, edge)
            return [Token(self._word_ids(word)[0], *span)]
        assert place
        pieces = split_text.timeline.pieces(word, self.position)
        splitter = split_text.timeline.tokenizer.splitter
        return locate(splitter, pieces, word, place[0].tracked, place[1][0])
