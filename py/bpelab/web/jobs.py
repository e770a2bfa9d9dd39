"""What the worker keeps between calls: supplied bytes, results, and work that is under way."""

import gc
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from time import monotonic
from typing import Generic, TypedDict

from bpelab.web.protocol import CarriedText
from bpelab.work import Result, Work

SLICE_SECONDS = 0.1  # Then other requests get their turn, and the page may cancel.
MOST_SUPPLIED_BYTES = 80_000_000
# A result weighs as much as the supplied bytes behind it.
MOST_WEIGHT = 4_000_000
FILE_DISCOUNT = 8  # A tokenizer file weighs less than a text of its size.
# Every view that waits asks again within this many requests. What it needs must stay until then.
IN_USE = 16

_supplied: dict[str, bytes] = {}
_tidy_each_cache: list[Callable[[], bool]] = []
_deadline = 0.0
_requests = 0


class Progress(TypedDict):
    label: str
    done: int
    total: int


class NeedsBytes(BaseException):
    """Not an Exception, since an import may raise it inside code that catches those."""

    def __init__(self, key: str) -> None:
        self.key = key


class Unfinished(Exception):  # noqa: N818
    def __init__(self, label: str, done: int, total: int) -> None:
        self.progress: Progress = {"label": label, "done": done, "total": total}


def start_slice() -> None:
    global _deadline, _requests  # noqa: PLW0603
    _requests += 1
    dropped_large = [tidy() for tidy in _tidy_each_cache]
    if any(dropped_large):
        gc.collect()  # Tokenizers refer to themselves, and Python would free them much too late.
    _deadline = monotonic() + SLICE_SECONDS


def supply(key: str, data: bytes) -> None:
    _supplied[key] = data
    while len(_supplied) > 16 or sum(map(len, _supplied.values())) > MOST_SUPPLIED_BYTES:
        oldest = next(iter(_supplied))
        if oldest == key:
            break
        del _supplied[oldest]


def supplied(key: str) -> bytes:
    if key not in _supplied:
        raise NeedsBytes(key)
    _supplied[key] = data = _supplied.pop(key)
    return data


def text_of(value: CarriedText) -> str:
    return value if isinstance(value, str) else supplied(value["key"]).decode()


def fields(request: Mapping[str, object], *names: str) -> list[object]:
    """The fields that a piece of work depends on, to find it by in a cache."""
    return [request.get(name) for name in names]


@dataclass
class _Entry(Generic[Result]):
    weight: int = 0
    asked: int = 0  # This is the number of the last request that wanted it.
    work: Work[Result] | None = None
    is_done: bool = False
    was_slow: bool = False  # It took longer than a slice to make, so it is probably large.
    result: Result = field(init=False)


class JobCache(Generic[Result]):
    """The last few results of one kind of work. Unfinished work goes on when asked for again."""

    def __init__(self, label: str, capacity: int) -> None:
        self._label = label
        self._capacity = capacity
        self._entries: dict[str, _Entry[Result]] = {}  # The most recently used comes last.
        _tidy_each_cache.append(self.tidy)

    def get(self, description: object, make: Callable[[], Result]) -> Result:
        entry = self._entry(description)
        if not entry.is_done:
            start = monotonic()
            entry.result, entry.is_done = make(), True
            entry.was_slow = monotonic() - start > SLICE_SECONDS
        return entry.result

    def work_on(self, description: object, start: Callable[[], Work[Result]]) -> Result:
        entry = self._entry(description)
        if not entry.is_done:
            work, entry.work = entry.work or start(), None  # Work that fails is not kept.
            try:
                progress = next(work)
                while monotonic() < _deadline:
                    progress = next(work)
            except StopIteration as stop:
                entry.result, entry.is_done = stop.value, True
            else:
                entry.work = work
                raise Unfinished(self._label, *progress)
        return entry.result

    def latest(self) -> Result | None:
        """The finished result that was asked for last."""
        done = (entry.result for entry in reversed(self._entries.values()) if entry.is_done)
        return next(done, None)

    def tidy(self) -> bool:
        """Keep the latest, those in use and what else fits. Say if anything large has gone."""
        count, weight, dropped_large = 0, 0, False
        for key, entry in reversed(list(self._entries.items())):
            fits = count < self._capacity and (
                not entry.weight or weight + entry.weight <= MOST_WEIGHT
            )
            if fits or not count or _requests - entry.asked <= IN_USE:
                count, weight = count + 1, weight + entry.weight
            else:
                del self._entries[key]
                dropped_large |= entry.was_slow or entry.weight > MOST_WEIGHT // 4
        return dropped_large

    def _entry(self, description: object) -> _Entry[Result]:
        key = json.dumps(description, sort_keys=True)
        self._entries[key] = entry = self._entries.pop(key, None) or _Entry()
        entry.asked = _requests
        if not entry.is_done:
            entry.weight = max(entry.weight, _weight(key))
        return entry


def _weight(description: str) -> int:
    """The size of the supplied bytes that it names."""
    return sum(
        len(data) // (1 if f'"key": "{key}"' in description else FILE_DISCOUNT)
        for key, data in _supplied.items()
        if f'"{key}"' in description
    )
