"""Unigram, written to be read: start with too many pieces, and drop those that matter least.

Each piece has a score, the logarithm of its probability. A word's best segmentation is the one
whose scores have the highest sum.

>>> scores = train({"hug": 10, "pug": 5, "pun": 12, "bun": 4, "hugs": 5}, size=9)[-1]
>>> encode("bugs", scores), encode("hugpun", scores)
(['b', 'u', 'g', 's'], ['hug', 'pun'])
"""

from collections import Counter
from math import ceil, exp, log

Words = dict[str, int]
Scores = dict[str, float]

LONGEST = 16


def seed(words: Words) -> dict[str, int]:
    """Every character, and every substring seen twice that is not just part of a longer one."""
    seen: Counter[str] = Counter()
    for word, count in words.items():
        for start, end in spans(word):
            seen[word[start:end]] += count
    inner = {part for p in seen for part in (p[1:], p[:-1]) if seen[part] == seen[p]}
    return {p: n for p, n in seen.items() if len(p) == 1 or (n > 1 and p not in inner)}


def spans(word: str) -> list[tuple[int, int]]:
    ends = range(1, len(word) + 1)
    return [(start, end) for end in ends for start in range(max(end - LONGEST, 0), end)]


def expect(words: Words, scores: Scores) -> dict[str, float]:
    """Forward-backward: how often each piece is used, over all segmentations by their odds."""
    counts = dict.fromkeys(scores, 0.0)
    for word, count in words.items():
        edges = [(i, j, word[i:j]) for i, j in spans(word) if word[i:j] in scores]
        before, after = {0: 0.0}, {len(word): 0.0}  # log probability of all ways to, and from
        for i, j, piece in edges:
            before[j] = log_add(before.get(j), before[i] + scores[piece])
        for i, j, piece in reversed(edges):
            after[i] = log_add(after.get(i), after[j] + scores[piece])
            counts[piece] += count * exp(before[i] + scores[piece] + after[j] - before[len(word)])
    return counts


def log_add(a: float | None, b: float) -> float:
    return b if a is None else max(a, b) + log(1 + exp(-abs(a - b)))


def maximize(counts: dict[str, float]) -> Scores:
    """log(count / total), but digamma for log takes about half a use off every piece."""
    counts = {piece: max(count, 0.5) for piece, count in counts.items()}
    total = digamma(sum(counts.values()))
    # Sums of 4096ths are exact, so rounding errors never settle a tie.
    return {p: round((digamma(count) - total) * 4096) / 4096 for p, count in counts.items()}


def digamma(x: float) -> float:
    return digamma(x + 1) - 1 / x if x < 7 else log(x - 0.5) + 1 / (24 * (x - 0.5) ** 2)


def encode(word: str, scores: Scores, without: str = "") -> list[str]:
    """Viterbi: the best way to reach each place in the word extends the best way to another."""
    best: dict[int, tuple[float, list[str]]] = {0: (0.0, [])}
    for i, j in spans(word):
        if (piece := word[i:j]) in scores and piece != without:
            score = best[i][0] + scores[piece]
            if j not in best or score > best[j][0]:
                best[j] = score, [*best[i][1], piece]
    return best[len(word)][1]


def worths(words: Words, scores: Scores, seen: dict[str, int]) -> dict[str, float]:
    """How far the loss would rise if a piece's uses went to its next best spelling.

    For the sake of new text, one use is put down to luck, and a common substring is worth a
    little even while longer pieces hide it.
    """
    used: Counter[str] = Counter()
    for word, count in words.items():
        for piece in encode(word, scores):
            used[piece] += count
    total, worth = used.total(), {piece: seen[piece] / 10 for piece in scores if len(piece) > 1}
    for piece in worth.keys() & used.keys():
        uses, others = used[piece], encode(piece, scores, without=piece)
        new_total = total + uses * (len(others) - 1)
        instead = sum(log((used[other] + uses) / new_total) for other in others)
        worth[piece] += (uses - 1) * (log(uses / total) - instead)
    return worth


def least(values: dict[str, float], count: int) -> set[str]:
    return set(sorted(values, key=lambda piece: (round(values[piece], 6), piece))[: max(count, 0)])


def train(words: Words, size: int, drop: float = 0.1) -> list[Scores]:
    """The vocabulary after each round, starting with the seed. Characters are never dropped."""
    seen = seed(words)
    covered = sum(count * len(piece) for piece, count in seen.items())
    scores = {piece: log(count * len(piece) / covered) for piece, count in seen.items()}
    counts = expect(words, maximize(expect(words, scores)))
    promise = {piece: counts[piece] + seen[piece] / 50 for piece in seen if len(piece) > 1}
    unused = least({p: n for p, n in promise.items() if round(n, 6) < 0.5}, len(seen) - size)
    rounds = [scores := maximize({p: n for p, n in counts.items() if p not in unused})]
    while len(scores) > size and (worth := worths(words, scores, seen)):
        dropped = least(worth, min(ceil(len(scores) * drop), len(scores) - size))
        scores = {piece: score for piece, score in scores.items() if piece not in dropped}
        for _ in range(2):
            scores = maximize(expect(words, scores))
        rounds.append(scores)
    return rounds
