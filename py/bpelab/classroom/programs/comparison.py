"""A student's version of the textbook BPE, run on a corpus and held against the engine."""

from importlib.resources import files
from itertools import zip_longest
from typing import TypedDict

from bpelab.classroom.programs import runner
from bpelab.explain.display import marks
from bpelab.explain.display.wording import counted, pair_name, times
from bpelab.explain.training.history import TrainingHistory
from bpelab.textbook.bpe import Pair, Word

MOST_MERGES_SHOWN = 500
MOST_SYMBOL_BYTES = 200


class ChosenPair(TypedDict):
    pair: list[list[marks.Part]]
    count: int


class Difference(TypedDict):
    """The first step at which the two differ. One that has stopped by then has no pair."""

    step: int
    student: ChosenPair | None
    engine: ChosenPair | None
    tie: bool


class ProgramRun(TypedDict):
    output: str
    error: runner.ProgramError | None
    merges: list[list[list[marks.Part]]]
    total: int
    agrees: bool
    difference: Difference | None
    sentence: str


def source() -> str:
    return files("bpelab.textbook").joinpath("bpe.py").read_text("utf-8")


def compare(code: str, history: TrainingHistory, merges: int) -> ProgramRun:
    """Ask the program for `merges` merges, on the corpus of a finished run of the engine."""
    trainer = history.trainer
    arguments: runner.Arguments = {
        "words": _words(history),
        "merges": merges,
        "ties": trainer.settings.ties,
        "alphabet": tuple(trainer.raw[: trainer.alphabet_size]),
    }
    output, theirs, error = runner.run(code, arguments)
    difference = None if theirs is None else _difference(history, theirs)
    if error:
        sentence = (f"Line {error['line']}: " if error["line"] else "") + error["message"]
    else:
        sentence = _sentence(difference, len(trainer.steps))
    return {
        "output": output,
        "error": error,
        "merges": [_parts(history, pair) for pair in (theirs or [])[:MOST_MERGES_SHOWN]],
        "total": len(theirs or []),
        "agrees": not error and not difference,
        "difference": difference,
        "sentence": sentence,
    }


def _words(history: TrainingHistory) -> dict[Word, int]:
    trainer = history.trainer
    words: dict[Word, int] = {}
    for number, count in enumerate(trainer.words.values()):
        start, end = history.word_span(number)
        word = tuple(trainer.raw[symbol] for symbol in trainer.pairs.symbols[start:end])
        words[word] = words.get(word, 0) + count
    return words


def _difference(history: TrainingHistory, theirs: list[Pair]) -> Difference | None:
    raw = history.trainer.raw
    ours = [(step.left, step.right) for step in history.trainer.steps]
    for done, pairs in enumerate(zip_longest(theirs, ours)):
        if pairs[0] != pairs[1]:
            counts = {
                (raw[left], raw[right]): n for (left, right), n in history.counts(done).items()
            }
            student, engine = (
                ChosenPair(pair=_parts(history, pair), count=counts.get(pair, 0)) if pair else None
                for pair in pairs
            )
            tie = bool(student and engine and student["count"] == engine["count"])
            return {"step": done + 1, "student": student, "engine": engine, "tie": tie}
    return None


def _parts(history: TrainingHistory, pair: Pair) -> list[list[marks.Part]]:
    marker = b"" if history.trainer.settings.word_end == "none" else b"</w>"
    return [_symbol_parts(symbol, marker) for symbol in pair]


def _symbol_parts(symbol: bytes, marker: bytes) -> list[marks.Part]:
    core = symbol.removesuffix(marker)
    parts = marks.of_bytes(core[:MOST_SYMBOL_BYTES])
    if len(core) > MOST_SYMBOL_BYTES:
        parts.append(marks.ELLIPSIS)
    if core != symbol:
        parts.append(("affix", "</w>"))
    return parts


def _sentence(difference: Difference | None, total: int) -> str:
    if difference is None:
        return f"Your code agrees with the engine at every step: {counted(total, 'merge')}."
    student, engine = (
        f"takes {pair_name(side['pair'])}, seen {times(side['count'])}" if side else "has stopped"
        for side in (difference["student"], difference["engine"])
    )
    opening = f"Your code parts from the engine at merge {difference['step']}"
    if difference["tie"]:
        opening += ", on a tie"
    return f"{opening}. It {student}; the engine {engine}."
