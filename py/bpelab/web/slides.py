"""The request for a training run's slides."""

from typing import TypedDict

from bpelab.errors import BpeLabError
from bpelab.explain.training import slides as decks
from bpelab.explain.training.settings import TrainingSettings, describe_settings
from bpelab.training.merging import MergeTrainer
from bpelab.web import loaded
from bpelab.web.jobs import JobCache
from bpelab.web.protocol import SlidesRequest

_decks: JobCache[list[decks.Slide]] = JobCache("Making slides", capacity=1)


class Deck(TypedDict):
    title: str  # This is the corpus's.
    settings: TrainingSettings
    words: int
    total: int  # The whole run has this many merges.
    slides: list[decks.Slide]


def slides(request: SlidesRequest) -> Deck:
    trained = loaded.find(request["tokenizer"]).trained
    if trained is None or not isinstance(trained.trainer, MergeTrainer):
        raise BpeLabError("Slides show the merges of a BPE or a WordPiece that is trained here.")
    labels = trained.timeline.labels(trained.timeline.total)
    merges = range(request["first"], request["last"] + 1)
    made = _decks.work_on(
        request, lambda: decks.slides(trained.history, labels, merges, trained.min_count)
    )
    return {
        "title": trained.title,
        "settings": describe_settings(trained.trainer.settings),
        "words": len(trained.trainer.words),
        "total": len(trained.trainer.steps),
        "slides": made,
    }
