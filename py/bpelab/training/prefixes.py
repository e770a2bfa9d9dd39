"""The segmentation lattices of all words as one graph, for Unigram training.

A node is a distinct prefix of a word, and node 0 the empty one. An edge leads into a node from
a shorter prefix, by the piece that lies between them. Words that begin alike share their work,
and a long word is no special case.

Each pass is a generator that pauses now and then, and returns its result.
"""

from collections.abc import Generator, Iterator, Mapping
from math import exp, log
from typing import TypeVar

Result = TypeVar("Result")
Work = Generator[None, None, Result]
Edge = tuple[int, int]  # the node that it leaves, and its piece

LONGEST = 16  # characters in a piece
SLICE = 1000  # nodes between two pauses


def slices(size: int, first: int = 0) -> Iterator[range]:
    return (range(start, min(start + SLICE, size)) for start in range(first, size, SLICE))


class Prefixes:
    def __init__(self) -> None:
        self.edges: list[tuple[Edge, ...]] = [()]  # into each node, longest piece first
        self.counts = [0]  # of the word that ends at each node

    def add(self, words: Mapping[str, int], numbers: Mapping[str, int]) -> Work[None]:
        """`numbers` numbers the pieces, and holds every character."""
        children: dict[tuple[int, str], int] = {}
        visited = 0
        for word, count in words.items():
            path = [0]
            for end, character in enumerate(word, 1):
                node = children.setdefault((path[-1], character), len(self.edges))
                if node == len(self.edges):
                    into = [
                        (path[start], number)
                        for start in range(max(end - LONGEST, 0), end)
                        if (number := numbers.get(word[start:end])) is not None
                    ]
                    self.edges.append(tuple(into))
                    self.counts.append(0)
                path.append(node)
                if (visited := visited + 1) % SLICE == 0:
                    yield
            self.counts[path[-1]] += count

    def remove(self, pieces: set[int]) -> Work[None]:
        edges = self.edges
        for nodes in slices(len(edges)):
            for node in nodes:
                edges[node] = tuple([edge for edge in edges[node] if edge[1] not in pieces])
            yield

    def forward(self, scores: list[float]) -> Work[list[float]]:
        """Each prefix's log probability, summed over its segmentations."""
        sums = [0.0]
        for nodes in slices(len(self.edges), 1):
            for into in self.edges[nodes.start : nodes.stop]:
                start, piece = into[0]
                highest, total = sums[start] + scores[piece], 1.0
                for start, piece in into[1:]:
                    # The total is kept relative to the highest term, so nothing underflows.
                    if (term := sums[start] + scores[piece]) > highest:
                        highest, total = term, total * exp(highest - term) + 1
                    else:
                        total += exp(term - highest)
                sums.append(highest + log(total))
            yield
        return sums

    def backward(self, scores: list[float], sums: list[float]) -> Work[list[float]]:
        """Each piece's expected count: words flow back to node 0, parting by the edges' odds."""
        expected, flow = [0.0] * len(scores), list(map(float, self.counts))
        for nodes in reversed(list(slices(len(self.edges)))):
            for node in reversed(nodes):
                arriving, whole = flow[node], sums[node]
                for start, piece in self.edges[node]:
                    share = arriving * exp(sums[start] + scores[piece] - whole)
                    flow[start] += share
                    expected[piece] += share
            yield
        return expected

    def viterbi(self, scores: list[float]) -> Work[list[int]]:
        """Each piece's count in the best segmentations. A tie goes to the longer last piece."""
        best, chosen = [0.0], [(0, 0)]
        for nodes in slices(len(self.edges), 1):
            for into in self.edges[nodes.start : nodes.stop]:
                terms = [best[start] + scores[piece] for start, piece in into]
                best.append(highest := max(terms))
                chosen.append(into[terms.index(highest)])
            yield
        used, flow = [0] * len(scores), self.counts[:]
        for nodes in reversed(list(slices(len(self.edges), 1))):
            for node in reversed(nodes):
                start, piece = chosen[node]
                flow[start] += flow[node]
                used[piece] += flow[node]
            yield
        return used
