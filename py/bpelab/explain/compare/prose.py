"""Helps to write answers."""

from collections.abc import Iterable

from bpelab.explain import marks
from bpelab.explain.marks import Part


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(items: Iterable[str]) -> str:
    *most, last = items
    return f"{', '.join(most)} and {last}" if most else last


def percent(share: float) -> str:
    """Never 0% for some, nor 100% for not quite all."""
    if 0 < share < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < share < 1 else f"{share:.0%}"


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def flat(parts: Iterable[Part]) -> str:
    """A label where there is no styling to set its marks apart."""
    return "".join(f"⟨{text}⟩" if kind in ("mark", "byte") else text for kind, text in parts)


def quoted(text: str) -> str:
    return f"“{flat(excerpt(text, 40))}”"


def excerpt(text: str, most: int) -> list[Part]:
    return marks.of_text(text[:most]) + [("affix", "…")] * (len(text) > most)
