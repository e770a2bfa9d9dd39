"""The Train view's requests."""

from collections.abc import Sequence
from typing import Literal, TypeAlias, TypedDict

from bpelab.errors import BpeLabError
from bpelab.explain.display.chips import Chip, Merge
from bpelab.explain.encoding.curve import Curve
from bpelab.explain.training.rounds import Dropped, LikelyPiece, RoundView
from bpelab.explain.training.settings import TrainingSettings, describe_settings
from bpelab.explain.training.standings import Standing, Ties, Winner
from bpelab.explain.training.step import CorpusExcerpt, ScoredStepView, view_of_step
from bpelab.training.merging import MergeTrainer, Step
from bpelab.training.unigram import UnigramTrainer
from bpelab.web import loaded, trainings
from bpelab.web.loaded import LoadedTokenizer
from bpelab.web.protocol import (
    MergeTableRequest,
    RecipeDescription,
    SideBySideRequest,
    StepRequest,
    TokenizerRequest,
    TrainedTokenizer,
)
from bpelab.web.trainings import Trained

CURVE_POINTS = 200


Ending: TypeAlias = Literal["no pair", "limit", "too rare"]


class TrainingState(TypedDict):
    about: loaded.About
    limit: int
    next_limit: int
    words: int
    length: int
    curve: Curve
    notices: tuple[str, ...]


class DifferingTokens(TypedDict):
    count: int
    chips: list[Chip]


class MergeStep(TrainingState):
    kind: Literal["merge"]
    settings: TrainingSettings
    ending: Ending | None
    corpus: CorpusExcerpt
    leaders: list[Standing]
    ties: Ties
    winner: Winner | None
    commonest: Standing | None
    differing: DifferingTokens | None


class Round(TrainingState):
    kind: Literal["round"]
    losses: list[float]
    corpus: CorpusExcerpt
    dropped: Dropped
    likeliest: list[LikelyPiece]


class MergeRows(TypedDict):
    about: loaded.About
    rows: list[Merge]
    more: int


class SideBySide(TypedDict):
    tokenizers: list[TrainedTokenizer]
    size: int
    least: int
    sizes: list[int]
    settings: list[TrainingSettings]  # These are BPE's and WordPiece's, since Unigram has none.


def step(request: StepRequest) -> MergeStep | Round:
    chosen, position = loaded.at_position(request)
    if (trained := chosen.trained) is None:
        raise BpeLabError(f"The corpus behind {chosen.title} is not known. Choose a corpus.")
    trainer = trained.trainer
    lengths = [trainer.first_length, *(made.length for made in trainer.steps)]
    state: TrainingState = {
        "about": chosen.about(position),
        "limit": trained.limit,
        "next_limit": min(max(trained.limit * 2, 10), trainings.MOST_MERGES),
        "words": len(trainer.words),
        "length": lengths[position],
        "curve": _thinned(lengths),
        "notices": trained.notices,
    }
    if isinstance(trainer, UnigramTrainer):
        return _round(request, trained, trainer, state)
    return _merge(request, trained, trainer, state)


def merge_table(request: MergeTableRequest) -> MergeRows:
    """The latest merges, newest first."""
    chosen, position = loaded.at_position(request)
    oldest = max(position - request.get("room", 30), 0)
    rows = [row for row in map(chosen.merge, range(position, oldest, -1)) if row]
    if by_rule := _by_the_rule(request):
        for row in rows:
            other = by_rule.merge(row["merge"]) if row["merge"] <= by_rule.timeline.total else None
            if other and other["token"]["parts"] != row["token"]["parts"]:
                row["instead"] = other["token"]
    return {"about": chosen.about(position), "rows": rows, "more": oldest}


