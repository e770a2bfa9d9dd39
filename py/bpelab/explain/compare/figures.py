"""What an audit measures: the facts of one text, and the figures of a category of texts."""

from collections import Counter
from typing import Literal, NamedTuple, TypeAlias, TypedDict

from bpelab.explain.compare.side import Side, ratio
from bpelab.explain.encoding import round_trip
from bpelab.explain.encoding.round_trip import LossCause
from bpelab.text.unicode import well_formed
from bpelab.work import Work

AuditVerdict: TypeAlias = Literal["exact", "normalized", "corrupted"]


class Measured(NamedTuple):
    text: str
    ids: list[int]
    decoded: str
    unknown: int
    verdict: AuditVerdict
    cause: LossCause


class TextFacts(TypedDict):
    characters: int
    words: int
    tokens: int
    unknown: int
    round_trip: AuditVerdict
    cause: LossCause
    overflows: bool


class CategoryFigures(TypedDict):
    name: str
    texts: int
    characters: int
    words: int
    tokens: int
    unknown: int
    overflows: int
    longest: int
    per_character: float
    per_word: float
    unknown_share: float
    exact: int
    normalized: int
    corrupted: int
    spacing_only: int
    overflow_share: float
    share: float


def measure_text(side: Side, text: str) -> Work[Measured]:
    text = well_formed(text)
    ids = yield from side.encode(text)
    decoded = side.tokenizer.decode(ids)
    outcome = round_trip.Outcome("exact")
    if decoded != text:
        yield 1, 1
        outcome = round_trip.check(side.tokenizer, text, ids)
    verdict: AuditVerdict = "corrupted" if outcome.verdict == "lossy" else outcome.verdict
    unknown = 0 if side.unknown is None else ids.count(side.unknown)
    return Measured(text, ids, decoded, unknown, verdict, outcome.cause)


def text_facts(text: Measured, limit: int) -> TextFacts:
    """A text overflows if it has more than `limit` tokens."""
    return {
        "characters": len(text.text),
        "words": len(text.text.split()),
        "tokens": len(text.ids),
        "unknown": text.unknown,
        "round_trip": text.verdict,
        "cause": text.cause,
        "overflows": len(text.ids) > limit,
    }


def category_figures(
    name: str, texts: list[Measured], limit: int, all_tokens: int
) -> CategoryFigures:
    """The keys are in the order of the exported columns."""
    facts = [text_facts(text, limit) for text in texts]
    characters = sum(each["characters"] for each in facts)
    words = sum(each["words"] for each in facts)
    tokens = sum(each["tokens"] for each in facts)
    unknown = sum(each["unknown"] for each in facts)
    overflows = sum(each["overflows"] for each in facts)
    verdicts = Counter(text.verdict for text in texts)
    return {
        "name": name,
        "texts": len(texts),
        "characters": characters,
        "words": words,
        "tokens": tokens,
        "unknown": unknown,
        "overflows": overflows,
        "longest": max((each["tokens"] for each in facts), default=0),
        "per_character": ratio(tokens, characters),
        "per_word": ratio(tokens, words),
        "unknown_share": ratio(unknown, tokens),
        "exact": verdicts["exact"],
        "normalized": verdicts["normalized"],
        "corrupted": verdicts["corrupted"],
        "spacing_only": sum(text.cause == "spacing" for text in texts),
        "overflow_share": ratio(overflows, len(texts)),
        "share": ratio(tokens, all_tokens),
    }
