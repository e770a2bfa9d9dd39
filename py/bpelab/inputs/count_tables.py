r"""Word counts, in the forms that people type, export and paste.

>>> word_counts("word;count\nlow;5\nlower;2\nlow;1")
{'low': 6, 'lower': 2}
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from bpelab.errors import BpeLabError
from bpelab.inputs import literals, rows

_PRINTED = r"""(?:\w+\s*=\s*)?(?:dict\(|(?:[\w.]+\((?:\w+, *)?)?[{\[]\s*["'\[({}\]])"""
_TUPLES = r"""\(["'].+["'], *\d+\)"""
_EXAMPLE = '{"low": 5, "lower": 2}'


class CountTable(NamedTuple):
    counts: dict[str, int]
    notices: tuple[str, ...]  # These name the lines that might have been words, and were left out.


def word_counts(text: str) -> dict[str, int]:
    return read_counts(text).counts


def read_counts(text: str) -> CountTable:
    """The words come in the order first met. The counts of a repeated word add up."""
    text = literals.unfenced(text)
    printed = text.strip()
    if re.match(_TUPLES, printed):
        printed = "[" + re.sub(r"\)\s*\n", "),\n", printed) + "]"
    notices: list[str] = []
    if re.match(_PRINTED, printed):
        pairs = list(_printed_pairs(printed))
    else:
        pairs, notices = rows.read(text)
    if not pairs:
        raise BpeLabError("There are no word counts here. Give one word and its count per line.")
    counts: dict[str, int] = {}
    for word, (_, count) in zip(_unmarked([word for word, _ in pairs]), pairs, strict=True):
        counts[word] = counts.get(word, 0) + count
    return CountTable(counts, tuple(notices))


def _printed_pairs(text: str) -> Iterator[tuple[str, int]]:
    value = literals.parse(text)
    if not isinstance(value, list | tuple):
        raise BpeLabError(
            "This begins like JSON or a Python dict, but is cut short or misspelt. "
            f"Check its quotes, commas and brackets: {_EXAMPLE}"
        )
    for entry in value:
        match entry:
            case [[str(), first], [str(), second]]:  # {"word": "low", "count": 5}
                entry = (first, second)
        match entry:
            case [str(word), count] | [count, str(word)] if word and literals.is_whole(count):
                yield word, int(count)
            case _:
                raise BpeLabError(
                    f"{literals.shown(entry)} is not a word with its count. "
                    f"A count is a whole number, 0 or more: {_EXAMPLE}"
                )


def _unmarked(words: list[str]) -> list[str]:
    """Books print "low</w>", "l o w </w>" or "l o w _". Training adds its own marker."""
    marked = [word for word in words if re.fullmatch(rows.MARKED_WORD, word)]
    if len(marked) == len(words):
        return [re.sub(r" |(?:</w>|_)$", "", word) for word in words]
    if marked:
        raise BpeLabError(
            f"{literals.shown(marked[0])} ends in a word-end marker, and other words do not. "
            "Write the marker on every word, or on none."
        )
    return words
