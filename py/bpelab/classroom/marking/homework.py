"""Marks hand-computed BPE merges: the first wrong step, or the convention that they follow."""

from collections.abc import Callable, Collection
from dataclasses import asdict, replace

from bpelab.classroom.marking import notation, report
from bpelab.classroom.marking.notation import Line
from bpelab.classroom.marking.symbols import MARKER
from bpelab.classroom.marking.walk import Walk
from bpelab.errors import BpeLabError
from bpelab.stages.steps import Rewrite
from bpelab.training.bpe import BpeTrainer
from bpelab.training.corpus import Corpus
from bpelab.training.settings import CHOICES, CONVENTIONS, Settings
from bpelab.work import Work


def check(
    corpus: Corpus,
    settings: Settings,
    answer: str,
    fixed: Collection[str] = tuple(CHOICES),
    normalizer: tuple[Rewrite, ...] = (),
    special_tokens: tuple[str, ...] = (),
) -> Work[report.Report]:
    """An answer may be legal under other settings. It is right if none of those is `fixed`."""
    lines = list(notation.read(answer))
    alike = _likeness(corpus)
    walks: dict[Settings, Walk] = {}
    candidates = _candidates(corpus, settings, fixed)
    for done, candidate in enumerate(candidates):
        # A legal answer needs no other settings, only the names of those that it fits.
        needed = not walks or walks[alike(settings)].fault or candidate in CONVENTIONS.values()
        if needed and alike(candidate) not in walks:
            walk = Walk(BpeTrainer(corpus, candidate, normalizer, special_tokens))
            walks[alike(candidate)] = walk
            yield done, len(candidates)
            for _ in walk.follow(lines):
                yield done, len(candidates)
    asked = walks[alike(settings)]
    if not asked.trainer.words:
        raise BpeLabError("The corpus is empty. Give the words that the merges were learned from.")
    if not asked.lines and not asked.fault:
        raise BpeLabError("The answer holds no merges. Write one on each line, such as: e s")

    walk = _judged(asked, list(walks.values()), lines, fixed)
    conventions = [
        name
        for name, convention in CONVENTIONS.items()
        if _follows(walks[alike(convention)], convention.ties, len(walk.lines))
    ]
    return report.report(walk, asked, conventions, _is_open(walk, asked, fixed))


def _candidates(corpus: Corpus, settings: Settings, fixed: Collection[str]) -> list[Settings]:
    """The likeliest first. By hand, a text is mostly split at its spaces."""
    by_hand = replace(settings, alphabet="characters")
    bases = [settings, by_hand]
    if isinstance(corpus, str):
        bases.insert(0, replace(by_hand, split="whitespace"))
    others = [replace(base, word_end=end) for base in bases for end in CHOICES["word_end"]]
    others += CONVENTIONS.values()
    kept = {name: getattr(settings, name) for name in fixed}
    return [settings, *(replace(other, **kept) for other in others), *others]


def _likeness(corpus: Corpus) -> Callable[[Settings], Settings]:
    """Maps settings that make no difference to this corpus to one value."""
    is_text = isinstance(corpus, str)
    characters = set(corpus if is_text else "".join(corpus))
    odd = {character for character in characters if not "!" <= character <= "~"}

    def alike(settings: Settings) -> Settings:
        cut_out = set(" \t\r\n") if is_text and settings.split == "whitespace" else set()
        alphabet = settings.alphabet if odd - cut_out else ""
        return Settings(alphabet, settings.split if is_text else "", settings.word_end, "")

    return alike


def _judged(asked: Walk, walks: list[Walk], lines: list[Line], fixed: Collection[str]) -> Walk:
    """Other settings count if the whole answer is legal in them, or they explain its marker."""
    marked = any(
        MARKER.search(symbol)
        for line in lines
        for readings in line.merges or ()
        for symbol in readings[0].symbols
    )
    others = [
        walk
        for walk in walks
        if len(walk.lines) > len(asked.lines)
        and (
            walk.fault is None
            or (walk.fault.kind == "unreadable" and _is_open(walk, asked, fixed))
            or (marked and walk.trainer.settings.word_end != "none")
        )
    ]
    if asked.fault is None or not others:
        return asked
    return max(others, key=lambda walk: (len(walk.lines), _is_open(walk, asked, fixed)))


def _is_open(walk: Walk, asked: Walk, fixed: Collection[str]) -> bool:
    """Whether a walk keeps to the fixed settings. Any tie rule is legal."""
    ours, theirs = asdict(asked.trainer.settings), asdict(walk.trainer.settings)
    return all(ours[name] == theirs[name] for name in fixed if name != "ties")


def _follows(walk: Walk, rule: str, steps: int) -> bool:
    left_at, _ = walk.departures.get(rule, (steps + 1, None))
    return len(walk.lines) >= steps > 0 and left_at > steps
