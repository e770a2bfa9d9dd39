"""The entry point of the second worker, which runs a student's code and nothing else.

Requests and replies have the shapes that web/__init__.py describes.
"""

from typing import Any

from bpelab import web
from bpelab.classroom.programs import comparison
from bpelab.web import trainings
from bpelab.web.homework import bpe_recipe
from bpelab.web.jobs import Request


def handle(request: str, data: bytes | None = None) -> str:
    return web.handle(request, data, run)


def run(request: Request) -> dict[str, Any]:
    recipe = bpe_recipe(request)
    trained = trainings.train(recipe)
    # The textbook version has no lowest count, so it is told where that ended the run.
    merges = len(trained.trainer.steps) if recipe.get("min_count", 1) > 1 else trained.limit
    return comparison.compare(request["code"], trained.past, merges)
