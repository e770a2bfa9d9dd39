"""What the worker keeps between calls: supplied bytes, results, and work that is under way."""

import json
from collections.abc import Callable
from time import monotonic
from typing import Any, Generic, TypeVar

from bpelab.explain.reading import Work

Result = TypeVar("Result")
Request = dict[str, Any]

SLICE_SECONDS = 0.04  # then other requests get their turn, and the page may cancel
MOST_SUPPLIED_BYTES = 80_000_000

_supplied: dict[str, bytes] = {}
_deadline = 0.0


class NeedsBytes(Exception):  # noqa: N818 - a signal, not an error
    def __init__(self, key: str) -> None:
        self.key = key


class Unfinished(Exception):  # noqa: N818
    def __init__(self, label: str, done: int, total: int) -> None:
        self.progress = {"label": label, "done": done, "total": total}


def start_slice() -> None:
    global _deadline  # noqa: PLW0603
    _deadline = monotonic() + SLICE_SECONDS


def supply(key: str, data: bytes) -> None:
    _supplied[key] = data
    while len(_supplied) > 16 or sum(map(len, _supplied.values())) > MOST_SUPPLIED_BYTES:
        if (oldest := next(iter(_supplied))) == key:
            break
        del _supplied[oldest]


def supplied(key: str) -> bytes:
    if key not in _supplied:
        raise NeedsBytes(key)
    _supplied[key] = data = _supplied.pop(key)
    return data


def text_of(value: str | dict[str, str]) -> str:
    """A short text comes in the request. A long one crosses once, as UTF-8 under a key."""
    return value if isinstance(value, str) else supplied(value["key"]).decode()


class Shelf(Generic[Result]):
    """The last few results of one kind of work. Unfinished work goes on when asked for again."""

    def __init__(self, label: str, room: int) -> None:
        self._label = label
        self._room = room
        self._results: dict[str, Result] = {}
        self._under_way: dict[str, Work[Result]] = {}

    def get(self, description: object, make: Callable[[], Result]) -> Result:
        key = json.dumps(description, sort_keys=True)
        return self._keep(key, self._results.pop(key) if key in self._results else make())

    def work_on(self, description: object, start: Callable[[], Work[Result]]) -> Result:
        key = json.dumps(description, sort_keys=True)
        if key in self._results:
            return self._keep(key, self._results.pop(key))
        work = self._under_way.pop(key, None) or start()
        try:
            progress = next(work)
            while monotonic() < _deadline:
                progress = next(work)
        except StopIteration as stop:
            return self._keep(key, stop.value)
        self._under_way[key] = work
        _trim(self._under_way, self._room)
        raise Unfinished(self._label, *progress)

    def _keep(self, key: str, result: Result) -> Result:
        self._results[key] = result
        _trim(self._results, self._room)
        return result


def _trim(kept: dict[str, Any], room: int) -> None:
    while len(kept) > room:
        del kept[next(iter(kept))]
