"""Turns a corpus into what every trainer starts from: its distinct words, with their counts."""

from collections import Counter
from collections.abc import Mapping

from bpelab.errors import BpeLabError, require_whole
from bpelab.text import unicode
from bpelab.text.spans import Stretch
from bpelab.tokenizer import Tokenizer

Corpus = str | Mapping[str, int]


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
