"""The requests that set homework and mark it."""

from bpelab import presets
from bpelab.classroom import exercise as exercises
from bpelab.classroom.marking import homework
from bpelab.classroom.marking.report import Report
from bpelab.errors import BpeLabError
from bpelab.training import settings
from bpelab.training.bpe import BpeTrainer
from bpelab.web import jobs, trainings
from bpelab.web.jobs import JobCache
from bpelab.web.protocol import CheckRequest, ExerciseRequest, RecipeDescription, TokenizerRequest
from bpelab.work import Work, finish

_checks: JobCache[Report] = JobCache("Checking", capacity=2)
_exercises: JobCache[exercises.Worksheet] = JobCache("Making an exercise", capacity=2)


class Marking(Report):
    missing: int  # A set exercise asks for this many more merges.


class Exercise(exercises.Worksheet):
    recipe: RecipeDescription


def check(request: CheckRequest) -> Marking:
    recipe, answer = bpe_recipe(request), request["answer"]
    report = _checks.work_on([recipe, answer], lambda: _start(recipe, jobs.text_of(answer)))
    is_set = "limit" in recipe or recipe["corpus"] in presets.TEXTBOOK
    asked = trainings.train(recipe).timeline.total if is_set and report["right"] else 0
    return {**report, "missing": max(asked - report["legal"], 0)}


def exercise(request: ExerciseRequest) -> Exercise:
    seed, merges = request.get("seed", 1), request.get("merges", 5)
    convention = request.get("convention", "gpt2")
    chosen = settings.choose(convention)
    made = _exercises.work_on(
        [seed, merges, convention], lambda: exercises.make(seed, merges, chosen)
    )
    recipe = RecipeDescription(
        corpus="own", counts=True, text=made["table"], convention=convention, limit=merges
    )
    return {**made, "recipe": recipe}


def bpe_recipe(request: TokenizerRequest) -> RecipeDescription:
    """The request's recipe, without any pairs that a user chose in place of the engine's."""
    description = request["tokenizer"]
    if "train" not in description or description["train"].get("algorithm", "bpe") != "bpe":
        raise BpeLabError("This works on a BPE that is trained here. Choose a corpus, and BPE.")
    return trainings.without_chosen_pairs(description["train"])


def _chosen_settings(recipe: RecipeDescription) -> list[str]:
    """Whoever pastes a corpus and sets nothing has asked for no convention."""
    is_open = recipe["corpus"] == "own" and "convention" not in recipe
    return [name for name in settings.CHOICES if name in recipe or not is_open]


def _start(recipe: RecipeDescription, answer: str) -> Work[Report]:
    # A run of no merges says which settings the recipe comes to.
    unmerged = recipe | {"limit": 0}
    unmerged.pop("vocab_size", None)
    trainer = finish(trainings.learn(unmerged, "")).trainer
    assert isinstance(trainer, BpeTrainer)
    pipeline = trainer.tokenizer()
    return homework.check(
        trainings.corpus_of(recipe),
        trainer.settings,
        answer,
        fixed=_chosen_settings(recipe),
        normalizer=pipeline.normalizer,
        special_tokens=tuple(token.content for token in pipeline.added),
    )
