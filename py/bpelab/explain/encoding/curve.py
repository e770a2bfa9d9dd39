"""How many tokens a text has at every position of the slider."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import accumulate
from typing import TypedDict

from bpelab.explain.encoding.split_blocks import Word
from bpelab.explain.encoding.timeline import WordCurve


class Curve(TypedDict):
    """A text's tokens change at the slider positions in `changes`.

    `lengths` has the number of tokens at the start, and after each change.
    """

    changes: list[int]
    lengths: list[int]


@dataclass
class CurveSum:
    """The sum of the curves of some words. After an edit, only the difference is added to it."""

    words: Counter[Word] = field(default_factory=Counter)
    first: int = 0
    # These two are by position. Words can change there and leave the length as it was.
    growth: dict[int, int] = field(default_factory=dict)
    changing: dict[int, int] = field(default_factory=dict)

    def moved_to(self, words: Counter[Word]) -> tuple["CurveSum", dict[Word, int]]:
        """A copy for other words, and how many times each word must be added to make it right."""
        copy = CurveSum(words, self.first, self.growth.copy(), self.changing.copy())
        if not self.words:
            return copy, words
        changed = words.items() ^ self.words.items()
        return copy, {word: words[word] - self.words[word] for word, _ in changed}

    def add(self, curve: WordCurve, times: int) -> None:
        growth, changing = self.growth, self.changing
        before, *lengths = curve.lengths
        self.first += before * times
        for position, after in zip(curve.changes, lengths, strict=True):
            growth[position] = growth.get(position, 0) + (after - before) * times
            changing[position] = changing.get(position, 0) + times
            before = after

    def curve(self) -> Curve:
        changes = sorted(position for position, words in self.changing.items() if words)
        lengths = accumulate(map(self.growth.__getitem__, changes), initial=self.first)
        return {"changes": changes, "lengths": list(lengths)}
