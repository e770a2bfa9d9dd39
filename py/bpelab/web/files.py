"""Requests about a user's files."""

from typing import Any

from bpelab.text import files
from bpelab.web import shelf
from bpelab.web.shelf import Request


def read_text(request: Request) -> dict[str, Any]:
    return files.read_text(shelf.supplied(request["key"]), request["name"])._asdict()
