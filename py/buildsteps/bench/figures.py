"""The arithmetic of a benchmark, and its table."""

import gc
from collections.abc import Callable, Mapping
from statistics import median
from time import process_time
from typing import NamedTuple, TypeVar

Name = TypeVar("Name")

HEADER = (
    "| work | ours | beside | ratio | target | verdict |\n| --- | --: | --: | --: | --- | --- |"
)


class Row(NamedTuple):
    """A figure beside another. The target, if there is one, bounds ours / theirs."""

    work: str
    ours: float
    theirs: float
    peer: str  # This says what `theirs` is a figure of.
    most: float | None = None
    unit: str = "ms"

    @property
    def ratio(self) -> float:
        return self.ours / self.theirs

    def line(self) -> str:
        target = verdict = ""
        if self.most is not None:
            target, verdict = f"≤ {self.most:.3g}", "met" if self.ratio <= self.most else "missed"
        ours, theirs = (f"{_rounded(value)} {self.unit}" for value in (self.ours, self.theirs))
        cells = (self.work, ours, f"{self.peer}: {theirs}", f"{self.ratio:.2f}", target, verdict)
        return f"| {' | '.join(cells)} |"


def in_turns(trials: Mapping[Name, Callable[[], float]], rounds: int) -> dict[Name, float]:
    """Each trial's median. They take turns, so that a busy spell slows all alike."""
    taken = [{name: trial() for name, trial in trials.items()} for _ in range(rounds)]
    return {name: median(turn[name] for turn in taken) for name in trials}


def cpu_ms(work: Callable[[], object]) -> float:
    gc.collect()
    start = process_time()
    work()
    return (process_time() - start) * 1000


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
