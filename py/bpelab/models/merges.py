"""A BPE merge table, and the loops that apply it.

Both loops follow one rule: join the neighbours of lowest rank, leftmost first, until none is left.

>>> Merges.of_pairs([("a", "b"), ("ab", "c")]).apply(list("abcab"), limit=2)
['abc', 'ab']
"""

import heapq
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

NEVER = sys.maxsize
# Stands between the halves of a pair. No spelling holds this lone surrogate.
PAIR_GLUE = "\ud800"


class Join(NamedTuple):
    """One merge within a word. Positions count the word's first symbols."""

    needs: int  # the number of merges from which on this join happens
    rank: int
    start: int
    middle: int
    end: int


@dataclass(frozen=True, eq=False, repr=False)
class Merges:
    ranks: dict[str, int]  # by left + glue + right
    count: int
    glue: str = ""
    prefix: str = ""  # the right half loses this in a join

    @classmethod
    def of_pairs(cls, pairs: Sequence[tuple[str, str]], prefix: str = "") -> "Merges":
        """Each rule names both halves, as in merges.txt."""
        return cls.of_halves([left for left, _ in pairs], [right for _, right in pairs], prefix)

    @classmethod
    def of_halves(cls, lefts: Sequence[str], rights: Sequence[str], prefix: str = "") -> "Merges":
        keys = map(PAIR_GLUE.join, zip(lefts, rights, strict=True))
        return cls(dict(zip(keys, range(len(lefts)), strict=True)), len(lefts), PAIR_GLUE, prefix)

    @classmethod
    def of_tokens(cls, tokens: Sequence[str]) -> "Merges":
        """Each rule names a token, and any neighbours that spell it join, as in tiktoken."""
        return cls(dict(zip(tokens, range(len(tokens)), strict=True)), len(tokens))

    def pairs(self) -> list[tuple[str, str]]:
        """The rules in order, of a table made by `of_pairs`."""
        halves = (
            key.partition(self.glue) for key in sorted(self.ranks, key=self.ranks.__getitem__)
        )
        return [(left, right) for left, _, right in halves]

    @cached_property
    def made(self) -> dict[str, int]:
        """The rank of the first rule that makes each token."""
        if not self.glue:
            return self.ranks
        made: dict[str, int] = {}
        for key, rank in self.ranks.items():
            left, _, right = key.partition(self.glue)
            token = self.join([left, right])
            made[token] = min(rank, made.get(token, rank))
        return made

    def join(self, parts: Sequence[str]) -> str:
        if not self.prefix:
            return "".join(parts)
        return parts[0] + "".join(part[len(self.prefix) :] for part in parts[1:])

    def apply(self, parts: list[str], limit: int) -> list[str]:
        """Merge in place, up to the first rank of `limit` or more. Quadratic: for short words."""
        rank_of, glue, cut = self.ranks.get, self.glue, len(self.prefix)
        ranks = [rank_of(left + glue + right, NEVER) for left, right in pairwise(parts)]
        while ranks and (best := min(ranks)) < limit:
            at = ranks.index(best)
            del ranks[at]
            parts[at] = token = parts[at] + parts.pop(at + 1)[cut:]
            if at:
                ranks[at - 1] = rank_of(parts[at - 1] + glue + token, NEVER)
            if at < len(ranks):
                ranks[at] = rank_of(token + glue + parts[at + 1], NEVER)
        return parts

    def record(self, symbols: Sequence[str]) -> list[Join]:
        """Every join in order, in n log n."""
        rank_of, glue, cut, size = self.ranks.get, self.glue, len(self.prefix), len(symbols)
        parts = list(symbols)  # a token sits at the position of its first symbol
        after, before = list(range(1, size + 1)), list(range(-1, size))
        ranks = [rank_of(left + glue + right, NEVER) for left, right in pairwise(parts)] + [NEVER]
        heap = [(rank, at) for at, rank in enumerate(ranks) if rank != NEVER]
        heapq.heapify(heap)
        joins: list[Join] = []
        needs = 0
        while heap:
            rank, start = heapq.heappop(heap)
            if ranks[start] != rank:  # one of the halves has joined something else
                continue
            middle = after[start]
            after[start] = end = after[middle]
            before[end] = start
            parts[start] += parts[middle][cut:]
            ranks[start] = ranks[middle] = NEVER
            needs = max(needs, rank + 1)
            joins.append(Join(needs, rank, start, middle, end))
            for left, right in ((before[start], start), (start, end)):
                if left >= 0 and right < size:
                    ranks[left] = rank = rank_of(parts[left] + glue + parts[right], NEVER)
                    if rank != NEVER:
                        heapq.heappush(heap, (rank, left))
        return joins
