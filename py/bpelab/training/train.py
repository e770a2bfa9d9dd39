"""`bpelab.train`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from bpelab.errors import BpeLabError, require_whole
from bpelab.tokenizer import Tokenizer
from bpelab.training import settings
from bpelab.training.bpe import BpeTrainer
from bpelab.training.corpus import Corpus
from bpelab.training.merging import MergeTrainer, Step
from bpelab.training.unigram import DROP, UnigramTrainer
from bpelab.training.wordpiece import WordPieceTrainer

Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Training:
    # Each is a Step, or for Unigram a Round. A union would make every caller narrow it.
    steps: Sequence[Any] = field(repr=False)
    tokenizer: Tokenizer


def train(
    corpus: Corpus,
    merges: int | None = None,
    convention: str = "gpt2",
    *,
    algorithm: str = "bpe",
    vocab_size: int | None = None,
    alphabet: str | None = None,
    split: str | None = None,
    word_end: str | None = None,
    ties: str | None = None,
    min_count: int = 1,
    drop: float = DROP,
    lowercase: bool = False,
    normalize: str | None = None,
    special_tokens: Sequence[str] = (),
    progress: Progress | None = None,
) -> Training:
    """Learn a tokenizer from a text, or from {word: count} with each word taken whole.

    BPE and WordPiece end after `merges` merges or at `vocab_size` ids, or sooner when no pair is
    seen `min_count` times. Unigram drops the share `drop` of its pieces in each round, until
    `vocab_size` ids are left. `progress(done, total)` counts merges, or for Unigram percent.
    `normalize` is nfc, nfd, nfkc or nfkd. Special tokens are cut out of a text before counting.
    """
    settings.require_choice("algorithm", algorithm, settings.ALGORITHMS)
    overrides = {"alphabet": alphabet, "split": split, "word_end": word_end, "ties": ties}
    given = {name: value is not None for name, value in overrides.items()}
    normalizer = settings.normalizer(lowercase, normalize)
    if algorithm == "unigram":
        _refuse("Unigram", convention=convention != "gpt2", min_count=min_count != 1, **given)
        if merges is not None or vocab_size is None:
            raise BpeLabError("Unigram makes no merges. Say how far to train with vocab_size.")
        special = settings.special_tokens(special_tokens)
        return _prune(UnigramTrainer(corpus, vocab_size, drop, normalizer, special), progress)
    require_whole(min_count, "min_count", least=1)
    if (merges is None) == (vocab_size is None):
        raise BpeLabError("Say how far to train: give either merges or vocab_size.")
    kind: type[BpeTrainer | WordPieceTrainer]
    if algorithm == "wordpiece":
        _refuse("WordPiece", convention=convention != "gpt2", drop=drop != DROP)
        kind, chosen = WordPieceTrainer, settings.choose_wordpiece(**overrides)
    else:
        _refuse("BPE", drop=drop != DROP)
        kind, chosen = BpeTrainer, settings.choose(convention, **overrides)
    special = settings.special_tokens(special_tokens, in_bytes=chosen.alphabet == "bytes")
    trainer = kind(corpus, chosen, normalizer, special)
    total = _merges_to_reach(vocab_size, trainer) if merges is None else merges
    return _merge(trainer, require_whole(total, "The number of merges"), min_count, progress)


def _refuse(algorithm: str, **given: bool) -> None:
    for name, is_given in given.items():
        if is_given:
            raise BpeLabError(
                f"{algorithm} has no {name} setting. Leave it out, or choose another algorithm."
            )


def _merges_to_reach(vocab_size: object, trainer: MergeTrainer[Step]) -> int:
    empty = trainer.tokenizer()
    fixed = len({*empty.model.ids.values(), *empty.added_spellings})
    return require_whole(vocab_size, "vocab_size, which includes the alphabet,", fixed) - fixed


def _merge(
    trainer: MergeTrainer[Step], total: int, min_count: int, progress: Progress | None
) -> Training:
    while len(trainer.steps) < total and trainer.advance(min_count):
        if progress:
            progress(len(trainer.steps), total)
    return Training(trainer.steps, trainer.tokenizer())


def _prune(trainer: UnigramTrainer, progress: Progress | None) -> Training:
    reported = 0
    for done, total in trainer.work():
        while progress and reported < done:
            progress(reported := reported + 1, total)
    return Training(trainer.steps, trainer.tokenizer())
