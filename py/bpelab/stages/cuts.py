"""Ways to cut text into words."""

from dataclasses import dataclass
from itertools import pairwise

from bpelab.stages.steps import Cut
from bpelab.text.pattern import Pattern, built_in
from bpelab.text.spans import Span

_CONTRACTION = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)"
_LEAD = r"[^\r\n\p{L}\p{N}]?"
_UPPER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"
_LOWER = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"

# OpenAI's patterns, in the dialect of tokenizer.json so that a saved file can hold them.
PATTERNS = {
    "gpt2": r"'(?:[sdmt]|ll|ve|re)| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+",
    "cl100k": (
        rf"'(?i:[sdmt]|ll|ve|re)|{_LEAD}\p{{L}}+|\p{{N}}{{1,3}}"
        r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s++\z|\s*[\r\n]|\s+(?!\S)|\s"
    ),
    "o200k": (
        f"{_LEAD}{_UPPER}*{_LOWER}+{_CONTRACTION}?|{_LEAD}{_UPPER}+{_LOWER}*{_CONTRACTION}?"
        r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n/]*|\s*[\r\n]+|\s+(?!\S)|\s+"
    ),
}
SPLITS = (*PATTERNS, "whitespace", "none")


@dataclass(frozen=True)
class Split(Cut):
    """Every match is a word, and so is whatever lies between two matches."""

    pattern: Pattern

    def spans(self, text: str) -> list[Span]:
        edges = sorted({0, len(text), *(edge for span in self.pattern.find(text) for edge in span)})
        return list(pairwise(edges))

    def words(self, text: str) -> list[str]:
        return self.pattern.tile(text) or super().words(text)


@dataclass(frozen=True)
class AtWhitespace(Cut):
    """Words are what whitespace parts. The whitespace itself is lost."""

    def spans(self, text: str) -> list[Span]:
        return built_in(r"\S+").find(text)


def named(split: str) -> tuple[Cut, ...]:
    """The steps behind one of SPLITS."""
    if split in PATTERNS:
        return (Split(built_in(PATTERNS[split])),)
    return (AtWhitespace(),) if split == "whitespace" else ()
