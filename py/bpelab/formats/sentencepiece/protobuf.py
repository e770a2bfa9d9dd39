"""As much of the protocol buffer wire format as a SentencePiece model needs."""

from collections.abc import Iterator

from bpelab.errors import BpeLabError
from bpelab.formats.errors import damaged

_FIXED_SIZES = {1: 8, 5: 4}


def fields(data: bytes) -> Iterator[tuple[int, int | bytes]]:
    """Each field's number and value. A varint is an int, and all else is bytes."""
    at, size = 0, len(data)
    while at < size:
        key, at = _varint(data, at)
        if key & 7 == 0:
            value, at = _varint(data, at)
            yield key >> 3, value
            continue
        length, at = _varint(data, at) if key & 7 == 2 else (_FIXED_SIZES.get(key & 7, size), at)
        if at + length > size:
            raise broken()
        yield key >> 3, data[at : at + length]
        at += length


def broken() -> BpeLabError:
    return damaged("It begins as a SentencePiece model, but is damaged or cut short")


class Message:
    """A message in which no field repeats."""

    def __init__(self, data: int | bytes) -> None:
        if isinstance(data, int):
            raise broken()
        self._values = dict(fields(data))

    def number(self, field: int, default: int = 0) -> int:
        if isinstance(value := self._values.get(field, default), bytes):
            raise broken()
        return value

    def data(self, field: int, default: bytes = b"") -> bytes:
        if isinstance(value := self._values.get(field, default), int):
            raise broken()
        return value

    def text(self, field: int, default: str = "") -> str:
        try:
            return self.data(field, default.encode()).decode()
        except UnicodeDecodeError:
            raise broken() from None


def _varint(data: bytes, at: int) -> tuple[int, int]:
    if at < len(data) and data[at] < 0x80:
        return data[at], at + 1
    value = 0
    for index, byte in enumerate(data[at : at + 10]):
        value |= (byte & 0x7F) << 7 * index
        if byte < 0x80:
            return value, at + index + 1
    raise broken()
