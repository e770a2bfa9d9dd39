"""The requests of the strawberry story."""

from functools import cache
from typing import TypedDict

from bpelab.explain.display.chips import Chip
from bpelab.explain.letters import counting, experiment, game, readout, spelling, words
from bpelab.web import jobs, loaded
from bpelab.web.jobs import JobCache
from bpelab.web.protocol import (
    LetterExperimentRequest,
    LetterReadoutRequest,
    LettersRequest,
    TokenizerChoice,
)

_encoders: JobCache[experiment.Encode] = JobCache("Encoding", capacity=12)
_experiments: JobCache[experiment.LetterExperiment] = JobCache("Teaching", capacity=60)
_word_lists: JobCache[list[str]] = JobCache("Reading the words", capacity=1)
_tables: JobCache[readout.Table] = JobCache("Reading the table", capacity=1)


class WordTokens(counting.Letters):
    about: loaded.About
    stand_in: words.StandIn | None  # The screens that know only a to z count this instead.


class Summand(TypedDict):
    chip: Chip
    number: float | None  # A token that the model never met has none.


class LetterTrial(TypedDict):
    """One run of the experiment, and its answer for the user's word."""

    merges: int
    examples: int
    accuracy: float
    tested: int
    terms: list[Summand]
    total: float
    guess: int
    count: int


def letters(request: LettersRequest) -> WordTokens:
    chosen, position = loaded.at_position(request)
    word, letter = request.get("word", ""), request.get("letter", "")
    found = counting.count(chosen.timeline, position, word, letter)
    stand_in = words.stand_in(found["word"], found["letter"])
    return {**found, "about": chosen.about(position), "stand_in": stand_in}


def letter_game(request: LettersRequest) -> game.LetterGame:
    word, letter = _word_and_english_letter(request)
    timeline = loaded.find(request["tokenizer"]).timeline
    encode = _encoder({"tokenizer": request["tokenizer"]})
    return game.play(timeline, encode, _words(), word, letter)


def letter_experiment(request: LetterExperimentRequest) -> LetterTrial:
    word, letter = _word_and_english_letter(request)
    chosen, position = loaded.at_position(request)
    listed, encode, examples = _words(), _encoder(request), request["examples"]
    own = sorted(spelling.english_words_in(word).intersection(listed))
    result = _experiments.work_on(
        [request["tokenizer"], position, letter, examples, own],
        lambda: experiment.run(encode, listed, letter, examples, never_taught=own),
    )
    chips = counting.chips_with_counts(chosen.timeline, position, letter, " " + word)
    ids = [chip["id"] for chip in chips]
    return {
        "merges": position,
        "examples": examples,
        "accuracy": result.accuracy,
        "tested": result.tested,
        "terms": [{"chip": chip, "number": result.model.numbers.get(chip["id"])} for chip in chips],
        "total": result.model.total(ids),
        "guess": result.model.guess(ids),
        "count": spelling.count(word, letter),
    }


def letter_readout(request: LetterReadoutRequest) -> readout.Readout:
    word, letter = _word_and_english_letter(request)
    path = f"vocab/{readout.FILE}"
    table = _tables.get(path, lambda: readout.Table(jobs.supplied(path)))
    timeline = loaded.find({"name": readout.TOKENIZER}).timeline
    return readout.read(table, timeline, word, letter)


def _word_and_english_letter(request: LettersRequest | LetterReadoutRequest) -> tuple[str, str]:
    word = spelling.one_word(request.get("word", ""))
    return word, words.english_letter(request.get("letter", ""))


def _words() -> list[str]:
    path = f"vocab/{words.FILE}"
    return _word_lists.get(path, lambda: words.read(jobs.supplied(path)))


def _encoder(choice: TokenizerChoice) -> experiment.Encode:
    """It remembers each word, so that runs at one position of the slider share that work."""
    chosen, position = loaded.at_position(choice)
    key = [choice["tokenizer"], position]
    return _encoders.get(key, lambda: cache(chosen.timeline.at(position).encode))
