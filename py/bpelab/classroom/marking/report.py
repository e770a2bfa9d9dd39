"""What a walk through a student's merges found, as JSON and as a few plain sentences."""

from dataclasses import asdict
from typing import Literal, TypeAlias, TypedDict

from bpelab.classroom.marking.fault import WrongStep
from bpelab.classroom.marking.fault import describe as describe_fault
from bpelab.classroom.marking.walk import FaultKind, Walk
from bpelab.explain.display.chips import Chip
from bpelab.explain.display.labels import Labels
from bpelab.explain.display.wording import chips_name, listed
from bpelab.explain.training.settings import TrainingSettings, describe_settings

MOST_STEPS = 200  # Only the last steps are reported.

_RULES = {
    "first": "the pair met first",
    "greatest": "the pair that sorts last",
    "smallest": "the pair that sorts first",
    "lowest-id": "the pair of the lowest ids",
}
_SETTINGS = {
    ("word_end", "none"): "no word-end marker",
    ("word_end", "separate"): "a word-end marker that is a symbol of its own",
    ("word_end", "fused"): "a word-end marker joined to the last letter",
    ("split", "none"): "no splitting into words",
    ("split", "whitespace"): "words split at spaces",
    ("alphabet", "bytes"): "bytes as the first symbols",
    ("alphabet", "characters"): "characters as the first symbols",
}


Verdict: TypeAlias = Literal["right", "tie", "convention"] | FaultKind


class MadeMerge(TypedDict):
    pair: list[Chip]
    token: Chip
    count: int


class MarkedStep(MadeMerge):
    step: int
    line: int
    tied: int


class TieChoice(MadeMerge):
    step: int
    rule: str
    usual: list[Chip]


class Report(TypedDict):
    """`sentence` is the `headline` followed by the `details`, which may be empty."""

    verdict: Verdict
    right: bool
    sentence: str
    headline: str
    details: str
    legal: int
    steps: list[MarkedStep]
    fault: WrongStep | None
    tie: TieChoice | None
    settings: TrainingSettings
    other_settings: bool
    tie_rules: list[str]
    conventions: list[str]


def report(walk: Walk, asked: Walk, conventions: list[str], allowed: bool) -> Report:
    """`asked` is the walk under the given settings; `allowed` says that `walk` may replace it."""
    rule = _tie_rule(walk, asked)
    steps, tie = _steps(walk), _tie(walk, rule)
    fault = describe_fault(walk) if walk.fault else None
    verdict: Verdict
    details: list[str] = []
    if fault:
        verdict, headline = fault["kind"], [*_right_so_far(walk), fault["sentence"]]
    elif allowed:
        verdict, headline = "tie" if tie else "right", [_all_right(walk)]
        details = _about_ties(walk, tie) + _fitting(conventions)
    else:
        verdict, headline = "convention", ["That way it is right.", *_fitting(conventions)]
    if walk is not asked and allowed:
        headline.insert(0, f"The answer is worked with {_differences(walk, asked)}.")
    elif walk is not asked:
        steps_as_given, fault_as_given = _steps(asked), describe_fault(asked)
        other = f"But the answer seems to be worked with {_differences(walk, asked)}."
        if fault:
            headline.insert(0, "Read that way:")
        else:
            steps, fault = steps_as_given, fault_as_given
        headline = [fault_as_given["sentence"], other, *headline]
    return {
        "verdict": verdict,
        "right": allowed and not fault,
        "sentence": " ".join(headline + details),
        "headline": " ".join(headline),
        "details": " ".join(details),
        "legal": len(walk.lines),
        "steps": steps,
        "fault": fault,
        "tie": tie,
        "settings": describe_settings(walk.trainer.settings) | {"ties": rule},
        "other_settings": walk is not asked,
        "tie_rules": walk.rules,
        "conventions": conventions,
    }


def _tie_rule(walk: Walk, asked: Walk) -> str:
    """Under other settings, it is whichever the answer keeps to."""
    rule = asked.trainer.settings.ties
    return rule if walk is asked or rule in walk.rules else next(iter(walk.rules), rule)


def _steps(walk: Walk) -> list[MarkedStep]:
    labels = Labels(walk.trainer.tokenizer())
    return [
        {"step": done + 1, "line": line, "tied": walk.tied[done], **_made(walk, labels, done)}
        for done, line in list(enumerate(walk.lines))[-MOST_STEPS:]
    ]


def _made(walk: Walk, labels: Labels, done: int) -> MadeMerge:
    trainer = walk.trainer
    return {
        "pair": list(map(labels.chip, trainer.merged[done])),
        "token": labels.chip(trainer.alphabet_size + done),
        "count": trainer.steps[done].count,
    }


def _tie(walk: Walk, rule: str) -> TieChoice | None:
    """The first legal choice that the tie rule would not have made."""
    if rule not in walk.departures:
        return None
    step, pair = walk.departures[rule]
    labels = Labels(walk.trainer.tokenizer())
    usual = list(map(labels.chip, pair))
    return {"step": step, "rule": rule, "usual": usual, **_made(walk, labels, step - 1)}


def _right_so_far(walk: Walk) -> list[str]:
    legal = len(walk.lines)
    steps = {1: "Step 1 is", 2: "Steps 1 and 2 are"}.get(legal, f"Steps 1 to {legal} are")
    return [f"{steps} right."] if legal else []


def _all_right(walk: Walk) -> str:
    total = len(walk.lines)
    few = {1: "The one merge is right.", 2: "Both merges are right."}
    return few.get(total, f"All {total:,} merges are right.")


def _about_ties(walk: Walk, tie: TieChoice | None) -> list[str]:
    sentences = []
    if tie:
        sentences.append(
            f"Step {tie['step']} is a tie at {tie['count']:,}: the rule “{tie['rule']}” takes "
            f"{chips_name(tie['usual'])}, but {chips_name(tie['pair'])} is just as legal."
        )
    if max(walk.tied) == 1:
        sentences.append("No step had a tie.")
    elif walk.rules:
        rules = [f"“{rule}” ({_RULES[rule]})" for rule in walk.rules]
        noun = "rules" if len(rules) > 1 else "rule"
        sentences.append(f"The ties follow the {noun} {listed(rules)}.")
    else:
        sentences.append("The ties follow no single rule that is known here.")
    return sentences


def _fitting(conventions: list[str]) -> list[str]:
    if not conventions:
        return []
    noun = "conventions" if len(conventions) > 1 else "convention"
    return [f"The answer fits the {noun} {listed(conventions)}."]


def _differences(walk: Walk, asked: Walk) -> str:
    changes = asdict(walk.trainer.settings).items() - asdict(asked.trainer.settings).items()
    if all(map(str.isascii, walk.trainer.words)):
        changes = {change for change in changes if change[0] != "alphabet"}
    described = [
        _SETTINGS.get(change, f"words split as in {change[1]}")
        for change in sorted(changes)
        if change[0] != "ties"
    ]
    return listed(described)
