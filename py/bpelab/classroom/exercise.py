"""Makes a BPE exercise that has one right answer, whatever the tie rule, and its answer key."""

from random import Random
from typing import TypedDict

from bpelab.errors import BpeLabError, require_whole
from bpelab.explain.display.chips import CountedWord
from bpelab.explain.display.labels import Labels
from bpelab.explain.display.wording import chips_name, counted, name, times
from bpelab.explain.training.history import TrainingHistory
from bpelab.explain.training.settings import TrainingSettings, describe_settings
from bpelab.explain.training.standings import Standing, Winner, arithmetic
from bpelab.explain.training.step import StepView
from bpelab.textbook import bpe as textbook
from bpelab.training.bpe import BpeTrainer
from bpelab.training.settings import Settings
from bpelab.work import Work

MOST_MERGES = 12
MOST_COUNT = 9
PATIENCE = 400  # After this many tries without a gain, the search starts afresh.

# A seed stands for its exercise only while these and the search stay as they are.
_FAMILIES = """
    ant cat chat eat hat hate heat late neat net rat rate tan tea ten than that the then
    grin ink its king kit ring rink sign sing sink sit skin thin tin wig win wing
    and ash bad ban band bland dash had hand has lad land lash nab sad sand slab
    blot bold cold cost cot dog dot gold got log lost lot old slot sold told
    any are day dear deer den ear earn end era near need ray read red yard year
    bun burn bus but nut nuts rub run runs rust rut stub sun trust tub turn
    glow gown grow long low nor now owl own row slow snow son song sow won worn
    ape east pass past pat pea pest pet sat sea seat set spa step tap tape test
"""
FAMILIES = [line.split() for line in _FAMILIES.strip().split("\n")]

_WORD_ENDS = {
    "none": "There is no word-end marker.",
    "separate": "End each word with the marker </w>, as a symbol of its own.",
    "fused": "Join the marker </w> to the last letter of each word, as one symbol.",
}


class ExerciseWord(TypedDict):
    word: str
    count: int


class KeyStep(TypedDict):
    step: int
    winner: Winner
    leaders: list[Standing]
    corpus: list[CountedWord]
    sentence: str


class AnswerKey(TypedDict):
    corpus: list[CountedWord]
    key: list[KeyStep]


class Worksheet(AnswerKey):
    seed: int
    merges: int
    settings: TrainingSettings
    words: list[ExerciseWord]
    table: str
    sentence: str


def make(seed: int, merges: int, settings: Settings) -> Work[Worksheet]:
    random = Random(require_whole(seed, "The seed"))
    if require_whole(merges, "The number of merges", least=1) > MOST_MERGES:
        raise BpeLabError(f"An exercise has at most {MOST_MERGES} merges. Ask for fewer.")
    words = yield from _search(random, merges, settings.word_end)
    return {
        "seed": seed,
        "merges": merges,
        "settings": describe_settings(settings),
        "words": [{"word": word, "count": count} for word, count in words.items()],
        "table": "".join(f"{word} {count}\n" for word, count in words.items()),
        "sentence": (
            f"Split each word into letters. {_WORD_ENDS[settings.word_end]} Work out the first "
            f"{counted(merges, 'merge').removeprefix('1 ')} of BPE, and give each pair with its "
            "count. No step has a tie."
        ),
        **_key(words, merges, settings),
    }


def _search(random: Random, merges: int, word_end: str) -> Work[dict[str, int]]:
    """Change one word or count at a time, keeping each change that brings no tie sooner."""

    def below(limit: int) -> int:
        return int(random.random() * limit)  # No Python version may change what `random` gives.

    size, furthest = max(4, 3 + merges * 2 // 3), 0
    while True:
        family = FAMILIES[below(len(FAMILIES))]
        unused = list(family)
        words = {unused.pop(below(len(unused))): 1 + below(MOST_COUNT) for _ in range(size)}
        reached, tries = _steps_without_tie(words, merges, word_end), 0
        while reached < merges and tries + 1 < PATIENCE:
            tries += 1
            changed, word = dict(words), list(words)[below(size)]
            if below(2):
                other = family[below(len(family))]
                if other not in words:
                    del changed[word]
                    word = other
            changed[word] = 1 + below(MOST_COUNT)
            steps = _steps_without_tie(changed, merges, word_end)
            if steps > reached:
                tries = 0
            if steps >= reached:
                words, reached = changed, steps
            furthest = max(furthest, reached)
            yield furthest, merges
        if reached == merges:
            return dict(sorted(words.items()))


def _steps_without_tie(counts: dict[str, int], merges: int, word_end: str) -> int:
    """A step needs a runner-up too, or there is nothing to compare."""
    words = {_symbols(word, word_end): count for word, count in counts.items()}
    for done in range(merges):
        leaders = textbook.count_pairs(words).most_common(2)
        if len(leaders) < 2 or leaders[0][1] == leaders[1][1]:
            return done
        words = {textbook.merge(word, leaders[0][0]): count for word, count in words.items()}
    return merges


def _symbols(word: str, word_end: str) -> textbook.Word:
    letters = [letter.encode() for letter in word]
    if word_end == "fused":
        letters[-1] += b"</w>"
    return (*letters, b"</w>") if word_end == "separate" else tuple(letters)


def _key(words: dict[str, int], merges: int, settings: Settings) -> AnswerKey:
    trainer = BpeTrainer(words, settings)
    for _ in range(merges):
        trainer.advance()
    history, labels = TrainingHistory(trainer), Labels(trainer.tokenizer())

    def corpus(step: int) -> list[CountedWord]:
        """Nothing is highlighted, since that would give the next merge away."""
        spans = map(history.word_span, range(len(words)))
        return [
            {"chips": labels.chips([id_ for _, id_ in history.tokens(*span, step)]), "count": count}
            for span, count in zip(spans, words.values(), strict=True)
        ]

    key: list[KeyStep] = []
    for done in range(merges):
        view = StepView(history, labels, done)
        winner = view.arithmetic()
        assert winner
        token = name(labels.chip(trainer.alphabet_size + done)["parts"])
        key.append(
            {
                "step": done + 1,
                "winner": winner,
                "leaders": view.leaders(),
                "corpus": corpus(done + 1),
                "sentence": (
                    f"{chips_name(winner['pair'])} → {token}, seen {times(winner['count'])} "
                    f"({arithmetic(winner)})."
                ),
            }
        )
    return {"corpus": corpus(0), "key": key}
