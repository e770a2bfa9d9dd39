"""Counting a letter in a word: what a person sees, and what a model gets."""

import re
import unicodedata
from typing import Any

from bpelab.errors import BpeLabError
from bpelab.explain.display import marks
from bpelab.explain.display.labels import Chip
from bpelab.explain.encoding.split_text import SplitText
from bpelab.explain.encoding.timeline import Timeline
from bpelab.text import unicode
from bpelab.work import finish

LONGEST_WORD = 60


def count(timeline: Timeline, position: int, word: str, letter: str) -> dict[str, Any]:
    """Capitals count too. The word is given in four forms, since each splits its own way."""
    word, letter = (unicode.well_formed(text).strip() for text in (word, letter))
    if len(word) > LONGEST_WORD:
        raise BpeLabError(f"Try a word of at most {LONGEST_WORD} characters.")
    sought = re.compile(re.escape(letter) or "(?!)", re.IGNORECASE)
    letters = _letters(word)
    forms = {
        "mid-sentence": " " + word if word else "",
        "bare": word,
        "capitalised": word[:1].upper() + word[1:],
        "spelled out": " ".join(letters),
    }
    return {
        "count": len(sought.findall(word)),
        "letters": [_highlight(marks.of_text(each), sought) for each in letters],
        "forms": {name: _buried(timeline, position, text, sought) for name, text in forms.items()},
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


def _buried(timeline: Timeline, position: int, text: str, sought: re.Pattern[str]) -> list[Chip]:
    """Chips with `holds`, the number of sought letters that each token has any part of."""
    layout = finish(SplitText(timeline, text).layout(position))
    hits = [match.span() for match in sought.finditer(text)]
    return [
        {
            **chip,
            "parts": _highlight(chip["parts"], sought),
            "holds": sum(start < token.end and token.start < end for start, end in hits),
        }
        for chip, token in zip(layout.chips(), layout.tokens(0, layout.total), strict=True)
    ]


def _highlight(parts: list[marks.Part], sought: re.Pattern[str]) -> list[marks.Part]:
    lit: list[marks.Part] = []
    for kind, text in parts:
        pieces = (
            re.split(f"({sought.pattern})", text, flags=sought.flags) if kind == "text" else [text]
        )
        lit += [
            ("hit" if index % 2 else kind, piece) for index, piece in enumerate(pieces) if piece
        ]
    return lit
