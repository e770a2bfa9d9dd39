"""One progress bar for work that has several parts."""

from collections.abc import Iterable

from bpelab.work import Result, Work, reported


def stage(work: Work[Result], number: int, stages: int) -> Work[Result]:
    """Reports the progress of `work` as that of one among several stages."""
    furthest = 0

    def overall(progress: tuple[int, int]) -> tuple[int, int]:
        nonlocal furthest
        done, total = progress
        furthest = max(furthest, done * 100 // max(total, 1))
        return number * 100 + furthest, stages * 100

    result = yield from reported(work, overall)
    yield (number + 1) * 100, stages * 100
    return result


def in_turn(works: Iterable[Work[Result]]) -> Work[list[Result]]:
    waiting, results = list(works), []
    for number, work in enumerate(waiting):
        results.append((yield from stage(work, number, len(waiting))))
    return results
