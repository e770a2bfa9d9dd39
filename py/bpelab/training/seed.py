"""The large vocabulary that Unigram training starts from."""

from collections import defaultdict
from collections.abc import Mapping

from bpelab.training.prefixes import LONGEST, SLICE, Work, slices

Place = tuple[str, int, int]  # a word, a start in it, and the word's count


def seed(words: Mapping[str, int]) -> Work[dict[str, int]]:
    """Every character, and every substring seen twice that is not just part of a longer one.

    Lengths are counted in turn, each only where the one before was seen twice.
    """
    places: list[Place] = []
    for word, count in words.items():
        for starts in slices(len(word)):
            places += [(word, start, count) for start in starts]
            if len(places) % SLICE < len(starts):
                yield
    found: dict[str, int] = {}
    shorter: dict[str, int] = {}
    for size in range(1, LONGEST + 1):
        seen = yield from _count(places, size)
        for index, (piece, count) in enumerate(seen.items()):
            if size == 1 or count > 1:
                found[piece] = count
                for part in (piece[1:], piece[:-1]):
                    if size > 2 and shorter[part] == count:
                        found.pop(part, None)
            if index % SLICE == 0:
                yield
        places = yield from _extendable(places, size, seen)
        shorter = seen
    return found


def _count(places: list[Place], size: int) -> Work[dict[str, int]]:
    seen: dict[str, int] = defaultdict(int)
    for some in slices(len(places)):
        for word, start, count in places[some.start : some.stop]:
            seen[word[start : start + size]] += count
        yield
    return seen


def _extendable(places: list[Place], size: int, seen: dict[str, int]) -> Work[list[Place]]:
    kept: list[Place] = []
    for some in slices(len(places)):
        kept += [
            (word, start, count)
            for word, start, count in places[some.start : some.stop]
            if start + size < len(word) and seen[word[start : start + size]] > 1
        ]
        yield
    return kept
