"""Imports only point down, and the engine needs nothing but the standard library."""

import ast
import sys

import pytest

from references import ROOT

PACKAGE = ROOT / "py/bpelab"
ROWS = [
    {"__main__"},
    {"cli", "web"},
    {"__init__"},
    {"classroom"},
    {"explain", "presets"},
    {"formats", "training"},
    {"tokenizer"},
    {"stages", "models"},
    {"inputs"},
    {"text"},
    {"errors", "work"},
]
# `tok.save(path)` is a method, so it has to reach up. It does so only once it is called.
UPWARD = {("tokenizer", "bpelab.formats.saving.save")}
SOURCES = sorted(PACKAGE.rglob("*.py"))


def imports(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "relative imports would escape this test"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def allowed_rooms(room):
    if room == "textbook":
        return set()
    row = next(index for index, rooms in enumerate(ROWS) if room in rooms)
    return {room}.union(*ROWS[row + 1 :]) | ({"textbook"} if row < 5 else set())


@pytest.mark.parametrize("path", SOURCES, ids=lambda path: str(path.relative_to(PACKAGE)))
def test_imports_point_down(path):
    room = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
    every_room = {"textbook"}.union(*ROWS)
    for name in imports(path):
        top, second, *_ = [*name.split("."), ""]
        if (room, name) in UPWARD:
            continue
        if top == "bpelab":
            assert (second if second in every_room else "__init__") in allowed_rooms(room), name
        else:
            assert top in sys.stdlib_module_names, name
