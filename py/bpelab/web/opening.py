"""What the page shows before Python has started. The build computes it with this same engine."""

from collections.abc import Callable, Mapping
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TypeAlias

from bpelab import presets, web
from bpelab.stages import cuts
from bpelab.web import opening_slider
from bpelab.web.protocol import LettersRequest, TextRequest, TokenizerDescription

MOST_CALLS = 100_000  # Slices are short, but no request needs nearly this many.
GPT_4O: TokenizerDescription = {"name": "o200k_base"}
TOY: TokenizerDescription = {"train": {"corpus": "starter"}}

# A request with its `op`, and the result.
Precomputed: TypeAlias = tuple[Mapping[str, object], object]


def answers(vocabularies: Path) -> list[Precomputed]:
    """Answer the requests that the page makes when it opens."""
    requests = [
        *_first_screen(GPT_4O),
        *_first_screen(TOY),
        _strawberry(),
    ]
    return [(request, result_of(request, vocabularies)) for request in requests]


def warm_up() -> None:
    """Import and train what the first screen needs, for the snapshot that later visits resume."""
    import_module("bpelab.formats.loading")
    cuts.named("o200k")  # GPT-4o's pattern is compiled once and kept.
    for request in _first_screen(TOY):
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


def _sentence(tokenizer: TokenizerDescription) -> TextRequest:
    return {"tokenizer": tokenizer, "text": presets.find("starter").text}


def _first_screen(tokenizer: TokenizerDescription) -> list[Mapping[str, object]]:
    return [{"op": op, **_sentence(tokenizer)} for op in ("tokens", "summary", "inspect")]


def _slider_recordings(vocabularies: Path) -> list[opening_slider.SliderRecording]:
    ask = partial(result_of, vocabularies=vocabularies)
    return [opening_slider.record(_sentence(tokenizer), ask) for tokenizer in (GPT_4O, TOY)]


def _first_training(vocabularies: Path) -> list[Precomputed]:
    """Every step of the corpus that Train opens on. The page asks for the last without `merges`."""
    preset = presets.find("berries")
    requests: list[Mapping[str, object]] = []
    for slider in [*({"merges": merges} for merges in range(preset.merges)), {}]:
        run = {"tokenizer": {"train": {"corpus": "berries"}}, **slider}
        requests += [
            {"op": "step", **run, "room": 160, "ties": 8},
            {"op": "merge_table", **run, "room": 30},
            {"op": "tokens", **run, "text": preset.text},
        ]
    return [(request, result_of(request, vocabularies)) for request in requests]


def _strawberry() -> Mapping[str, object]:
    return {"op": "letters", **LettersRequest(tokenizer=GPT_4O, word="strawberry", letter="r")}


# The build writes each as static/generated/NAME.js, which the page loads on first use. A view
# passes a list of answers to `addAnswers`.
LAZY_FILES: dict[str, Callable[[Path], object]] = {
    "opening-slider": _slider_recordings,
    "first-training": _first_training,
}
