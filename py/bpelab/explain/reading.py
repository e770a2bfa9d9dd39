"""One text under one tokenizer: split once, then looked at through windows and along the slider.

Whatever takes long on a large text is a generator, which yields (done, total) on its way.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, chain
from typing import NamedTuple, TypeVar

from bpelab.explain.labels import Chip
from bpelab.explain.timeline import Timeline
from bpelab.stages.splitter import Run
from bpelab.text import unicode
from bpelab.text.spans import Span
from bpelab.tokenizer import Token

Result = TypeVar("Result")
Work = Generator[tuple[int, int], None, Result]
Word = str | int  # an added token is its id


def finish(work: Work[Result]) -> Result:
    """Run a generator to its end, for callers that have no use for its progress."""
    try:
        while True:
            next(work)
    except StopIteration as stop:
        result: Result = stop.value
        return result


class Curve(NamedTuple):
    changes: list[int]  # the slider positions at which the text's tokens change
    lengths: list[int]  # its token count at the start, and after each change


class Reading:
    def __init__(
        self, timeline: Timeline, text: str, parse_special: bool = False, add_special: bool = False
    ) -> None:
        self.timeline = timeline
        self.text = unicode.well_formed(text)
        self.runs = list(timeline.tokenizer.runs(self.text, parse_special))
        before, after = timeline.tokenizer.markers if add_special else ((), ())
        inner: list[Sequence[Word]] = [
            run.words if run.added_id is None else [run.added_id] for run in self.runs
        ]
        self.words: list[Word] = [*before, *chain.from_iterable(inner), *after]
        self.counts = Counter(self.words)
        self._run_starts = list(accumulate(map(len, inner), initial=len(before)))
        self._spans: dict[int, list[Span]] = {}

    def layout(self, position: int) -> Work["Layout"]:
        lengths: dict[Word, int] = {}
        length = self.timeline.length
        for done, word in enumerate(self.counts):
            lengths[word] = length(word, position) if isinstance(word, str) else 1
            if done % 64 == 63:
                yield done, len(self.counts)
        return Layout(self, position, lengths)

    def curve(self) -> Work[Curve]:
        first = 0
        moves: dict[int, int] = {}
        for done, (word, count) in enumerate(self.counts.items()):
            if isinstance(word, int):
                first += count
                continue
            course = self.timeline.courses[word]
            first += (before := course.lengths[0]) * count
            for position, after in zip(course.changes, course.lengths[1:], strict=True):
                moves[position] = moves.get(position, 0) + (after - before) * count
                before = after
            if done % 16 == 15:
                yield done, len(self.counts)
        changes = sorted(moves)
        return Curve(changes, list(accumulate(map(moves.__getitem__, changes), initial=first)))

    def place(self, index: int) -> tuple[Run, Span] | None:
        """A word's run and its span there. Start and end markers have none."""
        number = bisect_right(self._run_starts, index) - 1
        if not 0 <= number < len(self.runs):
            return None
        if number not in self._spans:
            self._spans[number] = self.runs[number].spans()
        return self.runs[number], self._spans[number][index - self._run_starts[number]]


class Layout:
    """A reading at one position of the slider."""

    def __init__(self, reading: Reading, position: int, lengths: dict[Word, int]) -> None:
        self.reading = reading
        self.position = position
        self.labels = reading.timeline.labels(position)
        self._lengths = lengths
        self.total = sum(lengths[word] * count for word, count in reading.counts.items())

    @cached_property
    def starts(self) -> list[int]:
        """The index of each word's first token."""
        return list(accumulate(map(self._lengths.__getitem__, self.reading.words), initial=0))

    def word_of(self, token: int) -> int:
        return bisect_right(self.starts, token) - 1

    def ids(self, first: int = 0, end: int | None = None) -> list[int]:
        end = self.total if end is None else min(end, self.total)
        if first >= end:
            return []
        word = self.word_of(first)
        words = self.reading.words[word : self.word_of(end - 1) + 1]
        ids = list(chain.from_iterable(map(self._word_ids, words)))
        return ids[first - self.starts[word] : end - self.starts[word]]

    def tokens(self, first: int, end: int) -> Iterator[Token]:
        """With their spans in the source."""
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
        text = self.reading.text
        return {index: text[start:end] for index, (id_, start, end) in tokens if id_ == unknown}

    def _word_ids(self, word: Word) -> tuple[int, ...]:
        if isinstance(word, int):
            return (self.reading.timeline.added_id(word, self.position),)
        return self.reading.timeline.ids(word, self.position)

    def _word_tokens(self, index: int) -> list[Token]:
        reading, word = self.reading, self.reading.words[index]
        place = reading.place(index)
        if isinstance(word, int):
            edge = len(reading.text) if index >= len(reading.words) / 2 else 0
            span = place[0].stretch.source(*place[1]) if place else (edge, edge)
            return [Token(self._word_ids(word)[0], *span)]
        assert place
        pieces = reading.timeline.pieces(word, self.position)
        return reading.timeline.tokenizer.locate(pieces, word, place[0].stretch, place[1][0])
