"""Is this tokenizer fit for my data? Figures for each category of text, never only an average."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from bpelab.errors import BpeLabError, require_whole
from bpelab.explain.compare.progress import in_turn
from bpelab.explain.compare.side import Answer, Side, ratio
from bpelab.explain.display import marks
from bpelab.explain.display.wording import counted, listed, percent, quoted
from bpelab.explain.encoding import round_trip
from bpelab.text.unicode import well_formed
from bpelab.work import Work

Categories = Mapping[str, Sequence[str]]

_LINE_END = r"(?:\r\n|\r(?!\n)|\n)"
UNITS = {"file": "(?!)", "paragraph": rf"{_LINE_END}(?:[ \t]*{_LINE_END})+", "line": _LINE_END}
VERDICTS = ("exact", "normalized", "corrupted")
WINDOW = 512  # tokens
PAGE = 10  # texts
MOST_CHIPS = 100
CAVEATS = {
    "per_character": "A character says more in Chinese than in English, so compare like with like.",
    "per_word": "Words are counted between spaces, which means little for Chinese, code or ids.",
    "unknown": "One unknown token can hide a whole word, and having none does not mean cheap.",
    "round_trip": "Coming back exact shows that nothing is lost, not that a model understands it.",
    "overflow": "Counts start and end markers, but no chat template and no room for a reply.",
    "share": "Follows how much text each category was given, not how much it matters.",
}


class Measured(NamedTuple):
    """One text."""

    text: str
    ids: list[int]
    decoded: str
    unknown: int
    verdict: str
    cause: str  # of corruption: "unknown", "spacing" or "other"


class Audit(NamedTuple):
    side: Side
    categories: dict[str, list[Measured]]


def gather(files: Iterable[tuple[str, str]], each: str = "file") -> Categories:
    """Named texts as categories, each cut into `each`. Texts of one name share a category."""
    if each not in UNITS:
        raise BpeLabError(f"A text cannot be one {each!r}. Choose from {', '.join(UNITS)}.")
    categories: dict[str, list[str]] = {}
    for name, text in files:
        # Between lines, white space alone is a blank line. As a whole file, it is still a text.
        texts = filter(None if each == "file" else str.strip, re.split(UNITS[each], text))
        categories.setdefault(name, []).extend(texts)
    if not any(categories.values()):
        raise BpeLabError("There is no text to audit. Give a file with some text in it.")
    return categories


def measure(side: Side, categories: Categories) -> Work[Audit]:
    groups = (in_turn(_measure(side, text) for text in texts) for texts in categories.values())
    return Audit(side, dict(zip(categories, (yield from in_turn(groups)), strict=True)))


def figures(audit: Audit, window: int) -> list[Answer]:
    require_whole(window, "The context window", 1)
    room = window - audit.side.marker_count
    rows = [{"name": name, **_figures(texts, room)} for name, texts in audit.categories.items()]
    total = sum(row["tokens"] for row in rows)
    return [row | {"share": ratio(row["tokens"], total)} for row in rows]


def summary(audit: Audit, window: int, other: Audit | None = None) -> Answer:
    rows = figures(audit, window)
    shifted = other and {"name": other.side.name, "categories": figures(other, window)}
    return {
        "name": audit.side.name,
        "window": window,
        "categories": rows,
        "other": shifted,
        "caveats": CAVEATS,
        "sentence": _sentence(audit.side.name, rows, window, shifted or None),
    }


def page(audit: Audit, window: int, category: int, first: int = 0) -> Answer:
    """Some of one category's texts, to be drawn."""
    groups, side = list(audit.categories.values()), audit.side
    category = min(require_whole(category, "The category"), len(groups) - 1)
    shown = groups[category][require_whole(first, "The first text") : first + PAGE]
    texts = [
        facts(each, window - side.marker_count)
        | {
            "original": marks.excerpt(each.text, 600),
            "decoded": marks.excerpt(each.decoded, 600),
            "chips": side.chips(each.ids[: MOST_CHIPS + 3])[:MOST_CHIPS],
            "more": max(len(each.ids) - MOST_CHIPS, 0),
        }
        for each in shown
    ]
    more = max(len(groups[category]) - first - PAGE, 0)
    return {"category": category, "first": first, "texts": texts, "more": more}


def facts(text: Measured, room: int) -> Answer:
    return {
        "characters": len(text.text),
        "words": len(text.text.split()),
        "tokens": len(text.ids),
        "unknown": text.unknown,
        "round_trip": text.verdict,
        "cause": text.cause,
        "overflows": len(text.ids) > room,
    }


def _measure(side: Side, text: str) -> Work[Measured]:
    text = well_formed(text)
    ids = yield from side.encode(text)
    decoded = side.tokenizer.decode(ids)
    verdict, cause = "exact", ""
    if decoded != text:
        yield 1, 1
        verdict, cause, *_ = round_trip.check(side.tokenizer, text, ids)
    unknown = 0 if side.unknown is None else ids.count(side.unknown)
    return Measured(text, ids, decoded, unknown, verdict.replace("lossy", "corrupted"), cause)


def _figures(texts: list[Measured], room: int) -> Answer:
    each = [facts(text, room) for text in texts]
    keys = ("characters", "words", "tokens", "unknown", "overflows")
    sums = {key: sum(row[key] for row in each) for key in keys}
    verdicts = Counter(text.verdict for text in texts)
    return {
        "texts": len(texts),
        **sums,
        "longest": max((row["tokens"] for row in each), default=0),
        "per_character": ratio(sums["tokens"], sums["characters"]),
        "per_word": ratio(sums["tokens"], sums["words"]),
        "unknown_share": ratio(sums["unknown"], sums["tokens"]),
        **{verdict: verdicts[verdict] for verdict in VERDICTS},
        "spacing_only": sum(text.cause == "spacing" for text in texts),
        "overflow_share": ratio(sums["overflows"], len(texts)),
    }


def _sentence(name: str, rows: list[Answer], window: int, other: Answer | None) -> str:
    def total(key: str) -> int:
        return sum(row[key] for row in rows)

    texts, spacing = counted(total("texts"), "text"), total("spacing_only")
    if total("corrupted"):
        mild = f" ({spacing:,} only in spacing)" * bool(spacing)
        clauses = [f"corrupts {total('corrupted'):,} of {texts}{mild}"]
    else:
        how = "once normalized" if total("normalized") else "exactly"
        which = {1: "the text", 2: "both texts"}.get(total("texts"), f"all {texts}")
        clauses = [f"gives back {which} {how}"]
    dearest = max(rows, key=lambda row: row["per_character"])
    rate = f"{dearest['per_character']:.2f} tokens a character"
    most = f"spends most on {quoted(dearest['name'])} ({rate})"
    clauses.append(most if len(rows) > 1 else f"spends {rate}")
    if total("overflows"):
        clauses.append(
            f"needs over {counted(window, 'token')} for {counted(total('overflows'), 'text')}"
        )
    shift = ""
    if other and len(rows) > 1:
        pairs = zip(rows, other["categories"], strict=True)
        was, now = max(pairs, key=lambda pair: abs(pair[0]["share"] - pair[1]["share"]))
        shift = (
            f"; under {other['name']}, {quoted(was['name'])} goes from {percent(was['share'])} "
            f"to {percent(now['share'])} of all tokens"
        )
    return f"{name} {listed(clauses)}{shift}."
