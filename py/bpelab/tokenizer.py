"""The one pipeline type, whether trained or loaded.

text -> added tokens -> normalizer -> splitter -> model -> markers -> ids
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from os import PathLike
from typing import NamedTuple

from bpelab.errors import BpeLabError, require_whole
from bpelab.models.model import Model, Piece
from bpelab.stages.added import AddedToken
from bpelab.stages.decoders import Decoder
from bpelab.stages.normalizers import ToBytes
from bpelab.stages.pipeline import Stages
from bpelab.stages.splitter import Splitter
from bpelab.stages.steps import Rewrite
from bpelab.text import byte_alphabet, unicode
from bpelab.text.memo import Memo
from bpelab.text.spans import TrackedText


class Token(NamedTuple):
    """An id and its source, text[start:end]. Tokens that share a character share its span."""

    id: int
    start: int
    end: int


class Markers(NamedTuple):
    """The ids that `add_special` puts around a text."""

    before: tuple[int, ...] = ()
    after: tuple[int, ...] = ()


class Chat(NamedTuple):
    """How a model wraps messages."""

    source: str  # a Jinja template
    tokens: dict[str, str]  # its variables, such as bos_token


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Tokenizer:
    name: str
    model: Model
    added: tuple[AddedToken, ...] = ()
    normalizer: tuple[Rewrite, ...] = ()
    splitter: Splitter = field(default_factory=Splitter)
    markers: Markers = field(default_factory=Markers)
    decoder: tuple[Decoder, ...] = ()
    chat: Chat | None = None
    notices: tuple[str, ...] = ()  # what a user should know about the file that it came from

    def __repr__(self) -> str:
        return f"<Tokenizer {self.name}: {self.model.algorithm}>"

    def encode(
        self, text: str, parse_special: bool = False, add_special: bool = False
    ) -> list[int]:
        """The ids of a text.

        `parse_special` reads text such as <|endoftext|> as that special token.
        `add_special` puts the model's start and end markers around the result.
        """
        ids: list[int] = []
        word_ids = self.word_ids
        for run in self.stages.runs(unicode.well_formed(text), parse_special):
            if run.added_id is None:
                for word in run.words:
                    ids += word_ids[word]
            else:
                ids.append(run.added_id)
        return [*self.markers.before, *ids, *self.markers.after] if add_special else ids

    def tokens(self, text: str, parse_special: bool = False) -> list[Token]:
        """As `encode`, with each token's place in the text."""
        tokens: list[Token] = []
        for run in self.stages.runs(unicode.well_formed(text), parse_special):
            for word, (start, end) in zip(run.words, run.spans(), strict=True):
                if run.added_id is None:
                    pieces = self.model.pieces(self.splitter.spell(word))
                    tokens += locate(self.splitter, pieces, word, run.tracked, start)
                else:
                    tokens.append(Token(run.added_id, *run.tracked.source(start, end)))
        return tokens

    def decode(self, ids: Iterable[int]) -> str:
        if isinstance(ids, str | bytes) or not isinstance(ids, Iterable):
            raise BpeLabError(f"Ids must be a list of whole numbers, not {type(ids).__name__}.")
        tokens = [self.spelling(require_whole(token_id, "An id")) for token_id in ids]
        size = sum(map(len, tokens)) + len(tokens)
        for step in self.decoder:
            tokens = step.decode(tokens)
            self.stages.limit_growth("decoder", size, sum(map(len, tokens)))
        return "".join(tokens)

    def with_merges(self, count: int) -> "Tokenizer":
        """The same tokenizer as it stood after `count` merges. No id is renumbered."""
        model = self.model.with_merges(require_whole(count, "The number of merges"))
        rewound = replace(self, model=model)
        vars(rewound).update(stages=self.stages)
        return rewound

    def save(self, path: str | PathLike[str]) -> None:
        """Write a .json, .tiktoken or .txt file; the extension picks the format."""
        # The formats are built on this class, so they cannot be imported before it exists.
        from bpelab.formats.saving import save

        save(self, path)

    def spelling(self, token_id: int) -> str:
        spelling = self.added_spellings.get(token_id)
        if spelling is None:
            spelling = self.model.spelling(token_id)
        if spelling is None:
            raise BpeLabError(self._why_missing(token_id))
        return spelling

    @cached_property
    def id_count(self) -> int:
        """How many ids are in use, the unknown token's and the special tokens' included."""
        return len({*self.model.ids.values(), *self.added_spellings})

    @cached_property
    def space(self) -> str:
        """The character that stands for a space in the vocabulary, if another one does."""
        rewrites = [step for step in self.splitter.steps if isinstance(step, Rewrite)]
        return next((step.space for step in (*self.normalizer, *rewrites) if step.space), "")

    @cached_property
    def byte_level(self) -> bool:
        """Whether spellings stand for bytes. Falcon's do, though it splits on after spelling."""
        return self.splitter.spells_bytes or ToBytes() in (*self.normalizer, *self.splitter.steps)

    @cached_property
    def word_ids(self) -> Memo[tuple[int, ...]]:
        encode, spell = self.model.encode, byte_alphabet.spell
        if self.splitter.spells_bytes:
            return Memo(lambda word: encode(spell(word.encode())))
        return Memo(encode)

    @property
    def added_spellings(self) -> dict[int, str]:
        return self.stages.added_spellings

    @cached_property
    def stages(self) -> Stages:
        return Stages(self.name, self.added, self.normalizer, self.splitter)

    def _why_missing(self, token_id: int) -> str:
        if token_id in self.model.spellings:
            return f"Id {token_id} is made by a merge that is not applied. Apply more merges."
        last = max(chain(self.model.spellings, self.added_spellings), default=0)
        where = f"past the last id of {self.name}, {last}"
        if token_id < last:
            where = f"in a gap of {self.name}: no token has it"
        return f"Id {token_id} is {where}. Check that the ids came from this tokenizer."


def locate(
    splitter: Splitter, pieces: list[Piece], word: str, tracked: TrackedText, at: int
) -> list[Token]:
    """Turn places in the spelling of the word at tracked.text[at] into places in the source."""
    if splitter.spells_bytes and not word.isascii():
        owner = [index for index, character in enumerate(word) for _ in character.encode()]
        owner.append(len(word))
        pieces = [Piece(id_, owner[start], owner[end - 1] + 1) for id_, start, end in pieces]
    return [Token(id_, *tracked.source(at + start, at + end)) for id_, start, end in pieces]
