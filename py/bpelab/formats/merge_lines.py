"""The lines of a merge list: one for each merge, with a space between its halves."""

import re
from itertools import islice
from operator import add

from bpelab.errors import BpeLabError
from bpelab.formats import limits
from bpelab.formats.errors import damaged, shown

# fastBPE adds each merge's count.
_LINE = re.compile(r"[ \t]*([^ \t]+)[ \t]+([^ \t]+)(?:[ \t]+[0-9]+)?[ \t]*")
# CLIP's own list has its file name in front of the version.
_HEADER = re.compile(r"[ \t]*#version|.*#[ \t]?version:[ \t]*[0-9]")
_SCORED_PIECE = re.compile(r"[^\t]+\t(?:-?0(?:\.0*)?|-[0-9][0-9.e+-]*) *")
_HEADER_LINES = 10


def is_merge_list(content: object) -> bool:
    if not isinstance(content, str) or is_piece_list(content):
        return False
    if any(map(_HEADER.match, _first_lines(content, _HEADER_LINES))):
        return True
    lines = _first_lines(content, 3)
    if not lines or not all(map(_LINE.fullmatch, lines)):
        return False
    # "Not Found" is no merge list: a first merge begins with one symbol, or with its id.
    return len(lines) == 3 or bool(re.match(r"(?:.|\[\S+\]|[0-9]+(?=[ \t]+[0-9]))[ \t]", lines[0]))


def is_piece_list(content: object) -> bool:
    """SentencePiece writes a .vocab beside its .model. Each line has a piece and its score."""
    lines = _first_lines(content, 3) if isinstance(content, str) else []
    return len(lines) > 1 and all(map(_SCORED_PIECE.fullmatch, lines))


def halves_of(text: str) -> list[str]:
    """The left and the right of the first merge, then of the second, and so on."""
    limits.require_at_most(text.count("\n") - 1, limits.MERGES, "merges")
    lines = re.split(r"\r\n?|\n", text)
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip(" \t"))
    opening = list(islice(filled, _HEADER_LINES))
    header = max((number for number, line in opening if _HEADER.match(line)), default=0)
    halves: list[str] = []
    for number, line in enumerate(lines[header:], header + 1):
        if merge := _LINE.fullmatch(line):
            halves += merge.groups()
        elif line.strip(" \t"):
            raise damaged(f"Line {number:,}, {shown(line)}, is not two tokens and a space")
    _refuse_numbers(halves)
    return halves


def first_symbols(halves: list[str]) -> list[str]:
    """The halves that no merge makes, in the order of the file."""
    made = set(map(add, halves[::2], halves[1::2]))
    return [half for half in dict.fromkeys(halves) if half not in made]


def _refuse_numbers(halves: list[str]) -> None:
    """Merges of digits start from single ones, which ids and counts do not."""
    if not all(map(str.isdecimal, halves[1::2])):
        return
    if all(len(symbol) == 1 for symbol in first_symbols(halves)):
        return
    example = shown(" ".join(halves[:2]))
    if all(map(str.isdecimal, halves[::2])):
        raise BpeLabError(
            f"Its merges are written as ids, such as {example}, and it does not say which token "
            "each id stands for. Write each merge as its two tokens, such as 't h'."
        )
    raise BpeLabError(
        f"It lists tokens with their counts or ids, such as {example}, and no merges. "
        "Load the model's tokenizer.json, or its vocab.json with its merges.txt."
    )


def _first_lines(text: str, count: int) -> list[str]:
    return [line[0] for line in islice(re.finditer(r"[^\r\n \t][^\r\n]*", text), count)]
