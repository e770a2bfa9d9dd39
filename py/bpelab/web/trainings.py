"""Trains what a request's recipe describes, in slices."""

from dataclasses import dataclass
from functools import cached_property

from bpelab import presets
from bpelab.errors import BpeLabError, require_whole
from bpelab.explain import timeline
from bpelab.explain.past import Past
from bpelab.explain.reading import Work
from bpelab.explain.timeline import Timeline
from bpelab.text import tables
from bpelab.training import settings
from bpelab.training.bpe import BpeTrainer
from bpelab.training.corpus import Corpus
from bpelab.web import shelf
from bpelab.web.shelf import Request, Shelf

OWN_CORPUS = presets.Preset("Your corpus", text="", merges=300)
MOST_MERGES = 50_000

_runs: Shelf["Trained"] = Shelf("Training", room=3)


@dataclass
class Trained:
    title: str
    trainer: BpeTrainer
    limit: int
    timeline: Timeline

    @cached_property
    def past(self) -> Past:
        return Past(self.trainer)

    @property
    def ending(self) -> str:
        if self.trainer.best() is None:
            return "no pair"
        return "limit" if len(self.trainer.steps) == self.limit else "too rare"


def train(recipe: Request) -> Trained:
    return _runs.work_on(recipe, lambda: _start(recipe))


def _start(recipe: Request) -> Work[Trained]:
    """Not itself a generator: a need for the corpus must arise before the work is shelved."""
    own = recipe["corpus"] == "own"
    preset = OWN_CORPUS if own else presets.find(recipe["corpus"])
    corpus = _own_corpus(recipe) if own else preset.corpus()
    # A convention replaces the preset's settings, and single settings override either.
    base = {"convention": recipe["convention"]} if "convention" in recipe else preset.settings
    given = {name: recipe[name] for name in settings.CHOICES if name in recipe}
    limit = require_whole(recipe.get("limit", preset.merges), "The number of merges to learn")
    if limit > MOST_MERGES:
        raise BpeLabError(
            f"The page learns at most {MOST_MERGES:,} merges. For more, use `bpelab train`."
        )
    min_count = require_whole(recipe.get("min_count", 1), "The lowest count", least=1)
    trainer = BpeTrainer(corpus, settings.choose(**base | given))
    return _advance(preset.title, trainer, limit, min_count)


def _advance(title: str, trainer: BpeTrainer, limit: int, min_count: int) -> Work[Trained]:
    while len(trainer.steps) < limit and trainer.advance(min_count):
        yield len(trainer.steps), limit
    return Trained(title, trainer, limit, timeline.of(trainer.tokenizer()))


def _own_corpus(recipe: Request) -> Corpus:
    text = shelf.text_of(recipe.get("text", ""))
    return tables.word_counts(text) if recipe.get("counts") and text.strip() else text
