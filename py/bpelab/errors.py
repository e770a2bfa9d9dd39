"""The error that bad input causes."""


class BpeLabError(Exception):
    """Bad input. The message names the cause and the remedy."""


def require_whole(value: object, what: str, least: int = 0) -> int:
    """Return `value` if it is a whole number of at least `least`."""
    if isinstance(value, bool) or not hasattr(value, "__index__") or value.__index__() < least:
        raise BpeLabError(f"{what} must be a whole number, {least} or more, not {value!r}.")
    return int(value.__index__())
