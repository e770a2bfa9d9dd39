"""Working text that remembers where in the source each character came from.

>>> lower = Stretch("a BIG b").slice(2, 7).rewrite([(0, 3, "large")])
>>> lower.text, lower.source(0, 5), lower.source(6, 7)
('large b', (2, 5), (6, 7))
"""

from bisect import bisect_right
from collections.abc import Iterable

Span = tuple[int, int]
Edit = tuple[int, int, str]  # replace text[start:end] with this


class Stretch:
    __slots__ = ("_edits", "_offset", "_parent", "_starts", "text")

    def __init__(self, text: str, parent: "Stretch | None" = None, offset: int = 0) -> None:
        self.text = text
        self._parent = parent
        self._offset = offset
        self._edits: list[Edit] = []  # in the parent's positions
        self._starts: list[int] = []  # where each replacement starts in this text

    def slice(self, start: int, end: int) -> "Stretch":
        return Stretch(self.text[start:end], self, start)

    def rewrite(self, edits: Iterable[Edit]) -> "Stretch":
        """Apply edits, which must be in order and must not overlap."""
        result = Stretch("", self)
        parts: list[str] = []
        done = length = 0
        for edit in edits:
            start, end, replacement = edit
            parts += (self.text[done:start], replacement)
            result._edits.append(edit)
            result._starts.append(length + start - done)
            length += start - done + len(replacement)
            done = end
        if not parts:
            return self
        result.text = "".join(parts) + self.text[done:]
        return result

    def source(self, start: int, end: int) -> Span:
        """The part of the source that text[start:end] came from."""
        if self._parent is None:
            return start, end
        first = self._origin(start)[0]
        return self._parent.source(first, self._origin(end - 1)[1] if end > start else first)

    def _origin(self, index: int) -> Span:
        """The part of the parent that one character came from."""
        latest = bisect_right(self._starts, index) - 1
        if latest < 0:
            return self._offset + index, self._offset + index + 1
        start, end, replacement = self._edits[latest]
        past = index - self._starts[latest] - len(replacement)
        return (start, end) if past < 0 else (end + past, end + past + 1)
