"""The choices that make one BPE differ from another, and the named bundles of them."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from bpelab.errors import BpeLabError
from bpelab.stages.cuts import SPLITS


@dataclass(frozen=True)
class Settings:
    alphabet: str
    split: str
    word_end: str
    ties: str


CHOICES = {
    "alphabet": ("bytes", "characters"),
    "split": SPLITS,
    "word_end": ("none", "separate", "fused"),
    "ties": ("first", "greatest", "smallest", "lowest-id"),
}

CONVENTIONS = {
    "gpt2": Settings("bytes", "gpt2", "none", "first"),
    "cs336": Settings("bytes", "gpt2", "none", "greatest"),
    "huggingface": Settings("bytes", "gpt2", "none", "lowest-id"),
    "minbpe": Settings("bytes", "none", "none", "first"),
    "sennrich": Settings("characters", "whitespace", "separate", "first"),
    "subword-nmt": Settings("characters", "whitespace", "fused", "greatest"),
}


def choose(convention: str = "gpt2", **overrides: str | None) -> Settings:
    """A convention's settings, with any that are given in their place."""
    require_choice("convention", convention, CONVENTIONS)
    given = {name: value for name, value in overrides.items() if value is not None}
    for name, value in given.items():
        require_choice(name, value, CHOICES[name])
    return replace(CONVENTIONS[convention], **given)


def require_choice(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise BpeLabError(f"There is no {name} {value!r}. Choose from {', '.join(choices)}.")
