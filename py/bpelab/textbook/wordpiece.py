"""WordPiece, written to be read: merge the pair whose halves are most often seen together.

A word is a tuple of symbols. Every symbol but the first begins with ##.

>>> train({spell("hug"): 10, spell("pug"): 5, spell("pun"): 12, spell("hugs"): 5}, merges=1)
[(b'##g', b'##s')]
"""

from collections import Counter
from fractions import Fraction
from itertools import pairwise

Word = tuple[bytes, ...]
Pair = tuple[bytes, bytes]


def spell(word: str) -> Word:
    return (word[0].encode(), *(b"##" + letter.encode() for letter in word[1:]))


def join(pair: Pair) -> bytes:
    return pair[0] + pair[1].removeprefix(b"##")


def score_pairs(words: dict[Word, int]) -> dict[Pair, Fraction]:
    """count(ab) / (count(a) x count(b)) for each pair of neighbours, in the order first met."""
    singles: Counter[bytes] = Counter()
    pairs: Counter[Pair] = Counter()
    for word, count in words.items():
        for symbol in word:
            singles[symbol] += count
        for pair in pairwise(word):
            pairs[pair] += count
    return {
        (left, right): Fraction(count, singles[left] * singles[right])
        for (left, right), count in pairs.items()
        # A word may begin with the text "##", but its first token would pass for a later one.
        if left.startswith(b"##") or not join((left, right)).startswith(b"##")
    }


def merge(word: Word, pair: Pair) -> Word:
    """Join the pair wherever it occurs, from left to right."""
    merged = [word[0]]
    for symbol in word[1:]:
        if (merged[-1], symbol) == pair:
            merged[-1] = join(pair)
        else:
            merged.append(symbol)
    return tuple(merged)


def train(words: dict[Word, int], merges: int, ties: str = "first") -> list[Pair]:
    """Learn the merges. Only the tokens that they make are kept for encoding."""
    vocabulary = sorted({symbol for word in words for symbol in word})
    learned: list[Pair] = []
    while len(learned) < merges and (scores := score_pairs(words)):
        highest = max(scores.values())
        tied = [pair for pair, score in scores.items() if score == highest]
        pair = {
            "first": tied[0],
            "greatest": max(tied),
            "smallest": min(tied),
            "lowest-id": min(tied, key=lambda pair: list(map(vocabulary.index, pair))),
        }[ties]
        learned.append(pair)
        vocabulary.append(join(pair))
        words = {merge(word, pair): count for word, count in words.items()}
    return learned


def encode(word: str, vocabulary: set[bytes]) -> Word:
    """Take the longest token that fits, again and again. One dead end loses the whole word."""
    tokens: list[bytes] = []
    while word:
        for size in range(len(word), 0, -1):
            token = (b"##" if tokens else b"") + word[:size].encode()
            if token in vocabulary:
                break
        else:
            return (b"[UNK]",)
        tokens.append(token)
        word = word[size:]
    return tuple(tokens)
