"""Trains what a request's recipe describes, in slices."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from bpelab import presets
from bpelab.errors import BpeLabError, require_whole
from bpelab.explain import timeline
from bpelab.explain.cousins import UnigramTimeline, WordPieceTimeline
from bpelab.explain.past import Past
from bpelab.explain.timeline import Timeline
from bpelab.text import tables
from bpelab.training import settings
from bpelab.training.bpe import BpeTrainer
from bpelab.training.corpus import Corpus, Limits
from bpelab.training.merging import MergeTrainer, Step
from bpelab.training.unigram import UnigramTrainer
from bpelab.training.wordpiece import WordPieceTrainer
from bpelab.web import shelf
from bpelab.web.shelf import Request, Shelf
from bpelab.work import Work

OWN_CORPUS = presets.Preset("Your corpus", text="", merges=300)
AT_ONCE = 100_000  # characters
MOST_MERGES = 50_000
MERGE_LIMITS = Limits(all_words=10_000_000, one_word=2_000_000)
UNIGRAM_LIMITS = Limits(all_words=500_000, one_word=500_000)

_runs: Shelf["Trained"] = Shelf("Training", room=6)


@dataclass
class Trained:
    title: str
    trainer: MergeTrainer[Step] | UnigramTrainer
    limit: int  # of merges, or for Unigram of ids
    timeline: Timeline

    @cached_property
    def past(self) -> Past:
        assert isinstance(self.trainer, MergeTrainer)
        return Past(self.trainer)

    def merge(self, number: int) -> dict[str, Any] | None:
        trainer = self.trainer
        if not number or isinstance(trainer, UnigramTrainer):
            return None
        chip = self.timeline.labels(self.timeline.total).chip
        return {
            "merge": number,
            "pair": list(map(chip, trainer.merged[number - 1])),
            "token": chip(trainer.alphabet_size + number - 1),
            "count": trainer.steps[number - 1].count,
        }


def train(recipe: Request) -> Trained:
    # The corpus is read first: a need for its bytes must arise before the work is shelved.
    return _runs.work_on(recipe, lambda: _learn_and_index(recipe, corpus_of(recipe)))


def _learn_and_index(recipe: Request, corpus: Corpus) -> Work[Trained]:
    trained = yield from learn(recipe, corpus)
    if isinstance(trained.trainer, MergeTrainer):
        for _ in trained.past.index():
            yield trained.limit, trained.limit
    return trained


def preset_of(recipe: Request) -> presets.Preset:
    return OWN_CORPUS if recipe["corpus"] == "own" else presets.find(recipe["corpus"])


def corpus_of(recipe: Request) -> Corpus:
    if recipe["corpus"] != "own":
        return presets.find(recipe["corpus"]).corpus()
    text = shelf.text_of(recipe.get("text", ""))
    return tables.word_counts(text) if recipe.get("counts") and text.strip() else text


def learn(recipe: Request, corpus: Corpus) -> Work[Trained]:
    """Follow a recipe's settings, on any corpus."""
    preset = preset_of(recipe)
    algorithm = recipe.get("algorithm", "bpe")
    settings.require_choice("algorithm", algorithm, settings.ALGORITHMS)
    if algorithm == "unigram":
        return (yield from _prune(recipe, corpus, preset))
    trainer = _merge_trainer(recipe, preset)
    yield from trainer.read(corpus, MERGE_LIMITS)
    limit = require_whole(recipe.get("limit", preset.merges), "The number of merges to learn")
    if "vocab_size" in recipe:
        limit = max(recipe["vocab_size"] - trainer.alphabet_size, 0)
    if limit > MOST_MERGES:
        raise BpeLabError(
            f"The page learns at most {MOST_MERGES:,} merges. For more, use `bpelab train`."
        )
    return (yield from _merge(recipe, trainer, limit, preset.title))


def _merge_trainer(recipe: Request, preset: presets.Preset) -> MergeTrainer[Step]:
    kind: type[BpeTrainer | WordPieceTrainer]
    if recipe.get("algorithm") == "wordpiece":
        kind, chosen = WordPieceTrainer, settings.choose_wordpiece(ties=recipe.get("ties"))
    else:
        # A convention replaces the preset's settings, and single settings override either.
        base = {"convention": recipe["convention"]} if "convention" in recipe else preset.settings
        given = {name: recipe[name] for name in settings.CHOICES if name in recipe}
        kind, chosen = BpeTrainer, settings.choose(**base | given)
    special = settings.special_tokens(recipe.get("special", ()), chosen.alphabet == "bytes")
    normalizer = settings.normalizer(recipe.get("lowercase", False), recipe.get("normalize"))
    return kind(None, chosen, normalizer, special)


def _merge(recipe: Request, trainer: MergeTrainer[Step], limit: int, title: str) -> Work[Trained]:
    min_count = require_whole(recipe.get("min_count", 1), "The lowest count", least=1)
    taken = {number: (left, right) for number, left, right in recipe.get("take", ())}
    while (done := len(trainer.steps)) < limit:
        if pair := taken.get(done + 1):
            if pair not in trainer.pairs.counts or not trainer.may_merge(pair):
                raise BpeLabError(
                    f"The pair chosen for merge {done + 1} is not in this corpus. Choose the "
                    "corpus again to start afresh."
                )
            trainer.merge(pair)
        elif not trainer.advance(min_count):
            break
        yield done + 1, limit
    if isinstance(trainer, WordPieceTrainer):
        return Trained(title, trainer, limit, WordPieceTimeline(trainer))
    return Trained(title, trainer, limit, timeline.of(trainer.tokenizer()))


def _prune(recipe: Request, corpus: Corpus, preset: presets.Preset) -> Work[Trained]:
    normalizer = settings.normalizer(recipe.get("lowercase", False), recipe.get("normalize"))
    special = settings.special_tokens(recipe.get("special", ()))
    # Unless told, end small enough for a short corpus to take several rounds.
    characters: set[str] = set()
    text = corpus if isinstance(corpus, str) else "".join(corpus)
    for start in range(0, len(text), AT_ONCE):
        characters.update(text[start : start + AT_ONCE])
        yield 0, len(text)
    usual = len(characters | {" "}) + len(special) + 2 + preset.merges // 3
    size = recipe.get("vocab_size", usual)
    trainer = UnigramTrainer(None, size, normalizer=normalizer, special_tokens=special)
    yield from trainer.read(corpus, UNIGRAM_LIMITS)
    yield from trainer.work()
    return Trained(preset.title, trainer, size, UnigramTimeline(trainer))
