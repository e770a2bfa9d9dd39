"""What ten times the input costs, under CPython."""

import tracemalloc
from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import replace
from functools import partial

import bpelab
from buildsteps.bench import inputs
from buildsteps.bench.figures import Row, cpu_ms, in_turns
from buildsteps.bench.lab import Lab


def measure(_: Lab) -> Iterator[Row]:
    o200k = bpelab.load("o200k_base")

    def encode(text: str) -> None:
        o200k.word_ids.clear()
        o200k.encode(text)

    train = partial(bpelab.train, merges=1000)
    yield from _tenfold("encode 2 MB", encode, inputs.code(2_000_000), 15)
    yield from _tenfold("train on 2 MB", train, inputs.code(2_000_000), 15)
    yield from _tenfold("encode an unbroken 200 KB", encode, inputs.unbroken(200_000), 25)
    yield from _tenfold("train on an unbroken 200 KB", train, inputs.unbroken(200_000), 25)
    marks = "e" + "\u0301\u0323" * 150_000  # Normalizing must put these in another order.
    normalizing = {
        "BERT": bpelab.load("bert-base-uncased"),
        "NFC": bpelab.train(inputs.prose(), 1000, normalize="nfc").tokenizer,
    }
    for name, tokenizer in normalizing.items():
        work = partial(_encode_afresh, tokenizer)
        yield from _tenfold(f"encode 300,000 combining marks, {name}", work, marks, 15)


def _encode_afresh(tokenizer: bpelab.Tokenizer, text: str) -> None:
    """A copy of the normalizer has empty caches, and so has a tokenizer made with it."""
    replace(tokenizer, normalizer=deepcopy(tokenizer.normalizer)).encode(text)


def _tenfold(name: str, work: Callable[[str], object], text: str, most: int) -> Iterator[Row]:
    works = [partial(work, text), partial(work, text[: len(text) // 10])]
    whole, tenth = in_turns(dict(enumerate(partial(cpu_ms, each) for each in works)), 3).values()
    yield Row(f"{name}, time", whole, tenth, "a tenth of it", most)
    whole, tenth = map(_peak_megabytes, works)
    yield Row(f"{name}, memory", whole, tenth, "a tenth of it", 12, "MB")


def _peak_megabytes(work: Callable[[], object]) -> float:
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()
