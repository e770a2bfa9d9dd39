"""What the page shows before Python has started. The build computes it with this same engine."""

from collections.abc import Mapping
from pathlib import Path
from typing import TypeAlias

from bpelab import presets, web
from bpelab.web.protocol import LettersRequest, TextRequest, TokenizerDescription

MOST_CALLS = 100_000  # Slices are short, but no request needs nearly this many.

# A request with its `op`, and the result.
Precomputed: TypeAlias = tuple[Mapping[str, object], object]


def answers(vocabularies: Path) -> list[Precomputed]:
    """Answer the requests that the page makes when it opens."""
    requests = [*_toy_requests(), _strawberry({"name": "o200k_base"})]
    return [(request, result_of(request, vocabularies)) for request in requests]


def warm_up() -> None:
    """Import and train what the first screen needs, for the snapshot that later visits resume."""
    for request in _toy_requests():
        result_of(request, Path())  # The toy needs no vocabulary.


def result_of(request: Mapping[str, object], vocabularies: Path) -> object:
    """Ask as the page does, until there is an answer."""
    for _ in range(MOST_CALLS):
        reply = web.answer(request)
        if "result" in reply:
            return reply["result"]
        if "error" in reply:
            raise RuntimeError(reply["error"])
        if "need" in reply:
            data = (vocabularies / reply["need"].removeprefix("vocab/")).read_bytes()
            web.answer({"op": "supply", "key": reply["need"]}, data)
    raise TimeoutError(f"The request for {request['op']} never ends.")


def _toy_requests() -> list[Mapping[str, object]]:
    toy: TokenizerDescription = {"train": {"corpus": "starter"}}
    example = TextRequest(tokenizer=toy, text=presets.find("starter").text)
    return [*({"op": op, **example} for op in ("tokens", "summary", "inspect")), _strawberry(toy)]


def _strawberry(tokenizer: TokenizerDescription) -> Mapping[str, object]:
    return {"op": "letters", **LettersRequest(tokenizer=tokenizer, word="strawberry", letter="r")}
