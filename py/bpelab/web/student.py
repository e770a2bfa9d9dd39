"""The entry point of the second worker, which runs a student's code and nothing else.

Requests and replies have the shapes that web/__init__.py describes.
"""

from bpelab import web
from bpelab.classroom.programs import comparison
from bpelab.web import protocol, trainings
from bpelab.web.homework import bpe_recipe


def handle(request: str, data: bytes | None = None) -> str:
    return web.handle(request, data, protocol.function_of("run"))


def run(request: protocol.RunRequest) -> comparison.ProgramRun:
    recipe = bpe_recipe(request)
    trained = trainings.train(recipe)
    # The textbook version has no lowest count, so it is told where that ended the run.
    merges = len(trained.trainer.steps) if recipe.get("min_count", 1) > 1 else trained.limit
    return comparison.compare(request["code"], trained.history, merges)
