"""Writing to a terminal, which would obey any control character in the user's text."""

import os
import re
import sys
from collections.abc import Iterable

# Control characters, those that reorder or break a line, and halves of surrogate pairs.
_UNSAFE = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
)
# These are pale ones among the 256 colours.
_BACKGROUNDS = (153, 223, 157, 218, 183, 229, 159, 216)


def escaped(text: str, keep: str = "") -> str:
    """`text` with its control characters, but for those in `keep`, spelled as Python does."""
    return _UNSAFE.sub(lambda found: found[0] if found[0] in keep else ascii(found[0])[1:-1], text)


def note(message: str) -> None:
    print(escaped(message), file=sys.stderr)


def notes(messages: Iterable[str]) -> None:
    for message in messages:
        note(f"Note: {message}")


def wants_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.getenv("TERM") != "dumb"


def coloured(text: str, token_id: int) -> str:
    return f"\x1b[38;5;16;48;5;{_BACKGROUNDS[token_id % len(_BACKGROUNDS)]}m{text}\x1b[0m"
