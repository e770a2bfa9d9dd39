"""Cuts a long text into blocks that give the same words alone as they do together.

Work on one block is short and its memory is small, whatever the length of the text.
"""

import re
from collections.abc import Callable, Iterator

from bpelab.stages.cuts import PATTERNS, FixedLength, Split
from bpelab.stages.normalizers import Replace
from bpelab.stages.splitter import Run
from bpelab.stages.steps import StageStep
from bpelab.text.spans import TrackedText

BLOCK = 10_000  # characters, at least
CONTEXT = 40  # characters on each side of a cut

_LIKELY = re.compile(r"(?<=\w)(?= \w)|(?<=\S\n)(?=\w)")
_LOCAL_PATTERNS = {*PATTERNS.values(), " {2,}"}


def is_local(step: StageStep) -> bool:
    """Whether what this step does between two words follows from the characters near by."""
    if isinstance(step, Split | Replace):
        return len(step.pattern.text) == 1 or step.pattern.source in _LOCAL_PATTERNS
    return not isinstance(step, FixedLength)


def cut(
    whole: TrackedText, runs: Callable[[TrackedText], Iterator[Run]], context: int
) -> Iterator[TrackedText]:
    """`runs` applies local steps, so a cut that changes no word near it changes none at all."""

    def words(start: int, end: int) -> list[tuple[str, int | None]]:
        return [(word, run.added_id) for run in runs(whole.slice(start, end)) for word in run.words]

    start = at = 0
    while likely := _LIKELY.search(whole.text, at + BLOCK):
        at = likely.start()
        first, last = max(at - context, 0), at + context
        if words(first, at) + words(at, last) == words(first, last):
            yield whole.slice(start, at)
            start = at
    yield whole.slice(start, len(whole.text))
