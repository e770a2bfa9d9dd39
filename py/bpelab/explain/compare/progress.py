"""One progress bar for work that has several parts."""

from collections.abc import Iterable

from bpelab.explain.reading import Result, Work


def stage(work: Work[Result], number: int, stages: int) -> Work[Result]:
    """Reports the progress of `work` as that of one among several stages."""
    furthest = 0
    try:
        while True:
            done, total = next(work)
            furthest = max(furthest, done * 100 // max(total, 1))
            yield number * 100 + furthest, stages * 100
    except StopIteration as stop:
        result: Result = stop.value
    yield (number + 1) * 100, stages * 100
    return result


def in_turn(works: Iterable[Work[Result]]) -> Work[list[Result]]:
    waiting, results = list(works), []
    for number, work in enumerate(waiting):
        results.append((yield from stage(work, number, len(waiting))))
    return results
