"""The entry point of the second worker, which runs a student's code and nothing else.

Requests and replies have the shapes that web/__init__.py describes. What the code prints also goes
to standard output at once, which the worker passes on, so that the page still has it after Stop.
"""

import sys
from collections.abc import Mapping

from bpelab import web
from bpelab.classroom.programs import comparison
from bpelab.classroom.programs.assignments import grading
from bpelab.web import libraries, protocol, trainings
from bpelab.web.homework import bpe_recipe


def handle(request: str, data: bytes | None = None) -> str:
    return web.handle(request, data, _perform)


def _perform(request: Mapping[str, object]) -> object:
    libraries.require_standard_library()
    return protocol.function_of(str(request["op"]))(request)


def run(request: protocol.RunRequest) -> comparison.ProgramRun:
    recipe = bpe_recipe(request)
    trained = trainings.train(recipe)
    # The textbook version has no lowest count, so it is told where that ended the run.
    merges = len(trained.trainer.steps) if recipe.get("min_count", 1) > 1 else trained.limit
    return comparison.compare(request["code"], trained.history, merges, sys.stdout)


def grade(request: protocol.GradeRequest) -> grading.Grade:
    return grading.grade(request["assignment"], request["code"], echo=sys.stdout)
