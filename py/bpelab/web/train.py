"""The Train view's requests."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from bpelab.classroom.programs import comparison
from bpelab.errors import BpeLabError
from bpelab.explain.training.rounds import RoundView
from bpelab.explain.training.step import ScoredStepView, StepView
from bpelab.training.merging import MergeTrainer, Step
from bpelab.training.unigram import UnigramTrainer
from bpelab.training.wordpiece import WordPieceTrainer
from bpelab.web import subjects, trainings
from bpelab.web.jobs import Request
from bpelab.web.subjects import Subject
from bpelab.web.trainings import Trained

CURVE_POINTS = 200


def step(request: Request) -> dict[str, Any]:
    subject, position = subjects.at_position(request)
    if (trained := subject.trained) is None:
        raise BpeLabError(f"The corpus behind {subject.title} is not known. Choose a corpus.")
    trainer = trained.trainer
    lengths = [trainer.first_length, *(made.length for made in trainer.steps)]
    common = {
        "about": subject.about(position),
        "limit": trained.limit,
        "next_limit": min(max(trained.limit * 2, 10), trainings.MOST_MERGES),
        "words": len(trainer.words),
        "length": lengths[position],
        "curve": _thinned(lengths),
    }
    if isinstance(trainer, UnigramTrainer):
        return common | _round(request, trained, trainer, position)
    return common | _merge(request, trained, trainer, position)


def merge_table(request: Request) -> dict[str, Any]:
    """The latest `room` merges, newest first. `instead` is what the tie rule would have made."""
    subject, position = subjects.at_position(request)
    oldest = max(position - request.get("room", 30), 0)
    rows = [row for row in map(subject.merge, range(position, oldest, -1)) if row]
    if ruled := _by_the_rule(request):
        for row in rows:
            other = ruled.merge(row["merge"]) if row["merge"] <= ruled.timeline.total else None
            if other and other["token"]["parts"] != row["token"]["parts"]:
                row["instead"] = other["token"]
    return {"about": subject.about(position), "rows": rows, "more": oldest}


def side_by_side(request: Request) -> dict[str, Any]:
    """Recipes for the three algorithms on one corpus, at one vocabulary size."""
    kept = ("corpus", "text", "counts", "lowercase", "normalize")
    base = {name: value for name, value in request["tokenizer"]["train"].items() if name in kept}
    recipes = [
        base | {"convention": "gpt2", "alphabet": "characters"},
        base | {"algorithm": "wordpiece"},
        base | {"algorithm": "unigram"},
    ]
    # Two more than the alphabets leave room for Unigram's space mark and unknown token.
    alphabets = (trainings.train(each | {"limit": 0}).timeline.sizes(0)[0] for each in recipes[:2])
    least = max(alphabets) + 2
    usual = least + trainings.preset_of(base).merges // 2 + 1
    size = max(request.get("size", usual), least)
    tokenizers = [{"train": recipe | {"vocab_size": size}} for recipe in recipes]
    found = map(subjects.find, tokenizers)
    sizes = [each.timeline.tokenizer.id_count for each in found]
    return {"tokenizers": tokenizers, "size": size, "least": least, "sizes": sizes}


def textbook_source(_: Request) -> str:
    return comparison.source()


def _merge(
    request: Request, trained: Trained, trainer: MergeTrainer[Step], position: int
) -> dict[str, Any]:
    kind = ScoredStepView if isinstance(trainer, WordPieceTrainer) else StepView
    view = kind(trained.past, trained.timeline.labels(trained.timeline.total), position)
    ending = "limit" if position == trained.limit else "too rare"
    ruled = _by_the_rule(request)
    return {
        "settings": asdict(trainer.settings),
        "ending": None if position < len(trainer.steps) else ending if view.winner else "no pair",
        "corpus": view.corpus(request.get("room", 300)),
        "leaders": view.leaders(),
        "ties": view.ties(request.get("ties", 12)),
        "winner": view.arithmetic(),
        "commonest": view.commonest() if isinstance(view, ScoredStepView) else None,
        "differing": _differing(trained, ruled) if ruled else None,
    }


def _round(
    request: Request, trained: Trained, trainer: UnigramTrainer, position: int
) -> dict[str, Any]:
    view = RoundView(trainer, trained.timeline.labels(position), position)
    return {
        "losses": [trainer.first_loss, *(made.loss for made in trainer.steps)],
        "corpus": view.corpus(request.get("room", 300)),
        "dropped": view.dropped(request.get("ties", 12)),
        "likeliest": view.likeliest(30),
    }


def _thinned(lengths: Sequence[int]) -> dict[str, list[int]]:
    total = len(lengths) - 1
    changes = sorted({*range(1, total, total // CURVE_POINTS + 1), total} - {0})
    return {"changes": changes, "lengths": [lengths[at] for at in (0, *changes)]}


def _by_the_rule(request: Request) -> Subject | None:
    """The run without the pairs that a user took, if they took any."""
    recipe = dict(request["tokenizer"].get("train", {}))
    return subjects.find({"train": recipe}) if recipe.pop("take", None) else None


def _differing(trained: Trained, ruled: Subject) -> dict[str, Any]:
    """The tokens of the finished vocabulary that the tie rule would not have made."""
    labels = trained.timeline.labels(trained.timeline.total)
    ours, theirs = labels.tokenizer.model.ids, ruled.timeline.tokenizer.model.ids
    ids = [token_id for spelling, token_id in ours.items() if spelling not in theirs]
    return {"count": len(ids), "chips": list(map(labels.chip, ids[:8]))}
