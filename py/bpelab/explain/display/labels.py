"""What each token holds, and the chips that show a row of tokens."""

from collections.abc import Mapping, Sequence
from encodings import utf_8
from functools import lru_cache
from typing import NamedTuple

from bpelab.explain.display import marks
from bpelab.explain.display.chips import Chip, ChipCharacter, ChipKind
from bpelab.models.model import BYTE_TOKENS, WORD_END
from bpelab.text import byte_alphabet
from bpelab.tokenizer import Tokenizer

_BYTE_VALUES = {spelling: byte for byte, spelling in enumerate(BYTE_TOKENS)}
_MOST_LABEL_BYTES = 400


class Content(NamedTuple):
    """A token apart from how its vocabulary spells it."""

    data: bytes
    kind: ChipKind | None = None
    prefix: str = ""
    suffix: str = ""


class Labels:
    def __init__(self, tokenizer: Tokenizer) -> None:
        self.tokenizer = tokenizer
        self._added = {token.id: token for token in tokenizer.added}
        self.content = lru_cache(maxsize=50_000)(self.content_of)
        self.chip = lru_cache(maxsize=50_000)(self._chip)

    def chips(
        self, ids: Sequence[int], unknown: Mapping[int, str] | None = None, rows: bool = False
    ) -> list[Chip]:
        """Chips for tokens in a row. `unknown` gives the lost text by index, to show it.

        The first of the tokens that share characters gets `shared`: those characters, and how
        many tokens there are. With `rows`, each lists its bytes and the characters begun in it.
        """
        chips = list(map(self.chip, ids))
        data = [self.content(token_id).data for token_id in ids]
        for index, lost in (unknown or {}).items():
            data[index] = lost.encode()
            chips[index] = {**chips[index], "parts": marks.of_text(lost[:_MOST_LABEL_BYTES])}
        if not all(map(bytes.isascii, data)):
            _bracket_shared_characters(chips, data)
            if "rtl" in [chip.get("dir") for chip in chips]:
                _settle_directions(chips)
        return _with_rows(chips, data) if rows else chips

    def _chip(self, token_id: int) -> Chip:
        data, kind, prefix, suffix = self.content(token_id)
        parts = marks.of_bytes(data[:_MOST_LABEL_BYTES])
        if len(data) > _MOST_LABEL_BYTES:
            parts.append(marks.ELLIPSIS)
        if prefix:
            parts.insert(0, ("affix", prefix))
        if suffix:
            parts.append(("affix", suffix))
        chip: Chip = {"id": token_id, "parts": parts}
        if kind:
            chip["kind"] = kind
        if direction := marks.direction(data.decode(errors="ignore")):
            chip["dir"] = direction
        if data.endswith(b"\n"):
            chip["breaks"] = True
        return chip

    def content_of(self, token_id: int) -> Content:
        """This gives the same as `content`, without filling its cache."""
        tokenizer, model = self.tokenizer, self.tokenizer.model
        spelling = tokenizer.spelling(token_id)
        if spelling == model.unknown:
            return Content(spelling.encode(), "unknown")
        if added := self._added.get(token_id):
            return Content(added.content.encode(), "special" if added.special else "added")
        if model.byte_fallback and spelling in _BYTE_VALUES:
            return Content(bytes([_BYTE_VALUES[spelling]]))
        return self.read(spelling)

    def read(self, spelling: str) -> Content:
        """The content of any spelling, in the vocabulary or not."""
        tokenizer, model = self.tokenizer, self.tokenizer.model
        prefix = model.prefix if spelling.startswith(model.prefix) else ""
        prefix = "" if spelling == prefix else prefix
        suffix = model.suffix if spelling.endswith(model.suffix) else ""
        core = spelling.removeprefix(prefix).removesuffix(suffix)
        if tokenizer.byte_level:
            data = byte_alphabet.unspell(core)
        else:
            data = core.replace(tokenizer.space or " ", " ").encode()
        return Content(data, None, prefix, suffix.replace(WORD_END, "</w>"))


def _bracket_shared_characters(chips: list[Chip], data: list[bytes]) -> None:
    decoder = utf_8.IncrementalDecoder("surrogateescape")
    first, shared = 0, ""
    for index, own in enumerate(data):
        waiting = decoder.buffer
        if not waiting and own.isascii():
            continue
        text = decoder.decode(own)
        if waiting and text and text[0].encode(errors="ignore"):
            shared += text[0]
        elif not waiting or text:  # Nothing was begun, or what was begun is no character.
            first, shared = index, ""
        if shared:
            chips[first] = chips[first].copy()
            chips[first]["shared"] = {"parts": marks.of_text(shared), "tokens": index + 1 - first}
            if direction := marks.direction(shared):
                chips[first]["dir"] = direction
                chips[index] = {**chips[index], "dir": direction}


def _settle_directions(chips: list[Chip]) -> None:
    """Spaces and punctuation between right-to-left tokens run right to left too."""
    last_rtl = None
    for index, chip in enumerate(chips):
        if chip.get("dir") == "rtl":
            for between in range(index if last_rtl is None else last_rtl + 1, index):
                chips[between] = {**chips[between], "dir": "rtl"}
            last_rtl = index
        if chip.get("dir") == "ltr" or chip.get("breaks"):
            last_rtl = None


def _with_rows(chips: list[Chip], data: list[bytes]) -> list[Chip]:
    characters = iter(b"".join(data).decode(errors="surrogateescape"))
    detailed: list[Chip] = []
    ahead = 0  # A character from an earlier token covers this many bytes of the present one.
    for chip, own in zip(chips, data, strict=True):
        begun: list[ChipCharacter] = []
        while ahead < len(own):
            character = next(characters)
            size = len(character.encode(errors="surrogateescape"))
            begun.append({"parts": marks.of_text(character), "at": ahead, "size": size})
            ahead += size
        ahead -= len(own)
        detailed.append({**chip, "bytes": own.hex(" ").split(), "characters": begun})
    return detailed
