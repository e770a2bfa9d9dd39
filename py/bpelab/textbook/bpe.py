"""Byte-pair encoding, written to be read: count all pairs, merge the commonest, repeat.

A word is a tuple of symbols, and a symbol is a few bytes.

>>> train({(b"h", b"u", b"g"): 10, (b"p", b"u", b"g"): 5}, merges=2)
[(b'u', b'g'), (b'h', b'ug')]
"""

from collections import Counter
from itertools import pairwise

Word = tuple[bytes, ...]
Pair = tuple[bytes, bytes]


def score(pair: Pair, count: int, symbols: Counter[bytes]) -> float:
    """The pair with the highest score is merged. For BPE, that is simply the commonest."""
    # Try WordPiece's score:  return count / (symbols[pair[0]] * symbols[pair[1]])
    # Or favour long tokens:  return count * len(pair[0] + pair[1])
    return count


def break_tie(tied: list[Pair], ties: str, vocabulary: list[bytes]) -> Pair:
    """Books and libraries differ in this. `tied` is in the order first met."""
    # Try the pair met last:  return tied[-1]
    if ties == "greatest":
        return max(tied)
    if ties == "smallest":
        return min(tied)
    if ties == "lowest-id":
        return min(tied, key=lambda pair: [vocabulary.index(symbol) for symbol in pair])
    return tied[0]


def count_symbols(words: dict[Word, int]) -> Counter[bytes]:
    counts: Counter[bytes] = Counter()
    for word, count in words.items():
        for symbol in word:
            counts[symbol] += count
    return counts


def count_pairs(words: dict[Word, int]) -> Counter[Pair]:
    """How often each pair of neighbours occurs, in the order first met."""
    counts: Counter[Pair] = Counter()
    for word, count in words.items():
        for pair in pairwise(word):
            counts[pair] += count
    return counts


def merge(word: Word, pair: Pair) -> Word:
    """Join the pair wherever it occurs, from left to right."""
    if pair[0] not in word:
        return word
    merged: list[bytes] = []
    at = 0
    while at < len(word):
        size = 2 if word[at : at + 2] == pair else 1
        merged.append(b"".join(word[at : at + size]))
        at += size
    return tuple(merged)


def train(
    words: dict[Word, int], merges: int, ties: str = "first", alphabet: tuple[bytes, ...] = ()
) -> list[Pair]:
    """Learn the merges. `alphabet` gives the order of the first ids, where that matters."""
    vocabulary = list(alphabet) or sorted({symbol for word in words for symbol in word})
    learned: list[Pair] = []
    for _ in range(merges):
        symbols = count_symbols(words)
        scores = {pair: score(pair, count, symbols) for pair, count in count_pairs(words).items()}
        if not scores:
            break
        highest = max(scores.values())
        pair = break_tie([pair for pair in scores if scores[pair] == highest], ties, vocabulary)
        # Watch it learn:  print(pair, highest)
        learned.append(pair)
        vocabulary.append(pair[0] + pair[1])
        words = {merge(word, pair): count for word, count in words.items()}
    return learned


def encode(word: Word, learned: list[Pair]) -> Word:
    """Nothing is counted or learned here: the merges are replayed in their order."""
    for pair in learned:
        word = merge(word, pair)
    return word
