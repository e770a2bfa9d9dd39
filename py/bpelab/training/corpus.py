"""What every trainer starts from: a pipeline, and the words that it finds in a corpus."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from bpelab.errors import BpeLabError, require_whole
from bpelab.models.bpe import Bpe
from bpelab.models.merges import Merges
from bpelab.models.model import Model
from bpelab.stages.added import AddedToken
from bpelab.stages.decoders import Decoder
from bpelab.stages.splitter import Splitter
from bpelab.stages.steps import Rewrite
from bpelab.text import unicode
from bpelab.text.spans import Stretch
from bpelab.tokenizer import Tokenizer

Corpus = str | Mapping[str, int]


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


def count_words(corpus: Corpus, pipeline: Tokenizer) -> dict[str, int]:
    """The words, in the order first met, as the stages of `pipeline` hand them to a model."""
    counts: Counter[str] = Counter()
    if isinstance(corpus, str):
        for run in pipeline.runs(unicode.well_formed(corpus), parse_special=True):
            if run.added_id is None:
                counts.update(run.words)
    elif isinstance(corpus, Mapping):
        for word, count in corpus.items():
            whole = pipeline.normalize(Stretch(unicode.well_formed(word))).text
            counts[whole] += require_whole(count, f"The count of {word!r}")
    else:
        raise BpeLabError(
            f"A corpus is a text or a dict of word counts, not a {type(corpus).__name__}. "
            "Join a list of texts with newlines, or count a list of words with Counter."
        )
    return {word: count for word, count in counts.items() if word and count}


def unused_name(wanted: str, taken: Mapping[str, int]) -> str:
    """A spelling for the unknown token that no learned token has."""
    while wanted in taken:
        wanted = f"[{wanted}]"
    return wanted
