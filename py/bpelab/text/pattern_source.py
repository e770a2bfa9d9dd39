r"""A pattern as it is written: its alternatives, and its spelling in another dialect.

>>> alternatives(r"\d+|(?:a|b)[|]")
['\\d+', '(?:a|b)[|]']
>>> print(from_tiktoken(r"\d{1,3}+|\s+$"))
(?>\d{1,3})|\s+\z
"""

import re

from bpelab.text import oniguruma

# In Oniguruma ^ and $ match at every line, and \Z also before a last newline.
_ANCHORS = {"^": r"\A", "$": r"\z", r"\Z": r"\z"}


def alternatives(source: str) -> list[str]:
    """The parts between the outermost bars."""
    found, depth = [""], 0
    for lexeme in oniguruma.lexemes(source):
        if lexeme in ("(?i)", "(?-i)") and depth == 0:
            depth = 1  # A bare flag makes one group of all that follows it.
        elif lexeme == "(":
            depth += 1
        elif lexeme == ")":
            depth -= 1
        if lexeme == "|" and depth == 0:
            found.append("")
        else:
            found[-1] += lexeme
    return found


def from_tiktoken(source: str) -> str:
    """Respell for Oniguruma what would mean something else there than it does to tiktoken."""
    oniguruma.parse(source)  # An error must quote the pattern as it was written.
    written: list[str] = []
    open_groups: list[int] = []
    last_item = 0  # A repeat applies to all that is written from here on.
    for lexeme in oniguruma.lexemes(source):
        if re.fullmatch(r"\{[\d,]+\}\+", lexeme):
            # This never gives back what it matched. Oniguruma would repeat it without end.
            written[last_item:] = ["(?>", *written[last_item:], lexeme[:-1], ")"]
        elif re.fullmatch(r"\{\d+\}\?", lexeme):
            written.append(lexeme[:-1])  # Oniguruma would make it optional.
        else:
            if lexeme == "(":
                open_groups.append(len(written))
            last_item = open_groups.pop() if lexeme == ")" else len(written)
            written.append(_ANCHORS.get(lexeme, lexeme))
    return "".join(written)
