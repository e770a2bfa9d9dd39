"""The two things that a normalizer or a splitter can do to text."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from bpelab.text.spans import Edit, Span, Stretch


class Rewrite(ABC):
    """Changes characters. It gives edits, not a new string, so that source spans survive."""

    @abstractmethod
    def edits(self, stretch: Stretch) -> Iterable[Edit]: ...

    def apply(self, stretch: Stretch) -> Stretch:
        return stretch.rewrite(self.edits(stretch))


class Cut(ABC):
    """Cuts text into words, none of them empty. No token crosses from one word to the next."""

    @abstractmethod
    def spans(self, text: str) -> list[Span]: ...

    def words(self, text: str) -> list[str]:
        return [text[start:end] for start, end in self.spans(text)]
