"""A run's settings, as replies give them."""

from typing import TypedDict

from bpelab.training.settings import Settings


class TrainingSettings(TypedDict):
    alphabet: str
    split: str
    word_end: str
    ties: str


def describe_settings(settings: Settings) -> TrainingSettings:
    return {
        "alphabet": settings.alphabet,
        "split": settings.split,
        "word_end": settings.word_end,
        "ties": settings.ties,
    }
