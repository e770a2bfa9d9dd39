"""`bpelab.train`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from bpelab.errors import BpeLabError, require_whole
from bpelab.tokenizer import Tokenizer
from bpelab.training import settings
from bpelab.training.bpe import BpeTrainer, Step
from bpelab.training.corpus import Corpus


@dataclass(frozen=True)
class Training:
    steps: list[Step] = field(repr=False)
    tokenizer: Tokenizer


def train(
    corpus: Corpus,
    merges: int | None = None,
    convention: str = "gpt2",
    *,
    vocab_size: int | None = None,
    alphabet: str | None = None,
    split: str | None = None,
    word_end: str | None = None,
    ties: str | None = None,
    min_count: int = 1,
    lowercase: bool = False,
    normalize: str | None = None,
    special_tokens: Sequence[str] = (),
    progress: Callable[[int, int], None] | None = None,
) -> Training:
    """Learn a tokenizer from a text, or from {word: count} with each word taken whole.

    Training ends after `merges` merges or at `vocab_size` ids, or sooner when no pair is seen
    `min_count` times. `progress(done, total)` is called after each step.
    `normalize` is nfc, nfd, nfkc or nfkd. Special tokens are cut out of a text before counting.
    """
    chosen = settings.choose(
        convention, alphabet=alphabet, split=split, word_end=word_end, ties=ties
    )
    require_whole(min_count, "min_count", least=1)
    if (merges is None) == (vocab_size is None):
        raise BpeLabError("Say how far to train: give either merges or vocab_size.")
    trainer = BpeTrainer(
        corpus,
        chosen,
        settings.normalizer(lowercase, normalize),
        settings.special_tokens(special_tokens, in_bytes=chosen.alphabet == "bytes"),
    )
    if merges is None:
        empty = trainer.tokenizer()
        fixed = len(empty.model.ids) + len(empty.added)
        merges = (
            require_whole(vocab_size, "vocab_size, which includes the alphabet,", fixed) - fixed
        )
    total = require_whole(merges, "The number of merges")
    while len(trainer.steps) < total and trainer.advance(min_count):
        if progress:
            progress(len(trainer.steps), total)
    return Training(trainer.steps, trainer.tokenizer())
