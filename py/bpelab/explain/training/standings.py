"""A pair's standing in one step of training, and the sum that gives the winner's count."""

from typing import NotRequired, TypedDict

from bpelab.explain.display.chips import Chip
from bpelab.explain.display.marks import Part
from bpelab.explain.display.wording import counted, name


class Standing(TypedDict):
    pair: list[Chip]
    count: int
    wins: bool
    # WordPiece also has the counts of the two halves, and the score that they give.
    halves: NotRequired[list[int]]
    score: NotRequired[float]
    fraction: NotRequired[str]


class Ties(TypedDict):
    count: int
    pairs: list[Standing]


class SumTerm(TypedDict):
    """The pair stands `times` times in a word that the corpus has `count` times."""

    word: list[Part]
    times: int
    count: int


class OtherTerms(TypedDict):
    words: int
    count: int


class Winner(Standing):
    terms: list[SumTerm]
    others: OtherTerms
    joins: int  # It is less than the count where occurrences overlap.
    token: Chip | None


def arithmetic(pair: Winner) -> str:
    """The pair's count as a sum, word by word."""
    terms = [f"{term['times'] * term['count']:,} in {name(term['word'])}" for term in pair["terms"]]
    others = pair["others"]
    if others["words"]:
        terms.append(f"{others['count']:,} in {counted(others['words'], 'other word')}")
    return " + ".join(terms)
