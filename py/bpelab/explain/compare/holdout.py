"""Sets part of a corpus aside, to measure a tokenizer on text that it has not seen."""

import re
from itertools import groupby
from typing import NamedTuple

from bpelab.work import Work

# A line or a sentence; failing those, some words; failing those, some characters.
_PASSAGE = re.compile(r".{1,400}?(?:[.!?](?= )|[。！？]+|\n+)|.{1,400}(?= |\Z)|.{1,400}", re.DOTALL)
ONE_IN = 5
MOST_PASSAGES = 500
LEAST_CHARACTERS = 60

TOO_SMALL = (
    "The corpus is too small or too repetitive to set any of it aside for testing. "
    "Train on a few more paragraphs."
)
WORD_COUNTS = (
    "The corpus is a table of word counts, so it has no sentences to set aside for testing."
)


class Parts(NamedTuple):
    training: str
    held_out: list[str]


def passages(text: str) -> list[str]:
    return _PASSAGE.findall(text)


def divide(corpus: str) -> Work[Parts | None]:
    """Every fifth passage is held out, unless the training text has it too."""
    every = passages(corpus)
    step = max(ONE_IN, len(every) // MOST_PASSAGES)
    runs = groupby(enumerate(every, 1), lambda numbered: numbered[0] % step == 0)
    kept = ("".join(passage for _, passage in run) for held, run in runs if not held)
    training = "".join(run if run.endswith("\n") else run + "\n" for run in kept)
    candidates, held_out = dict.fromkeys(every[step - 1 :: step]), []
    for done, passage in enumerate(candidates):
        if passage.strip() not in training:
            held_out.append(passage)
        yield done, len(candidates)
    enough = len(held_out) > 1 and sum(map(len, held_out)) >= LEAST_CHARACTERS
    return Parts(training, held_out) if enough else None
