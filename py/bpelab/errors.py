"""The error that bad input causes."""

import operator
from typing import Any


class BpeLabError(Exception):
    """Bad input. The message names the cause and the remedy."""


def require_whole(value: Any, what: str, least: int = 0) -> int:
    """Return `value` if it is a whole number of at least `least`."""
    try:
        number = operator.index(value)
    except TypeError:  # An array has __index__ too, so only trying tells.
        number = None
    if number is None or isinstance(value, bool) or number < least:
        raise BpeLabError(f"{what} must be a whole number, {least} or more, not {value!r}.")
    return int(number)
