"""Tokens and numbers as they stand in a plain sentence.

>>> pair_name([[("space", " "), ("text", "t")], [("byte", "e9")]]), times(2)
('·t + <e9>', 'twice')
"""

from collections.abc import Iterable, Sequence
from typing import Any

from bpelab.explain.marks import Part


def name(parts: Iterable[Part]) -> str:
    shown = ""
    for kind, text in parts:
        if kind == "space":
            shown += "·" * len(text)
        else:
            shown += f"<{text}>" if kind in ("byte", "mark") and len(text) > 1 else text
    return shown


def pair_name(pair: Iterable[Iterable[Part]]) -> str:
    return " + ".join(map(name, pair))


def chips_name(pair: Iterable[dict[str, Any]]) -> str:
    return pair_name(chip["parts"] for chip in pair)


def arithmetic(pair: dict[str, Any]) -> str:
    """A count word by word, from what `StepView.arithmetic` gives."""
    terms = [f"{term['times'] * term['count']:,} in {name(term['word'])}" for term in pair["terms"]]
    if (others := pair["others"])["words"]:
        terms.append(f"{others['count']:,} in {counted(others['words'], 'other word')}")
    return " + ".join(terms)


def times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count:,} times")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
