"""What every trainer starts from: a pipeline, and the words that it finds in a corpus."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from bpelab.errors import BpeLabError, require_whole
from bpelab.models.bpe import Bpe
from bpelab.models.merges import Merges
from bpelab.models.model import Model
from bpelab.stages.added import AddedToken
from bpelab.stages.decoders import Decoder
from bpelab.stages.splitter import Splitter
from bpelab.stages.steps import Rewrite
from bpelab.text import unicode
from bpelab.text.spans import TrackedText
from bpelab.tokenizer import Tokenizer
from bpelab.work import Work

Corpus = str | Mapping[str, int]

AT_ONCE = 5000  # words of a table


class Limits(NamedTuple):
    """What a host can hold, in symbols."""

    all_words: int  # each distinct word counted once
    one_word: int


def empty_pipeline(
    normalizer: tuple[Rewrite, ...],
    special_tokens: tuple[str, ...],
    splitter: Splitter,
    decoder: tuple[Decoder, ...],
) -> Tokenizer:
    """A tokenizer that lacks only its vocabulary."""
    return Tokenizer(
        name="trained",
        model=Bpe(ids={}, merges=Merges.of_pairs([])),
        added=tuple(AddedToken(content, index) for index, content in enumerate(special_tokens)),
        normalizer=normalizer,
        splitter=splitter,
        decoder=decoder,
    )


def with_model(pipeline: Tokenizer, model: Model) -> Tokenizer:
    """Special tokens take the next ids, unless the model has them, as it may have [UNK]."""
    ids = dict(model.ids)
    added = (replace(token, id=ids.setdefault(token.content, len(ids))) for token in pipeline.added)
    return replace(pipeline, model=model, added=tuple(added))


def count_words(
    corpus: Corpus, pipeline: Tokenizer, limits: Limits | None = None
) -> Work[dict[str, int]]:
    """The words, in the order first met, as the stages of `pipeline` hand them to a model."""
    if not isinstance(corpus, str | Mapping):
        raise BpeLabError(
            f"A corpus is a text or a dict of word counts, not a {type(corpus).__name__}. "
            "Join a list of texts with newlines, or count a list of words with Counter."
        )
    counts: Counter[str] = Counter()
    known = symbols = 0
    for done in _count_into(counts, corpus, pipeline):
        if limits:
            new = islice(reversed(counts), len(counts) - known)
            sizes = list(map(len, map(str.encode, new) if pipeline.splitter.spells_bytes else new))
            known, symbols = len(counts), symbols + sum(sizes)
            _require_within(limits, symbols, max(sizes, default=0))
        yield done, len(corpus)
    return {word: count for word, count in counts.items() if word and count}


def _count_into(counts: Counter[str], corpus: Corpus, pipeline: Tokenizer) -> Iterator[int]:
    done = 0
    if isinstance(corpus, str):
        for block in pipeline.blocks(unicode.well_formed(corpus), parse_special=True):
            for run in pipeline.runs_of(block, parse_special=True):
                if run.added_id is None:
                    counts.update(run.words)
            yield (done := done + len(block.text))
        return
    for done, (word, count) in enumerate(corpus.items(), 1):
        whole = pipeline.normalize(TrackedText(unicode.well_formed(word))).text
        counts[whole] += require_whole(count, f"The count of {word!r}")
        if done % AT_ONCE == 0 or done == len(corpus):
            yield done


def _require_within(limits: Limits, symbols: int, longest: int) -> None:
    if longest > limits.one_word:
        raise BpeLabError(
            f"With this split, the corpus has a word of {longest:,} symbols, and the page's limit "
            f"is {limits.one_word:,}. Use another split, a part of the corpus, or `bpelab train`."
        )
    if symbols > limits.all_words:
        raise BpeLabError(
            f"The distinct words of this corpus have more than {limits.all_words:,} symbols, which "
            "is the page's limit for this algorithm. Use a part of the corpus, or `bpelab train`."
        )


def unused_name(wanted: str, taken: Mapping[str, int]) -> str:
    """A spelling for the unknown token that no learned token has."""
    while wanted in taken:
        wanted = f"[{wanted}]"
    return wanted
