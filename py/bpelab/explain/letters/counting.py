"""Counting a letter in a word: what a person sees, and what a model gets."""

import re
import unicodedata
from functools import partial
from typing import TypedDict

from bpelab.errors import BpeLabError
from bpelab.explain.display import marks
from bpelab.explain.display.chips import Chip
from bpelab.explain.encoding.split_text import SplitText
from bpelab.explain.encoding.timeline import Timeline
from bpelab.text import unicode
from bpelab.work import finish

LONGEST_WORD = 60

WordForms = TypedDict(
    "WordForms",
    {
        "mid-sentence": list[Chip],
        "bare": list[Chip],
        "capitalised": list[Chip],
        "spelled out": list[Chip],
    },
)


class Letters(TypedDict):
    count: int
    letters: list[list[marks.Part]]
    forms: WordForms


def count(timeline: Timeline, position: int, word: str, letter: str) -> Letters:
    """Capitals count too. The word is given in four forms, since each splits its own way."""
    word, letter = (unicode.well_formed(text).strip() for text in (word, letter))
    if len(word) > LONGEST_WORD:
        raise BpeLabError(f"Try a word of at most {LONGEST_WORD} characters.")
    sought = re.compile(re.escape(letter) or "(?!)", re.IGNORECASE)
    letters = _letters(word)
    chips = partial(_chips_with_counts, timeline, position, sought)
    return {
        "count": len(sought.findall(word)),
        "letters": [_highlight(marks.of_text(each), sought) for each in letters],
        "forms": {
            "mid-sentence": chips(" " + word if word else ""),
            "bare": chips(word),
            "capitalised": chips(word[:1].upper() + word[1:]),
            "spelled out": chips(" ".join(letters)),
        },
    }


def _letters(word: str) -> list[str]:
    """An accent stays with the letter that carries it."""
    letters: list[str] = []
    for character in word:
        if letters and unicodedata.category(character).startswith("M"):
            letters[-1] += character
        else:
            letters.append(character)
    return letters


def _chips_with_counts(
    timeline: Timeline, position: int, sought: re.Pattern[str], text: str
) -> list[Chip]:
    """Chips with `holds`, the number of sought letters that each token has any part of."""
    encoded = finish(SplitText(timeline, text).encode(position))
    hits = [match.span() for match in sought.finditer(text)]
    return [
        {
            **chip,
            "parts": _highlight(chip["parts"], sought),
            "holds": sum(start < token.end and token.start < end for start, end in hits),
        }
        for chip, token in zip(encoded.chips(), encoded.tokens(0, encoded.total), strict=True)
    ]


def _highlight(parts: list[marks.Part], sought: re.Pattern[str]) -> list[marks.Part]:
    highlighted: list[marks.Part] = []
    for kind, text in parts:
        pieces = (
            re.split(f"({sought.pattern})", text, flags=sought.flags) if kind == "text" else [text]
        )
        highlighted += [
            ("hit" if index % 2 else kind, piece) for index, piece in enumerate(pieces) if piece
        ]
    return highlighted
