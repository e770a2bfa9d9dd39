"""Finds the words and counts in a table whose separator and column order are not known."""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from reprlib import repr as brief
from typing import NamedTuple

from bpelab.errors import BpeLabError

# In order of preference: "low, 5" is low and not "low,".
_SEPARATORS = ("\t", ";", ",", "|", ":", "=", " ")
_QUOTED = r""""(?:[^"]|"")++"|'[^']++'|\u201c[^\u201d]++\u201d"""
_COUNT_TITLE = r"(?i)[n#f]|(?:.*[\W_])?(?:counts?|freq\w*|occurrences?|times|number|total)(?:\W.*)?"
_WORD_TITLE = r"(?i)(?:word|token|term|type|text)s?"
_THOUSANDS = r"[1-9]\d{0,2}(?:[,'\u2019_ \xa0\u202f]\d{3}){1,5}"
_SCIENTIFIC = r"\d(?:[.,]\d{1,17})?[eE]\+[01]\d"  # as a spreadsheet writes it: 1.2E+03
_BAD_COUNT = r"(?i)[-+#?\d]\S*|n/?a|nan|none|null|inf\w*"
_SAMPLE = 200  # rows that decide the separator
_TOP = 8  # rows in which to look for a title and a header


class Row(NamedTuple):
    line: int
    text: str
    cells: list[str]


def counted_rows(text: str) -> list[tuple[str, int]]:
    """Each row's word and count, without a spreadsheet's last row of totals."""
    pairs = list(_pairs(text))
    if len(pairs) > 2 and pairs[-1][0] in ("Total", "TOTAL", "Sum", "Grand Total"):
        *words, (_, total) = pairs
        return words if total == sum(count for _, count in words) else pairs
    return pairs


def _pairs(text: str) -> Iterator[tuple[str, int]]:
    lines = _lines(text)
    separator = _separator(lines[:_SAMPLE])
    rows = [Row(number, line, _cells(line, separator)) for number, line in lines]
    rows = [row for row in rows if row.cells]
    header, rows = _without_heading(rows, separator)
    if not rows:
        return
    word_at, count_at = _named_columns(header) if header else _columns(rows, separator)
    for row in rows:
        if row.cells == header or (
            row.text.startswith("# ") and not _is_pair(row.cells, separator)
        ):
            continue
        if len(row.cells) != max(len(header), 2):
            raise _bad(row, "is not one word and one count. Put a word with spaces in quotes")
        count = _count(row.cells[count_at], separator)
        if count is None:
            cell = brief(row.cells[count_at])
            raise _bad(row, f"has {cell} for a count. Write a whole number in digits alone")
        yield row.cells[word_at], count


def _lines(text: str) -> list[tuple[int, str]]:
    """Numbered lines, but for blank ones, rules, and a spreadsheet's note of its separator."""
    lines = [
        (number, line.strip(" "))
        for number, line in enumerate(re.split(r"\r\n?|\n", text), 1)
        if not re.fullmatch(r"[-\s|:=+]*|sep=.|\x1a", line)
    ]
    if lines and re.fullmatch(r"(?:[,;\t][A-Za-z]+){2}", lines[0][1]):
        lines[0] = (lines[0][0], f"index{lines[0][1]}")  # pandas gives its first column no name
    if len(lines) == 1:  # low: 5, lower: 2
        parts = re.split(r"(?<=\d)[,;] +", lines[0][1])
        if all(re.search(r"\S[ :=]\d+$", part) for part in parts):
            return [(lines[0][0], part) for part in parts]
    return lines


@cache
def _cell_pattern(separator: str) -> re.Pattern[str]:
    ends = r" \t\xa0\u3000" if separator == " " else re.escape(separator)
    # The comma in "low 1,234" or "low 1,2E+03" parts nothing.
    with_comma = r"\d{1,3}(?:,\d{3})++|\d,\d++[eE]\+\d\d"
    number = rf"(?<=[^, ]) (?:{with_comma})$|" if separator == "," else ""
    return re.compile(rf"(?<![^{ends}]) *+(?:({_QUOTED}) *?(?![^{ends}])|((?:{number}[^{ends}])+))")


def _cells(line: str, separator: str) -> list[str]:
    """The cells that are not empty, without their quotes or the spaces around them."""
    found = _cell_pattern(separator).findall(line)
    cells = (_unquoted(quoted) if quoted else bare.strip(" \t\xa0") for quoted, bare in found)
    return [cell for cell in cells if cell]


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if cell[0] == '"' else cell[1:-1]


