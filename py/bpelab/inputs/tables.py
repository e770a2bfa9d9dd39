r"""Word counts and id lists, in the forms that people type, export and paste.

>>> word_counts("word;count\nlow;5\nlower;2\nlow;1")
{'low': 6, 'lower': 2}
>>> id_list("tensor([[13225, 11]])")
[13225, 11]
"""

import re
from collections.abc import Iterator
from reprlib import repr as brief

from bpelab.errors import BpeLabError
from bpelab.inputs import literals
from bpelab.inputs.rows import counted_rows

_PRINTED = r"""\s*(?:\w+\s*=\s*)?(?:dict\(|(?:[\w.]+\((?:\w+, *)?)?[{\[]\s*["'\[({}\]])"""
_ID_KEYS = ("input_ids", "ids", "token_ids", "tokens")
_IGNORED = (-100, "-100")
_BATCH = "These are several lists of ids, a batch. Give one list at a time."


def word_counts(text: str) -> dict[str, int]:
    """The words in the order first met. The counts of a repeated word add up."""
    text = _unwrapped(text)
    pairs = list(_printed_pairs(text) if re.match(_PRINTED, text) else counted_rows(text))
    if not pairs:
        raise BpeLabError("There are no word counts here. Give one word and its count per line.")
    # Sennrich's paper and its copies spell each word out, as in "l o w </w>".
    spelled = all(re.fullmatch(r"(?:\S )+</w>", word) for word, _ in pairs)
    counts: dict[str, int] = {}
    for word, count in pairs:
        whole = word.removesuffix("</w>").replace(" ", "") if spelled else word
        counts[whole] = counts.get(whole, 0) + count
    return counts


def _unwrapped(text: str) -> str:
    """Without a byte-order mark, or the fences and comment lines of a pasted code block."""
    return re.sub(r"(?m)^(?:```[a-z]*|// [^\d\n].*)\r?$", "", text.removeprefix("\ufeff"))


def _printed_pairs(text: str) -> Iterator[tuple[str, int]]:
    value = literals.parse(text.strip())
    if not isinstance(value, list | tuple):
        raise BpeLabError(
            "This begins like JSON or a Python dict, but is cut short or misspelt. "
            'Check its quotes, commas and brackets: {"low": 5, "lower": 2}'
        )
    for entry in value:
        match entry:
            case [[str(), first], [str(), second]]:  # {"word": "low", "count": 5}
                entry = (first, second)
        match entry:
            case [str(word), count] | [count, str(word)] if word and _is_whole(count):
                yield word, int(count)
            case _:
                raise BpeLabError(
                    f"{_shown(entry)} is not a word with its count. "
                    'A count is a whole number, 0 or more: {"low": 5, "lower": 2}'
                )


def id_list(text: str) -> list[int]:
    text = _unwrapped(text).strip()
    if re.search(r"(?:\.\.\.|\u2026)[,\s]*\d", text) and not text.startswith("{"):
        raise BpeLabError("Some ids are left out at “...”. Print them all, with .tolist().")
    value = literals.parse(text) if re.search(r"[\[({]", text) else None
    if value is None:
        return _typed_ids(text)
    if isinstance(value, tuple):
        fields = {key: item for key, item in value if isinstance(key, str)}
        value = next((fields[key] for key in _ID_KEYS if key in fields), None)
        if value is None:
            raise BpeLabError("This object has no “ids” or “input_ids”. Give just the list.")
    items = value if isinstance(value, list) else [value]
    while len(items) == 1 and isinstance(items[0], list):
        items = items[0]
    if any(isinstance(item, list) for item in items):
        raise BpeLabError(_BATCH)
    return [_id(item, place) for place, item in enumerate(items, 1)]


def _typed_ids(text: str) -> list[int]:
    """What is neither JSON nor Python: bare numbers, a column, or NumPy's [1 2 3]."""
    text = re.sub(r"(?i)\A\"?(?:input[ _]|token[ _])?(?:ids?|tokens)\"?\s*[:=]?", "", text).strip()
    if text.count("[") != text.count("]"):
        raise BpeLabError("This list of ids is cut short: a bracket is missing. Copy it again.")
    if re.search(r"\][,\s]*\[", text):
        raise BpeLabError(_BATCH)
    groups = text.strip("[]() \t\r\n").split()
    if len(groups) > 1 and all(re.fullmatch(r"\d+|\d{1,3},\d{3}", group) for group in groups):
        for group in groups:
            if "," in group:
                raise BpeLabError(f"{group} could be one id or two. Leave out its comma.")
    cells = (cell.strip("\"'") for cell in re.split(r"[,; ]+", " ".join(groups)))
    return [_id(cell, place) for place, cell in enumerate(filter(None, cells), 1)]


def _id(item: object, place: int) -> int:
    if isinstance(item, str) and (found := re.fullmatch(r"(0|[1-9]\d{0,17})(?:\.0{0,2})?", item)):
        return int(found[1])
    if isinstance(item, int | float) and _is_whole(item):
        return int(item)
    if item in _IGNORED:
        raise BpeLabError(
            f"Item {place}, -100, is not an id. It is PyTorch's label for a place that the loss "
            "ignores. Leave out every -100, or give the input_ids in place of the labels."
        )
    raise BpeLabError(
        f"Item {place}, {_shown(item)}, is not an id. Ids are whole numbers, 0 or more. "
        "Write them like this: 13225 11 2375"
    )


def _is_whole(value: object) -> bool:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return False
    return 0 <= value < 1e18 and value % 1 == 0


def _shown(value: object) -> str:
    try:
        return brief(value)
    except ValueError:  # Python will not print a number of thousands of digits
        return "a very long number"
