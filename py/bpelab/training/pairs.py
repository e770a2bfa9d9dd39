"""A corpus whose pair counts stay current as pairs are merged. Nothing is ever recounted.

The distinct words lie end to end, one position for each of their first symbols. A token is
known at its two ends, so that both of its neighbours are one step away:

    position  0    1    2    3    4
    head      low  -    -    e    GAP      the token that starts here
    tail      .    .    low  e    GAP      the token that ends here
"""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise

Pair = tuple[int, int]

GAP = -1  # between words, and inside a token
UNJOINED = 2**31 - 1
AT_ONCE = 20_000  # positions read between two yields


class PairCounts:
    def __init__(self, alphabet_size: int) -> None:
        self.head = [GAP]
        self.tail = [GAP]
        self.symbols = [GAP]  # as they stood before any merge
        self.weight = [0]  # the count of the word that a position is in
        self.starts: list[int] = []
        self.sizes = [1] * alphabet_size
        # The merge that removed the boundary before each position. It gives any past state.
        self.joined_by = array("i")
        self.merges_made = 0
        self.length = 0
        # Every place where a pair has stood, ascending. Some may no longer hold it.
        self.places: dict[Pair, array[int]] = defaultdict(partial(array, "i"))
        self.counts: dict[Pair, int] = {}
        self._passed: dict[Pair, int] = {}

    def read(self, words: Iterable[tuple[Sequence[int], int]]) -> Iterator[int]:
        """Take in the corpus. Now and then, yields the number of words begun."""
        head, done = self.head, 0
        for symbols, count in words:
            self.starts.append(len(head))
            head += symbols
            head.append(GAP)
            self.weight += [count] * (len(symbols) + 1)
            self.length += count * len(symbols)
            while len(head) - done > AT_ONCE:
                self._index(done, done := done + AT_ONCE)
                yield len(self.starts)
        self._index(done, len(head))
        self.symbols, self.tail = head[:], head[:]
        self.joined_by = array("i", [UNJOINED]) * len(head)
        done = 0
        for pair, places in self.places.items():
            if GAP not in pair:
                self.counts[pair] = sum(map(self.weight.__getitem__, places))
            if (done := done + len(places)) > AT_ONCE:
                done = 0
                yield len(self.starts)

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
        head, tail, weight, sizes = self.head, self.tail, self.weight, self.sizes
        joined_by, number = self.joined_by, self.merges_made
        half = sizes[left]
        sizes.append(size := half + sizes[right])
        # The places of the new pairs, by the neighbour that they have.
        befores: dict[int, list[int]] = defaultdict(list)
        afters: dict[int, list[int]] = defaultdict(list)
        joined = 0
        for start in self.places.pop(pair):
            if head[start] == left and head[middle := start + half] == right:
                joined += weight[start]
                if (before := tail[start - 1]) != GAP:
                    befores[before].append(start - sizes[before])
                if (after := head[start + size]) != GAP:
                    afters[after].append(start)
                head[start] = tail[start + size - 1] = token
                head[middle] = GAP
                joined_by[middle] = number
        changes = {pair: -joined}
        for after, places in afters.items():
            self._move(places, (right, after), (token, after), changes)
        for before, places in befores.items():
            self._move(places, (before, left), (before, token), changes)
        self._lose(pair, joined)
        self.length -= joined
        self.merges_made += 1
        return changes

    def _index(self, first: int, end: int) -> None:
        places = self.places
        for at, pair in enumerate(pairwise(self.head[first : end + 1]), first):
            places[pair].append(at)

    def _move(self, places: list[int], old: Pair, new: Pair, changes: dict[Pair, int]) -> None:
        weight, count = self.weight, 0
        for place in places:
            count += weight[place]
        self.places[new] = array("i", places)
        self.counts[new] = changes[new] = count
        changes[old] = changes.get(old, 0) - count
        self._lose(old, count)

    def _lose(self, pair: Pair, count: int) -> None:
        if left := self.counts[pair] - count:
            self.counts[pair] = left
        else:
            del self.counts[pair]
            self.places.pop(pair, None)
            self._passed.pop(pair, None)
