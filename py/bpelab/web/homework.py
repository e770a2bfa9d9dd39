"""The requests that set homework and mark it."""

from typing import Any

from bpelab import presets
from bpelab.classroom import exercise as exercises
from bpelab.classroom.marking import homework
from bpelab.errors import BpeLabError
from bpelab.training import settings
from bpelab.training.bpe import BpeTrainer
from bpelab.web import jobs, trainings
from bpelab.web.jobs import JobCache, Request
from bpelab.work import Work, finish

_checks: JobCache[dict[str, Any]] = JobCache("Checking", capacity=2)
_exercises: JobCache[dict[str, Any]] = JobCache("Making an exercise", capacity=2)


def check(request: Request) -> dict[str, Any]:
    recipe, answer = bpe_recipe(request), request["answer"]
    report = _checks.work_on([recipe, answer], lambda: _start(recipe, jobs.text_of(answer)))
    is_set = "limit" in recipe or recipe["corpus"] in presets.TEXTBOOK
    asked = trainings.train(recipe).timeline.total if is_set and report["right"] else 0
    return report | {"missing": max(asked - report["legal"], 0)}


def exercise(request: Request) -> dict[str, Any]:
    seed, merges = request.get("seed", 1), request.get("merges", 5)
    convention = request.get("convention", "gpt2")
    chosen = settings.choose(convention)
    made = _exercises.work_on(
        [seed, merges, convention], lambda: exercises.make(seed, merges, chosen)
    )
    own = {"corpus": "own", "counts": True, "text": made["table"]}
    return made | {"recipe": own | {"convention": convention, "limit": merges}}


def bpe_recipe(request: Request) -> Request:
    """The request's recipe, without any pairs that a user took in place of the engine's."""
    recipe = request["tokenizer"].get("train")
    if recipe is None or recipe.get("algorithm", "bpe") != "bpe":
        raise BpeLabError("This works on a BPE that is trained here. Choose a corpus, and BPE.")
    return {name: value for name, value in recipe.items() if name != "take"}


def _chosen_settings(recipe: Request) -> list[str]:
    """Whoever pastes a corpus and sets nothing has asked for no convention."""
    is_open = recipe["corpus"] == "own" and "convention" not in recipe
    return [name for name in settings.CHOICES if name in recipe or not is_open]


def _start(recipe: Request, answer: str) -> Work[dict[str, Any]]:
    # A run of no merges says which settings the recipe comes to.
    unmerged = {name: value for name, value in recipe.items() if name != "vocab_size"}
    trainer = finish(trainings.learn(unmerged | {"limit": 0}, "")).trainer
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
