"""What the page shows before Python has started. The build computes it with this same engine."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from bpelab import presets, web
from bpelab.formats import catalog
from bpelab.presets import samples
from bpelab.training import settings
from bpelab.web.jobs import Request

_STRAWBERRY: Request = {"op": "letters", "word": "strawberry", "letter": "r"}


def answers(vocabularies: Path) -> dict[str, Any]:
    """The catalog, and the replies to the requests that the page makes when it opens."""
    requests = [*_toy_requests(), _STRAWBERRY | {"tokenizer": {"name": "o200k_base"}}]
    return {
        "catalog": _catalog(vocabularies),
        "answers": [[request, result_of(request, vocabularies)] for request in requests],
    }


def warm_up() -> None:
    """Import and train what the first screen needs, for the snapshot that later visits resume."""
    for request in _toy_requests():
        result_of(request, Path())  # the toy needs no vocabulary


def result_of(request: Request, vocabularies: Path) -> Any:
    """Ask as the page does, until there is an answer."""
    while "result" not in (reply := web.answer(request)):
        if "error" in reply:
            raise RuntimeError(reply["error"])
        if key := reply.get("need"):
            data = (vocabularies / key.removeprefix("vocab/")).read_bytes()
            web.answer({"op": "supply", "key": key}, data)
    return reply["result"]


def _toy_requests() -> list[Request]:
    toy: Request = {"tokenizer": {"train": {"corpus": "starter"}}}
    example = toy | {"text": presets.find("starter").text}
    return [*({"op": op, **example} for op in ("tokens", "summary", "inspect")), _STRAWBERRY | toy]


def _catalog(vocabularies: Path) -> dict[str, Any]:
    tokenizers = [
        {"name": entry.name, "title": entry.title, "maker": entry.maker, "models": entry.models}
        for entry in catalog.BUNDLED
        if (vocabularies / entry.download.file).exists()
    ]
    corpora = {
        name: {
            "title": preset.title,
            "text": preset.text,
            "note": preset.note,
            "textbook": name in presets.TEXTBOOK,
            "limit": preset.merges,
            "settings": asdict(settings.choose(**preset.settings)),
        }
        for name, preset in presets.ALL.items()
    }
    return {
        "tokenizers": tokenizers,
        "corpora": corpora,
        "conventions": {name: asdict(bundle) for name, bundle in settings.CONVENTIONS.items()},
        "choices": settings.CHOICES,
        "examples": samples.EXAMPLES,
        "alternatives": samples.ALTERNATIVES,
    }