def _count(cell: str, separator: str) -> int | None:
    """1.234 is refused, and so is 1,234 among semicolons: either may be a fraction."""
    if found := re.fullmatch(r"\+?(\d{1,18})(?:[.,]00?)?", cell):
        return int(found[1])
    if re.fullmatch(_THOUSANDS, cell) and not (separator == ";" and "," in cell):
        return int(re.sub(r"\D", "", cell))
    if re.fullmatch(_SCIENTIFIC, cell):
        value = Fraction(cell.replace(",", "."))
        return int(value) if value.denominator == 1 and value < 10**18 else None
    return None


def _is_pair(cells: list[str], separator: str) -> bool:
    return len(cells) == 2 and any(_count(cell, separator) is not None for cell in cells)


def _separator(lines: list[tuple[int, str]]) -> str:
    fits = {candidate: _fit(lines, candidate) for candidate in _SEPARATORS}
    if best := max(fits.values()):
        return next(candidate for candidate, fit in fits.items() if fit * 2 > best)
    # No count can be read, and what is left is to name the right line.
    return next((candidate for candidate in _SEPARATORS if lines and candidate in lines[0][1]), " ")


def _fit(lines: list[tuple[int, str]], separator: str) -> int:
    """How many lines this separator turns into rows with a count."""
    rows = [_cells(line, separator) for _, line in lines]
    widths = {2, *map(len, filter(_is_header, rows[:_TOP]))}
    alike = (cells for cells in rows if len(cells) in widths)
    return sum(any(_count(cell, separator) is not None for cell in cells) for cells in alike)


def _is_header(cells: list[str]) -> bool:
    if len(cells) < 2 or any(re.fullmatch(r"[-+\d.,]+", cell) for cell in cells):
        return False
    named = len(cells) == 2 or any(re.fullmatch(_WORD_TITLE, cell) for cell in cells)
    return named and any(re.fullmatch(_COUNT_TITLE, cell) for cell in cells)


def _without_heading(rows: list[Row], separator: str) -> tuple[list[str], list[Row]]:
    """The header's cells, if any, and the rows under it and under any title."""
    header: list[str] = []
    start = 0
    for index, row in enumerate(rows[:_TOP]):
        if row.cells == header:
            break
        if _is_pair(row.cells, separator):
            if header or index > start or not re.search(r"\d{4}", row.text):
                break  # unless it may be "Report 2026", above a header
        elif _is_header(row.cells):
            header, start = row.cells, index + 1
        elif index == start and not header and _is_title(row):
            start += 1
    # A title such as "Word counts" reads like a header, and says nothing of the columns.
    if header and start < len(rows):
        first = rows[start].cells
        if len(first) != len(header) or _count(first[_named_columns(header)[1]], separator) is None:
            header = []
    return header, rows[start:]


def _is_title(row: Row) -> bool:
    """A row that may be a word whose count is missing or misspelt is not taken for a title."""
    if row.text[0] == "#":
        return True
    if len(row.cells) == 2 and any(re.fullmatch(_BAD_COUNT, cell) for cell in row.cells):
        return False
    if len(row.cells) > 2 and _count(row.cells[-1], "") is not None:
        return bool(re.fullmatch(r"(?:19|20)\d\d", row.cells[-1]))
    return row.cells[0][0].isupper() or len(row.cells[0].split()) > 2


def _named_columns(header: list[str]) -> tuple[int, int]:
    places = range(len(header))
    count_at = max(at for at in places if re.fullmatch(_COUNT_TITLE, header[at]))
    words = (at for at in places if at != count_at)
    return max(words, key=lambda at: bool(re.fullmatch(_WORD_TITLE, header[at]))), count_at


def _columns(rows: list[Row], separator: str) -> tuple[int, int]:
    """Where the word is and where the count is, judged by which column holds more numbers."""
    pairs = [row.cells for row in rows if len(row.cells) == 2]
    first, second = (
        sum(_count(cells[at], separator) is not None for cells in pairs) for at in (0, 1)
    )
    if first == second == len(rows):
        raise BpeLabError(
            "Both columns hold numbers, so either could be the counts. "
            "Add a first line that names them, word and count."
        )
    return (1, 0) if first > second else (0, 1)


def _bad(row: Row, problem: str) -> BpeLabError:
    return BpeLabError(f"Line {row.line}, {brief(row.text)}, {problem}, or delete the line.")
