"""Answers got by trying everything."""


def segmentations(word, pieces):
    """Every way to spell a word in these pieces."""
    if not word:
        return [()]
    return [
        (word[:size], *rest)
        for size in range(1, len(word) + 1)
        if word[:size] in pieces
        for rest in segmentations(word[size:], pieces)
    ]
