"""The entry point of the second worker, which runs a student's code and nothing else.

Requests and replies have the shapes that web/__init__.py describes.
"""

import json
from typing import Any

from bpelab import web
from bpelab.errors import BpeLabError
from bpelab.explain import student
from bpelab.web import shelf, trainings
from bpelab.web.homework import bpe_recipe
from bpelab.web.shelf import Request


def handle(request: str, data: bytes | None = None) -> str:
    return json.dumps(_answer(json.loads(request), data), separators=(",", ":"))


def source(_: Request) -> dict[str, Any]:
    return {"code": student.source()}


def run(request: Request) -> dict[str, Any]:
    recipe = bpe_recipe(request)
    trained = trainings.train(recipe)
    # The textbook version has no lowest count, so it is told where that ended the run.
    merges = len(trained.trainer.steps) if recipe.get("min_count", 1) > 1 else trained.limit
    return student.compare(request["code"], trained.past, merges)


def _answer(request: Request, data: bytes | None) -> dict[str, Any]:
    if request["op"] == "supply":
        return web.answer(request, data)
    shelf.start_slice()
    try:
        return {"result": {"source": source, "run": run}[request["op"]](request)}
    except shelf.NeedsBytes as need:
        return {"need": need.key}
    except shelf.Unfinished as unfinished:
        return {"progress": unfinished.progress}
    except BpeLabError as error:
        return {"error": str(error)}
