"""Does a text come back from its ids?"""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from bpelab.explain.reading import Reading
from bpelab.stages.decoders import FromBytes
from bpelab.text.spans import Stretch
from bpelab.tokenizer import Tokenizer

EXCERPT = 12


class RoundTrip(NamedTuple):
    """`verdict` is "exact", "normalized" (exact only after normalization) or "lossy"."""

    verdict: str
    cause: str = ""  # of a loss: "unknown", "spacing" or "other"
    at: int = 0  # the first character that does not come back
    was: str = ""
    became: str = ""


def check(tokenizer: Tokenizer, text: str, ids: list[int]) -> RoundTrip:
    decoded = tokenizer.decode(ids)
    if decoded == text:
        return RoundTrip("exact")
    expected = tokenizer.normalize(Stretch(text))
    found = tokenizer.normalize(Stretch(decoded))
    if expected.text == found.text:
        at = shared_length(text, decoded)
        return RoundTrip("normalized", "", at, text[at : at + EXCERPT], decoded[at : at + EXCERPT])
    same = shared_length(expected.text, found.text)
    at, back = _source(expected, same, text), _source(found, same, decoded)
    model = tokenizer.model
    cause = "other"
    if _unspaced(expected.text, tokenizer) == _unspaced(found.text, tokenizer):
        cause = "spacing"
    elif model.unknown is not None and model.ids.get(model.unknown) in ids:
        cause = "unknown"
    return RoundTrip("lossy", cause, at, text[at : at + EXCERPT], decoded[back : back + EXCERPT])


def is_exact_word_by_word(reading: Reading) -> bool:
    """A shortcut for a long text. Where decoding only joins bytes, each word can answer once."""
    tokenizer = reading.timeline.tokenizer
    words = [word for word in reading.counts if isinstance(word, str)]
    if tokenizer.decoder != (FromBytes(),) or len(words) < len(reading.counts):
        return False
    tiled = "".join(chain.from_iterable(run.words for run in reading.runs)) == reading.text
    return tiled and all(map(reading.timeline.comes_back.__getitem__, words))


def shared_length(first: Sequence[object], second: Sequence[object]) -> int:
    """Of the beginning that both have."""
    differences = (at for at, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))


def _source(normalized: Stretch, index: int, source: str) -> int:
    return normalized.source(index, index + 1)[0] if index < len(normalized.text) else len(source)


def _unspaced(text: str, tokenizer: Tokenizer) -> str:
    return "".join(text.replace(tokenizer.space or " ", " ").split())
