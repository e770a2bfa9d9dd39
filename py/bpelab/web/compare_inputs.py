"""What the Compare view's requests name. All of it is got before any work is cached."""

from bpelab.errors import BpeLabError
from bpelab.explain.compare import holdout
from bpelab.explain.compare.holdout import Parts
from bpelab.explain.compare.progress import stage
from bpelab.explain.compare.side import Side
from bpelab.explain.encoding.timeline import Timeline
from bpelab.training.corpus import Corpus
from bpelab.web import jobs, loaded, trainings
from bpelab.web.jobs import JobCache
from bpelab.web.protocol import NamedText, RecipeDescription, TokenizerChoice, TokenizersRequest
from bpelab.work import Work

_gathered: JobCache[list[tuple[str, str]]] = JobCache("Reading", capacity=1)
_retrained: JobCache[tuple[Timeline, Parts] | str] = JobCache(
    "Training without the held-out text", capacity=2
)


def side(choice: TokenizerChoice) -> Side:
    chosen, position = loaded.at_position(choice)
    name = chosen.title
    if "train" in choice["tokenizer"]:
        name += f" ({_how_trained(choice['tokenizer']['train'], chosen.timeline)})"
    if position < chosen.timeline.total:
        name += f" at {'round' if chosen.timeline.stops else 'merge'} {position:,}"
    return Side(name, chosen.timeline, position)


def _how_trained(recipe: RecipeDescription, timeline: Timeline) -> str:
    """One corpus gives many tokenizers, so the label says which this is."""
    words = [f"{timeline.tokenizer.model.algorithm} trained here"]
    if "convention" in recipe and recipe.get("algorithm", "bpe") == "bpe":
        words.append(recipe["convention"])
    if recipe.keys() - {"corpus", "text", "counts", "algorithm", "convention"}:
        words.append("your settings")
    return ", ".join(words)


def sides(request: TokenizersRequest, least: int, most: int) -> list[Side]:
    if not least <= len(request["tokenizers"]) <= most:
        wanted = least if least == most else f"{least} to {most}"
        raise BpeLabError(f"Choose {wanted} tokenizers.")
    return list(map(side, request["tokenizers"]))


def files(given: list[NamedText]) -> list[tuple[str, str]]:
    """They are kept as they arrive, since there can be more than the worker holds bytes for."""
    got = _gathered.get(given, list)
    for file in given[len(got) :]:
        got.append((file["name"], jobs.text_of(file["text"])))
    return got


def held_out(choice: TokenizerChoice) -> tuple[Side, Parts] | str | None:
    """Train a tokenizer's recipe again on part of its corpus, or say why that cannot be done."""
    if "train" not in choice["tokenizer"]:
        return None
    # Pairs that a user picked belong to the whole corpus, and may not be in a part of it.
    recipe = trainings.without_chosen_pairs(choice["tokenizer"]["train"])
    found = _retrained.work_on(recipe, lambda: _train_on_part(recipe, trainings.corpus_of(recipe)))
    if isinstance(found, str):
        return found
    timeline, parts = found
    chosen, position = loaded.at_position(choice)
    position = timeline.clamp(position if position < chosen.timeline.total else None)
    return Side("Trained without the held-out text", timeline, position), parts


def _train_on_part(recipe: RecipeDescription, corpus: Corpus) -> Work[tuple[Timeline, Parts] | str]:
    if not isinstance(corpus, str):
        return holdout.WORD_COUNTS
    parts = yield from stage(holdout.divide(corpus), 0, 2)
    if parts is None:
        return holdout.TOO_SMALL
    trained = yield from stage(trainings.learn(recipe, parts.training), 1, 2)
    return trained.timeline, parts
