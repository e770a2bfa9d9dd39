"""The Train view's requests."""

from dataclasses import asdict
from typing import Any

from bpelab.errors import BpeLabError
from bpelab.explain.step import StepView
from bpelab.web import subjects
from bpelab.web.shelf import Request

CURVE_POINTS = 200


def step(request: Request) -> dict[str, Any]:
    subject, position = subjects.at_position(request)
    if subject.trained is None:
        raise BpeLabError(f"The corpus behind {subject.title} is not known. Choose a corpus.")
    trained, trainer = subject.trained, subject.trained.trainer
    view = StepView(trained.past, subject.timeline.labels(subject.timeline.total), position)
    lengths = [trainer.first_length, *(made.length for made in trainer.steps)]
    total = len(trainer.steps)
    changes = sorted({*range(1, total, total // CURVE_POINTS + 1), total} - {0})
    return {
        "about": subject.about(position),
        "settings": asdict(trainer.settings),
        "limit": trained.limit,
        "ending": trained.ending if position == total else None,
        "words": len(trainer.words),
        "length": lengths[position],
        "curve": {"changes": changes, "lengths": [lengths[at] for at in (0, *changes)]},
        "corpus": view.corpus(request.get("room", 300)),
        "leaders": view.leaders(),
        "ties": view.ties(request.get("ties", 12)),
        "winner": view.arithmetic(),
    }


def merge_table(request: Request) -> dict[str, Any]:
    """The latest `room` merges, newest first."""
    subject, position = subjects.at_position(request)
    oldest = max(position - request.get("room", 30), 0)
    rows = map(subject.merge, range(position, oldest, -1))
    return {"rows": [row for row in rows if row], "more": oldest}
