"""The code that "Edit and run" opens with."""

from typing import TypedDict

from bpelab.classroom.programs import comparison
from bpelab.classroom.programs.assignments import grading
from bpelab.web.protocol import EmptyRequest


class Starters(TypedDict):
    textbook: str
    minbpe: str
    cs336: str


def starters(_: EmptyRequest) -> Starters:
    return {
        "textbook": comparison.source(),
        "minbpe": grading.starter("minbpe"),
        "cs336": grading.starter("cs336"),
    }
