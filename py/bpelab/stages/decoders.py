"""Steps from the tokens' spellings back to text. What the last step gives is joined."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from bpelab.text import byte_alphabet


class Decoder(ABC):
    @abstractmethod
    def decode(self, tokens: list[str]) -> list[str]: ...


@dataclass(frozen=True)
class FromBytes(Decoder):
    """Reads the printable alphabet as UTF-8."""

    def decode(self, tokens: list[str]) -> list[str]:
        return [b"".join(map(byte_alphabet.unspell, tokens)).decode(errors="replace")]


@dataclass(frozen=True)
class WordEnds(Decoder):
    """A word-end marker becomes a space, except at the very end."""

    marker: str
    space: str = " "

    def decode(self, tokens: list[str]) -> list[str]:
        inner = [token.replace(self.marker, self.space) for token in tokens[:-1]]
        return inner + [token.replace(self.marker, "") for token in tokens[-1:]]
