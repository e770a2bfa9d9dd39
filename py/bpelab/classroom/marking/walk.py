"""Follows a student's merges through a corpus, for as long as each of them is a legal one."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from bpelab.classroom.marking.notation import Line, WrittenMerge
from bpelab.classroom.marking.symbols import Symbols
from bpelab.models.model import WORD_END
from bpelab.training.bpe import BpeTrainer
from bpelab.training.pairs import Pair
from bpelab.training.settings import CHOICES

FaultKind: TypeAlias = Literal["miscount", "count", "result", "missing", "unreadable"]


@dataclass(frozen=True)
class Fault:
    kind: FaultKind
    line: Line
    reading: WrittenMerge = WrittenMerge(())  # noqa: RUF009 - a tuple
    pair: Pair | None = None
    stated: int | None = None  # The student gave this count.


class Walk:
    def __init__(self, trainer: BpeTrainer) -> None:
        self.trainer = trainer
        self.symbols = Symbols(trainer)
        self.fault: Fault | None = None
        self.lines: list[int] = []  # Each legal step has its line's number here.
        self.tied: list[int] = []  # This many pairs led at each step.
        # For each tie rule that the answer has left: at which step, and what the rule takes there.
        self.departures: dict[str, tuple[int, Pair]] = {}
        self._leading: list[Pair] = []
        self._first_ids = {0, 256, trainer.alphabet_size}

    @property
    def rules(self) -> list[str]:
        return [rule for rule in CHOICES["ties"] if rule not in self.departures]

    def follow(self, lines: list[Line]) -> Iterator[None]:
        for line in lines:
            merges = self._merges(line)
            if merges is None:
                self.fault = Fault("unreadable", line)
                return
            for readings in merges:
                self.fault = self._step(line, readings)
                if self.fault:
                    return
                yield

    def _merges(self, line: Line) -> list[list[WrittenMerge]] | None:
        """Signs are symbols where the corpus holds that pair, or where nothing else makes sense."""
        symbols = self.symbols
        if any(map(symbols.pair, line.literal)) or (line.literal and line.merges is None):
            return [line.literal]
        if line.literal and not line.merges:  # It looks like a heading or a rule, as `- -` does.
            written = line.literal[0].symbols
            if all(symbols.ids(each) and symbols.is_spelled_in_corpus(each) for each in written):
                return [line.literal]
        return line.merges

    def _is_prose(self, line: Line, reading: WrittenMerge) -> bool:
        """Any word passes for a token, and any four for two pairs."""
        loose = len(reading.symbols) == 1 or len(line.merges or ()) > 1
        known = any(map(self.symbols.ids, reading.symbols))
        return (
            loose and not known and not all(map(self.symbols.is_spelled_in_corpus, reading.symbols))
        )

    def _step(self, line: Line, readings: list[WrittenMerge]) -> Fault | None:
        reading = next(filter(self.symbols.pair, readings), readings[0])
        pair = self.symbols.pair(reading)
        if pair is None:
            return Fault(
                "unreadable" if self._is_prose(line, reading) else "missing", line, reading
            )
        count, leading = self.trainer.pairs.counts[pair], self._leaders()
        stated = self._stated(reading.numbers, count)
        if pair not in leading:
            return Fault("miscount", line, reading, pair, stated)
        if stated not in (None, count):
            return Fault("count", line, reading, pair, stated)
        if reading.result and not self.symbols.may_call(pair, reading.result):
            return Fault("result", line, reading, pair, stated)
        self.lines.append(line.number)
        self.tied.append(len(leading))
        for rule in self.rules:
            if (taken := self._choice(rule, leading)) != pair:
                self.departures[rule] = len(self.lines), taken
        self.trainer.merge(pair)
        self.symbols.merged(reading.result)
        return None

    def _leaders(self) -> list[Pair]:
        """All pairs of the highest count. Until the last of them goes, only new ones can join."""
        counts, best = self.trainer.pairs.counts, self.trainer.best()
        highest = counts[best] if best else 0
        level = self.trainer.steps and self.trainer.steps[-1].count == highest
        pairs = {*self._leading, *self.trainer.changes[-1]} if level else counts
        self._leading = [pair for pair in pairs if counts.get(pair) == highest]
        return self._leading

    def _stated(self, numbers: tuple[int, ...], count: int) -> int | None:
        """Numbers that go up by one from step to step are ids or ranks, and no counts."""
        done = len(self.lines)
        self._first_ids &= {number - done for number in numbers}
        others = [number for number in numbers if number - done not in self._first_ids]
        if count in numbers or (others and sum(others) == count):
            return count
        return others[-1] if others else None

    def _choice(self, rule: str, pairs: list[Pair]) -> Pair:
        if rule == "first":
            return min(pairs, key=self.trainer.pairs.first_place)
        if rule == "lowest-id":
            return min(pairs, key=lambda pair: list(map(self._id_order, pair)))
        raw = self.trainer.raw
        choose = max if rule == "greatest" else min
        return choose(pairs, key=lambda pair: (raw[pair[0]], raw[pair[1]]))

    def _id_order(self, token: int) -> tuple[int, bool, str]:
        """Under the rule lowest-id the alphabet is sorted, as this trainer's may not be.

        The alphabet comes first, with its word ends last. Merged tokens follow in their order.
        """
        spelling = self.trainer.spellings[token]
        if token < self.trainer.alphabet_size:
            return -1, spelling.endswith(WORD_END), spelling
        return token, False, ""
