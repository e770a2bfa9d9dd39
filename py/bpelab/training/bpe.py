"""BPE training, one merge at a time. textbook/bpe.py is the same algorithm without the speed."""

import heapq
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from bpelab.models.bpe import Bpe
from bpelab.models.merges import Merges
from bpelab.models.model import WORD_END
from bpelab.stages import cuts
from bpelab.stages.added import AddedToken
from bpelab.stages.decoders import Decoder, FromBytes, WordEnds
from bpelab.stages.splitter import Splitter
from bpelab.stages.steps import Rewrite
from bpelab.text import byte_alphabet
from bpelab.tokenizer import Tokenizer
from bpelab.training.corpus import Corpus, count_words, unused_name
from bpelab.training.pairs import Pair, PairCounts
from bpelab.training.settings import Settings

_INVERTED = bytes(range(255, -1, -1)).decode("latin-1")


@dataclass(frozen=True)
class Step:
    left: bytes
    right: bytes
    count: int
    length: int  # of the corpus afterwards, in tokens


class BpeTrainer:
    def __init__(
        self,
        corpus: Corpus,
        settings: Settings,
        normalizer: tuple[Rewrite, ...] = (),
        special_tokens: tuple[str, ...] = (),
    ) -> None:
        self.settings = settings
        self._pipeline = _empty_pipeline(settings, normalizer, special_tokens)
        self.words = count_words(corpus, self._pipeline)
        spelled = [self._symbols(word) for word in self.words]
        self.spellings = self._alphabet(spelled)  # by id
        self.alphabet_size = len(self.spellings)
        self.raw = [self._raw(spelling) for spelling in self.spellings]
        ids = {spelling: token_id for token_id, spelling in enumerate(self.spellings)}
        numbered = ([ids[symbol] for symbol in symbols] for symbols in spelled)
        self.pairs = PairCounts(zip(numbered, self.words.values(), strict=True), len(ids))
        self.first_length = self.pairs.length
        self.first_counts = dict(self.pairs.counts)
        self.steps: list[Step] = []
        self.merged: list[Pair] = []
        self.changes: list[dict[Pair, int]] = []  # how each step moved the pair counts
        self.tie_key = self._tie_rule()
        self._heap = sorted(map(self._entry, self.pairs.counts))

    def best(self) -> Pair | None:
        """The pair that the next step would merge.

        A pair's count only falls and its first place only moves on, so a stale heap entry is
        too good, never too bad, and can wait to be corrected until it reaches the top.
        """
        heap, counts = self._heap, self.pairs.counts
        while heap:
            stale_count, _, pair = heap[0]
            if pair not in counts:
                heapq.heappop(heap)
            elif counts[pair] == -stale_count:
                return pair
            else:
                heapq.heapreplace(heap, self._entry(pair))
        return None

    def advance(self, min_count: int = 1) -> bool:
        """Make one merge, unless no pair is seen `min_count` times."""
        pair = self.best()
        if pair is None or self.pairs.counts[pair] < min_count:
            return False
        self.merge(pair)
        return True

    def merge(self, pair: Pair) -> None:
        (left, right), count = pair, self.pairs.counts[pair]
        self.spellings.append(self.spellings[left] + self.spellings[right])
        self.raw.append(self.raw[left] + self.raw[right])
        changes = self.pairs.merge(pair)
        for changed, change in changes.items():
            if change > 0:
                heapq.heappush(self._heap, self._entry(changed))
        self.merged.append(pair)
        self.changes.append(changes)
        self.steps.append(Step(self.raw[left], self.raw[right], count, self.pairs.length))

    def tokenizer(self) -> Tokenizer:
        """Ids run through the alphabet, the merges, the unknown token and the special tokens."""
        ids = {spelling: token_id for token_id, spelling in enumerate(self.spellings)}
        unknown = None
        if self.settings.alphabet == "characters":
            unknown = unused_name("[UNK]", ids)
            ids[unknown] = len(ids)
        pairs = [(self.spellings[left], self.spellings[right]) for left, right in self.merged]
        model = Bpe(
            ids=ids,
            merges=Merges.of_pairs(pairs),
            unknown=unknown,
            suffix="" if self.settings.word_end == "none" else WORD_END,
            separate_suffix=self.settings.word_end == "separate",
        )
        added = tuple(replace(token, id=len(ids) + token.id) for token in self._pipeline.added)
        return replace(self._pipeline, model=model, added=added)

    def _entry(self, pair: Pair) -> tuple[int, Any, Pair]:
        return -self.pairs.counts[pair], self.tie_key(pair), pair

    def _tie_rule(self) -> Callable[[Pair], Any]:
        """Among pairs of one count, the lowest key wins."""
        raw = self.raw
        rules: dict[str, Callable[[Pair], Any]] = {
            "first": self.pairs.first_place,
            "lowest-id": lambda pair: pair,
            "smallest": lambda pair: (raw[pair[0]], raw[pair[1]]),
            "greatest": lambda pair: (_reversed_order(raw[pair[0]]), _reversed_order(raw[pair[1]])),
        }
        return rules[self.settings.ties]

    def _symbols(self, word: str) -> list[str]:
        symbols = list(self._pipeline.splitter.spell(word))
        if self.settings.word_end == "separate":
            symbols.append(WORD_END)
        elif self.settings.word_end == "fused":
            symbols[-1] += WORD_END
        return symbols

    def _alphabet(self, spelled: list[list[str]]) -> list[str]:
        if self.settings.alphabet == "characters":
            letters = sorted({symbol[0] for symbol in set().union(*spelled)} - {WORD_END})
        elif self.settings.ties == "lowest-id":
            letters = sorted(byte_alphabet.CHARACTERS)
        else:
            letters = list(byte_alphabet.CHARACTERS)
        # Any letter may end a word of a new text, so each gets its fused form.
        ends = {"none": [], "separate": [""], "fused": letters}[self.settings.word_end]
        return letters + [letter + WORD_END for letter in ends]

    def _raw(self, spelling: str) -> bytes:
        text = spelling.replace(WORD_END, "</w>")
        return byte_alphabet.unspell(text) if self.settings.alphabet == "bytes" else text.encode()


def _reversed_order(raw: bytes) -> str:
    """A key that sorts as `raw` does, backwards: so a prefix comes after what it begins."""
    return raw.decode("latin-1").translate(_INVERTED) + "\u0100"


def _empty_pipeline(
    settings: Settings, normalizer: tuple[Rewrite, ...], special_tokens: tuple[str, ...]
) -> Tokenizer:
    in_bytes = settings.alphabet == "bytes"
    splitter = Splitter(cuts.named(settings.split), in_bytes)
    decoder: list[Decoder] = []
    if settings.word_end != "none":
        # Only whitespace splitting loses the spaces that a marker must bring back.
        space = splitter.spell(" ") if settings.split == "whitespace" else ""
        decoder.append(WordEnds(WORD_END, space))
    return Tokenizer(
        name="trained",
        model=Bpe(ids={}, merges=Merges.of_pairs([])),
        added=tuple(AddedToken(content, index) for index, content in enumerate(special_tokens)),
        normalizer=normalizer,
        splitter=splitter,
        decoder=(*decoder, FromBytes()) if in_bytes else tuple(decoder),
    )
