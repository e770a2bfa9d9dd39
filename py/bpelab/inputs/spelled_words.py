"""Books print "low</w>", "l o w </w>", "l o w _" or "l o w". Each of these is the word "low".

>>> plain_words(["l o w </w>", "n e w </w>"])
(['low', 'new'], [])
"""

import re

from bpelab.errors import BpeLabError
from bpelab.inputs.literals import shown

END_TAG = r"(?i:[<⟨][/\\]?(?:w|eow)[>⟩])"
MARKED_WORD = rf"\S.*{END_TAG}|(?:\S )+__?"
# Each of these marks the end of a word in some book, but a word may also really end in one.
_END_SIGNS = "_·$▁␣"
_SPELLED = r"␣ ?\S(?:,? \S|,\S)*|\S(?:,? \S|,\S)*,?"


def plain_words(words: list[str]) -> tuple[list[str], list[str]]:
    """The words, and a notice where they might have been meant as they are written.

    A marker is taken off, since training adds its own.
    """
    marked = [word for word in words if re.fullmatch(MARKED_WORD, word)]
    if len(marked) == len(words):
        return [_joined(re.sub(rf"(?:{END_TAG}|__?)$", "", word)) for word in words], []
    if marked:
        raise BpeLabError(
            f"{shown(marked[0])} ends in a word-end marker, and other words do not. "
            "Write the marker on every word, or on none."
        )
    plain, reasons = words, []
    if all(re.fullmatch(_SPELLED, word) for word in words) and any(" " in word for word in words):
        plain = list(map(_joined, words))
        reasons.append("every word is spelled out with spaces")
    sign = words[0][-1]
    if sign in _END_SIGNS and all(word.endswith(sign) and word.strip(sign) for word in plain):
        plain = [word.rstrip(sign) for word in plain]
        reasons.append(f"every word ends in {sign}, which was taken for a word-end marker")
    if any(re.match("␣.", word) for word in plain):
        plain = [re.sub("^␣", " ", word) for word in plain]
        reasons.append("␣ stands for a space")
    for written, read in zip(words, plain, strict=True):
        if written != read:
            why = " and ".join(reasons)
            return plain, [f"{shown(written)} was read as {shown(read)}, because {why}."]
    return words, []


def _joined(symbols: str) -> str:
    if re.fullmatch(r"(?:[^\s,], ?){2,}[^\s,]?", symbols):
        symbols = symbols.replace(",", "")
    return symbols.replace(" ", "")
