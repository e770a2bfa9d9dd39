"""Word counts that are written as in a sentence or on a blackboard, and not in columns.

>>> read("low (5), lower (2).")
[('low', 5), ('lower', 2)]
"""

import re

from bpelab.inputs.spelled_words import END_TAG

_QUOTED = r"""'[^'\n]+'|"[^"\n]+"|[‘’][^‘’\n]+’|[“”][^“”\n]+”"""
# A digit among spaced letters might be another column, so it is not taken for a letter.
_LETTER = r"[^\s\d,;:(){}]"
_SYMBOLS = rf"\((?:{_LETTER}, ?)+(?:{_LETTER}|{END_TAG})\)"
_SPELLED = rf"(?:{_LETTER} )+(?:__|{_LETTER}?{END_TAG}|{_LETTER})"
_BARE = rf"\d*{_LETTER}[^\s,;:(){{}}]*(?: {END_TAG})?"
_WORD = rf"(?:(?P<quoted>{_QUOTED})|(?P<symbols>{_SYMBOLS})|(?P<bare>{_SPELLED}|{_BARE}))"
_COUNT = r"(?P<count>\d{1,18})"
_NOTATIONS = (
    rf"{_WORD} +{_COUNT}(?: times?)?",
    rf"{_COUNT} +{_WORD}",
    rf"{_WORD} *[:=×] *{_COUNT}(?: times?)?",
    rf"{_WORD} +(?:[x*] ?|(?:[-–—→]|[-=]>) +){_COUNT}",
    rf"{_COUNT} ?[x×] +{_WORD}",
    rf"{_WORD} *\([x×]?{_COUNT}(?: times?|[x×])?\)",
    rf"\({_WORD}, *{_COUNT}\)",
)
# A comma between digits may be part of a number.
_BETWEEN = r"(?: *(?:;|,(?!\d)|\r|\n)\s*|\.?\s*\Z)"
_HEADING = (
    r"(?i)\A(?:corpus|vocab(?:ulary)?|dictionary|words?)(?: *[:=]\s*| *\r?\n\s*)(?=\D|\d+ +\D)"
)


def read(text: str) -> list[tuple[str, int]]:
    """Each word and its count, if one notation accounts for the whole text. Otherwise nothing."""
    text = re.sub(_HEADING, "", text.strip())
    if bracketed := re.fullmatch(r"(?s)(?:\w+ *= *)?[{\[](.*)[}\]]", text):
        text = bracketed[1].strip()
    for notation in _NOTATIONS:
        entry, at, pairs = re.compile(notation + _BETWEEN), 0, []
        while found := entry.match(text, at):
            pairs.append((_word(found), int(found["count"])))
            at = found.end()
        if at == len(text):
            return pairs
    return []


def _word(entry: re.Match[str]) -> str:
    if entry["quoted"]:
        return entry["quoted"][1:-1]
    if entry["symbols"]:
        return re.sub(", ?", "", entry["symbols"][1:-1])
    return entry["bare"]