def side_by_side(request: SideBySideRequest) -> SideBySide:
    """Recipes for the three algorithms on one corpus, at one vocabulary size."""
    if "train" not in request["tokenizer"]:
        raise BpeLabError("This compares tokenizers that are trained here. Choose a corpus.")
    base = _corpus_only(request["tokenizer"]["train"])
    bpe: RecipeDescription = {**base, "convention": "gpt2", "alphabet": "characters"}
    if " " not in trainings.train(bpe | {"limit": 0}).timeline.tokenizer.model.ids:
        # Every space would be unknown. So BPE marks words instead, as the other two do.
        bpe = {**base, "convention": "sennrich"}
    recipes: list[RecipeDescription] = [
        bpe,
        {**base, "algorithm": "wordpiece"},
        {**base, "algorithm": "unigram"},
    ]
    # Two more than the alphabets leave room for Unigram's space mark and unknown token.
    alphabets = (trainings.train(each | {"limit": 0}).timeline.sizes(0)[0] for each in recipes[:2])
    least = max(alphabets) + 2
    usual = least + trainings.preset_of(base).merges // 2 + 1
    size = max(request.get("size", usual), least)
    tokenizers = [TrainedTokenizer(train=recipe | {"vocab_size": size}) for recipe in recipes]
    runs = [trainings.train(each["train"]) for each in tokenizers]
    merging = [run.trainer for run in runs if isinstance(run.trainer, MergeTrainer)]
    return {
        "tokenizers": tokenizers,
        "size": size,
        "least": least,
        "sizes": [run.timeline.tokenizer.id_count for run in runs],
        "settings": [describe_settings(trainer.settings) for trainer in merging],
    }


def _corpus_only(recipe: RecipeDescription) -> RecipeDescription:
    """The corpus and how it is normalized, without the settings of any algorithm."""
    # WordPiece never sees a space in a text, so it could not use an entry such as " new".
    base: RecipeDescription = {"corpus": recipe["corpus"], "single_words": True}
    if "text" in recipe:
        base["text"] = recipe["text"]
    if "counts" in recipe:
        base["counts"] = recipe["counts"]
    if "lowercase" in recipe:
        base["lowercase"] = recipe["lowercase"]
    if "normalize" in recipe:
        base["normalize"] = recipe["normalize"]
    return base


def _merge(
    request: StepRequest, trained: Trained, trainer: MergeTrainer[Step], state: TrainingState
) -> MergeStep:
    position = state["about"]["position"]
    labels = trained.timeline.labels(trained.timeline.total)
    view = view_of_step(trained.history, labels, position, trained.min_count)
    ending: Ending | None
    if position < len(trainer.steps):
        ending = None
    elif view.winner is None:
        ending = "no pair"
    else:
        ending = "limit" if position == trained.limit else "too rare"
    by_rule = _by_the_rule(request)
    return {
        **state,
        "kind": "merge",
        "settings": describe_settings(trainer.settings),
        "ending": ending,
        "corpus": view.corpus(request.get("room", 300)),
        "leaders": view.leaders(),
        "ties": view.ties(request.get("ties", 12)),
        "winner": view.arithmetic(),
        "commonest": view.commonest() if isinstance(view, ScoredStepView) else None,
        "differing": _differing(trained, by_rule) if by_rule else None,
    }


def _round(
    request: StepRequest, trained: Trained, trainer: UnigramTrainer, state: TrainingState
) -> Round:
    position = state["about"]["position"]
    view = RoundView(trainer, trained.timeline.labels(position), position)
    return {
        **state,
        "kind": "round",
        "losses": [trainer.first_loss, *(made.loss for made in trainer.steps)],
        "corpus": view.corpus(request.get("room", 300)),
        "dropped": view.dropped(request.get("ties", 12)),
        "likeliest": view.likeliest(30),
    }


def _thinned(lengths: Sequence[int]) -> Curve:
    total = len(lengths) - 1
    changes = sorted({*range(1, total, total // CURVE_POINTS + 1), total} - {0})
    return {"changes": changes, "lengths": [lengths[at] for at in (0, *changes)]}


def _by_the_rule(request: TokenizerRequest) -> LoadedTokenizer | None:
    """The run without the pairs that a user chose, if they chose any."""
    description = request["tokenizer"]
    if "train" not in description or not description["train"].get("take"):
        return None
    return loaded.find({"train": trainings.without_chosen_pairs(description["train"])})


def _differing(trained: Trained, by_rule: LoadedTokenizer) -> DifferingTokens:
    """The tokens of the finished vocabulary that the tie rule would not have made."""
    labels = trained.timeline.labels(trained.timeline.total)
    ours, theirs = labels.tokenizer.model.ids, by_rule.timeline.tokenizer.model.ids
    ids = [token_id for spelling, token_id in ours.items() if spelling not in theirs]
    return {"count": len(ids), "chips": list(map(labels.chip, ids[:8]))}
