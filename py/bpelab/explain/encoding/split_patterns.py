"""Which alternative of a split pattern caught each word, and what the well-known ones are for."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple, TypedDict

from bpelab.stages.cuts import Split
from bpelab.stages.splitter import Splitter
from bpelab.stages.steps import Rewrite
from bpelab.text import pattern_source
from bpelab.text.pattern import Pattern
from bpelab.text.spans import Span, TrackedText

_ENDINGS = "'s, 't, 're, 've, 'm, 'll or 'd"
_ANY_CASE = "(?i:'s|'t|'re|'ve|'m|'ll|'d)"
_LEAD = r"[^\r\n\p{L}\p{N}]?"
_UPPER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"
_LOWER = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_SIGNS = r" ?[^\s\p{L}\p{N}]+"
_LED = "It may have one space or sign before it"

# These are the alternatives of OpenAI's patterns, and of those that other makers built on them.
_PURPOSES = {
    "'(?:[sdmt]|ll|ve|re)": f"An English ending: {_ENDINGS}, in small letters only.",
    "'(?i:[sdmt]|ll|ve|re)": f"An English ending: {_ENDINGS}, in capitals too.",
    _ANY_CASE: f"An English ending: {_ENDINGS}, in capitals too.",
    **{f"'{end}": f"The English ending '{end}." for end in ("s", "t", "re", "ve", "m", "ll", "d")},
    r" ?\p{L}+": "A word. It may have one space before it.",
    rf"{_LEAD}\p{{L}}+": f"A word. {_LED}.",
    rf"{_LEAD}[\p{{L}}\p{{M}}]+": f"A word, with its accents and vowel marks. {_LED}.",
    f"{_LEAD}{_UPPER}*{_LOWER}+": f"A word, up to the next capital after a small letter. {_LED}.",
    f"{_LEAD}{_UPPER}+{_LOWER}*": f"A word in capitals. {_LED}.",
    f"{_LEAD}{_UPPER}*{_LOWER}+{_ANY_CASE}?": (
        f"A word, up to the next capital after a small letter. {_LED}, and an ending such as 's."
    ),
    f"{_LEAD}{_UPPER}+{_LOWER}*{_ANY_CASE}?": (
        f"A word in capitals. {_LED}, and an ending such as 'S."
    ),
    r" ?\p{N}+": "A number of any length. It may have one space before it.",
    r"\p{N}{1,3}": "Up to three digits, so a long number is cut into threes from the left.",
    r"(?>\p{N}{1,3})": "Up to three digits, so a long number is cut into threes from the left.",
    r"\p{N}": "One digit, so every number is spelled out.",
    _SIGNS: "Punctuation, emoji and other signs. They may have one space before them.",
    rf"{_SIGNS}[\r\n]*": "Punctuation, emoji and other signs, with any line breaks after them.",
    rf"{_SIGNS}[\r\n/]*": (
        "Punctuation, emoji and other signs, with any line breaks and slashes after them."
    ),
    r"\s+\z": "White space at the very end of the text.",
    r"\s*[\r\n]": "Line breaks, with any spaces before them.",
    r"\s*[\r\n]+": "Line breaks, with any spaces before them.",
    r"\s+(?!\S)": "A run of spaces, such as an indent. It leaves the last one for the next word.",
    r"\s+": "Any white space that is left.",
    r"\s": "Any white space that is left.",
}


class Alternative(TypedDict):
    number: int  # It counts from 1, and runs on through all the patterns of a splitter.
    source: str
    purpose: str  # It is empty unless the alternative is a well-known one.


class SplitPattern(TypedDict):
    source: str
    alternatives: list[Alternative]


class CaughtWord(NamedTuple):
    text: str
    alternative: int | None  # It is None for what lies between the matches.


class PatternSplitter:
    """Splits as `splitter` does, and keeps track of which alternative matched."""

    def __init__(self, splitter: Splitter) -> None:
        self._steps = splitter.steps
        self._by_step: dict[int, SplitPattern] = {}
        numbered = 0
        for index, step in enumerate(self._steps):
            if isinstance(step, Split) and not step.pattern.text:
                sources = pattern_source.alternatives(step.pattern.source)
                listed: list[Alternative] = [
                    {"number": number, "source": source, "purpose": _purpose(source)}
                    for number, source in enumerate(sources, numbered + 1)
                ]
                self._by_step[index] = {"source": step.pattern.source, "alternatives": listed}
                numbered += len(listed)
        self.patterns = list(self._by_step.values())

    def words(
        self, tracked: TrackedText, index: int = 0, caught_by: int | None = None
    ) -> Iterator[CaughtWord]:
        """Of several patterns, the last that matches a word is the one that caught it."""
        if not tracked.text:
            return
        if index == len(self._steps):
            yield CaughtWord(tracked.text, caught_by)
            return
        step = self._steps[index]
        if isinstance(step, Rewrite):
            yield from self.words(step.apply(tracked), index + 1, caught_by)
            return
        matches = self._matches(index, tracked.text)
        for start, end in step.spans(tracked.text):
            inside = (number for (first, last), number in matches if start <= first < last <= end)
            yield from self.words(tracked.slice(start, end), index + 1, next(inside, caught_by))

    def _matches(self, index: int, text: str) -> list[tuple[Span, int]]:
        step = self._steps[index]
        if index not in self._by_step or not isinstance(step, Split):
            return []

        def first_to_match(start: int) -> int:
            return next(
                each["number"]
                for each in self._by_step[index]["alternatives"]
                if _compiled(each["source"]).matches_at(text, start)
            )

        return [(span, first_to_match(span[0])) for span in step.pattern.find(text)]


@lru_cache(maxsize=64)
def _compiled(source: str) -> Pattern:
    return Pattern(source)


def _purpose(source: str) -> str:
    """A second + only makes the well-known alternatives faster."""
    plain = source.replace("++", "+").replace("?+", "?").replace("*+", "*")
    return _PURPOSES.get(plain, "")
