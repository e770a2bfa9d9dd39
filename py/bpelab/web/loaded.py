"""Gets the tokenizer that a request describes."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypedDict

from bpelab.errors import BpeLabError
from bpelab.explain.display.chips import Merge
from bpelab.explain.encoding import timeline
from bpelab.explain.encoding.timeline import BpeTimeline, Timeline
from bpelab.explain.encoding.trees import MergeTable
from bpelab.formats import catalog, prepared
from bpelab.models.model import Algorithm
from bpelab.web import jobs, trainings
from bpelab.web.jobs import JobCache
from bpelab.web.protocol import FileTokenizer, TokenizerChoice, TokenizerDescription
from bpelab.web.trainings import Trained

_loaded: JobCache["LoadedTokenizer"] = JobCache("Reading the vocabulary", capacity=7)


class About(TypedDict):
    """A tokenizer at one position of its slider."""

    name: str
    title: str
    trained: bool
    algorithm: Algorithm
    position: int
    total: int
    stops: list[int] | None
    # The next five add up to the size.
    alphabet: int
    made: int
    unknown: int
    special: int
    added: int
    size: int
    id_range: int | None  # It is the highest id plus one, where a finished vocabulary has gaps.
    markers: bool
    notices: tuple[str, ...]
    merge: Merge | None


@dataclass
class LoadedTokenizer:
    name: str
    title: str
    timeline: Timeline
    trained: Trained | None = None

    @cached_property
    def merge_table(self) -> MergeTable | None:
        return MergeTable(self.timeline) if isinstance(self.timeline, BpeTimeline) else None

    def merge(self, number: int) -> Merge | None:
        """A row of the merge table, with its count where the corpus is known."""
        if self.trained:
            return self.trained.merge(number)
        return self.merge_table.row(number) if self.merge_table else None

    def about(self, position: int) -> About:
        tokenizer = self.timeline.tokenizer
        alphabet, made = self.timeline.sizes(position)
        size, reserved = self.timeline.size(position), self.timeline.reserved
        id_range = self.timeline.highest_id + 1
        has_gaps = position == self.timeline.total and id_range > size
        return {
            "name": self.name,
            "title": self.title,
            "trained": self.trained is not None,
            "algorithm": tokenizer.model.algorithm,
            "position": position,
            "total": self.timeline.total,
            "stops": self.timeline.stops,
            "alphabet": alphabet,
            "made": made,
            "unknown": reserved.unknown,
            "special": reserved.special,
            "added": reserved.added,
            "size": size,
            "id_range": id_range if has_gaps else None,
            "markers": any(tokenizer.markers),
            "notices": tokenizer.notices,
            "merge": self.merge(position),
        }


def find(description: TokenizerDescription) -> LoadedTokenizer:
    if "train" in description:
        trained = trainings.train(description["train"])
        return LoadedTokenizer("trained", trained.title, trained.timeline, trained)
    if "files" in description:
        return _loaded.get(description, lambda: _open_files(description))
    name = description["name"]
    if name.startswith("file:"):
        raise BpeLabError(
            f"This needs a tokenizer file that is not in this browser (fingerprint {name[5:]}). "
            "Ask for the file and add it under Tokenizer, or choose another."
        )
    if (entry := catalog.find(name)) is None:
        raise BpeLabError(f"There is no tokenizer called {name!r}. Choose another.")
    return _loaded.get(entry.name, lambda: _open_bundled(entry))


def at_position(request: TokenizerChoice) -> tuple[LoadedTokenizer, int]:
    chosen = find(request["tokenizer"])
    return chosen, chosen.timeline.clamp(request.get("merges"))


def _open_bundled(entry: catalog.Bundled) -> LoadedTokenizer:
    data = jobs.supplied(f"vocab/{entry.file}")
    config = jobs.supplied(f"vocab/{entry.config.file}") if entry.config else None
    return LoadedTokenizer(entry.name, entry.title, timeline.of(prepared.read(entry, data, config)))


def _open_files(description: FileTokenizer) -> LoadedTokenizer:
    from bpelab.formats import loading  # GPT-4o should not wait for the readers of every format.

    title = description["title"]
    files = {name: jobs.supplied(key) for name, key in description["files"].items()}
    # A stored tokenizer must open, even with an answer that is no longer offered for its files.
    tokenizer = loading.read(files, title, lenient=True, **description.get("answers", {}))
    return LoadedTokenizer(title, title, timeline.of(tokenizer))
