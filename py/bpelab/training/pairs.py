"""A corpus whose pair counts stay current as pairs are merged. Nothing is ever recounted.

The distinct words lie end to end, one position for each of their first symbols. A token is
known at its two ends, so that both of its neighbours are one step away:

    position  0    1    2    3    4
    head      low  -    -    e    GAP      the token that starts here
    tail      .    .    low  e    GAP      the token that ends here
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import pairwise

Pair = tuple[int, int]

GAP = -1  # between words, and inside a token
UNJOINED = 2**31 - 1


class PairCounts:
    def __init__(self, words: Iterable[tuple[Sequence[int], int]], alphabet_size: int) -> None:
        self.head = array("i", [GAP])
        self.weight = [0]  # the count of the word that a position is in
        self.starts: list[int] = []
        for symbols, count in words:
            self.starts.append(len(self.head))
            self.head.extend([*symbols, GAP])
            self.weight += [count] * (len(symbols) + 1)
        self.symbols = self.head[:]  # as they stood before any merge
        self.tail = self.head[:]
        self.sizes = [1] * alphabet_size
        # The merge that removed the boundary before each position. It gives any past state.
        self.joined_by = array("i", [UNJOINED]) * len(self.head)
        self.merges_made = 0
        self.length = sum(self.weight) - sum(self.weight[start] for start in self.starts)
        # Every place where a pair has stood, ascending. Some may no longer hold it.
        self.places: dict[Pair, array[int]] = defaultdict(partial(array, "i"))
        for at, pair in enumerate(pairwise(self.head)):
            self.places[pair].append(at)
        self.counts = {
            pair: sum(map(self.weight.__getitem__, places))
            for pair, places in self.places.items()
            if GAP not in pair
        }
        self._passed: dict[Pair, int] = {}

    def first_place(self, pair: Pair) -> int:
        """Where a pair with a count is met first. It only ever moves on."""
        (left, right), places, head = pair, self.places[pair], self.head
        index, size = self._passed.get(pair, 0), self.sizes[left]
        while head[places[index]] != left or head[places[index] + size] != right:
            index += 1
        self._passed[pair] = index
        return places[index]

    def merge(self, pair: Pair) -> dict[Pair, int]:
        """Join a pair everywhere, left to right, into the next id. Returns the counts' changes."""
        (left, right), token = pair, len(self.sizes)
        head, tail, places, sizes = self.head, self.tail, self.places, self.sizes
        sizes.append(sizes[left] + sizes[right])
        changes: dict[Pair, int] = defaultdict(int)
        joined = 0
        for start in places.pop(pair):
            middle, end = start + sizes[left], start + sizes[token]
            if head[start] != left or head[middle] != right:
                continue
            weight = self.weight[start]
            joined += weight
            if (before := tail[start - 1]) != GAP:
                changes[before, left] -= weight
                changes[before, token] += weight
                places[before, token].append(start - sizes[before])
            if (after := head[end]) != GAP:
                changes[right, after] -= weight
                changes[token, after] += weight
                places[token, after].append(start)
            head[start] = tail[end - 1] = token
            head[middle] = GAP
            self.joined_by[middle] = self.merges_made
        changes[pair] -= joined
        self.length -= joined
        self.merges_made += 1
        self._count(changes)
        return changes

    def _count(self, changes: dict[Pair, int]) -> None:
        for pair, change in changes.items():
            if count := self.counts.get(pair, 0) + change:
                self.counts[pair] = count
            else:
                self.counts.pop(pair, None)
                self.places.pop(pair, None)
                self._passed.pop(pair, None)
