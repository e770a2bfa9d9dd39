"""Mark hand-computed BPE merges. Exits with 0 if right, 1 if wrong, and 2 on bad input."""

import json
from argparse import ArgumentParser, Namespace
from typing import TypedDict

from bpelab.classroom.marking import homework
from bpelab.classroom.marking.report import Report, Verdict
from bpelab.cli import inputs
from bpelab.cli.terminal import escaped, note
from bpelab.cli.train import add_settings
from bpelab.errors import BpeLabError
from bpelab.explain.display.wording import chips_name
from bpelab.explain.training.settings import TrainingSettings
from bpelab.training import settings
from bpelab.work import finish

WRONG, BAD_INPUT = 1, 2


class PairCount(TypedDict):
    pair: str
    count: int


class CheckSummary(TypedDict):
    """Scripts rely on these keys, so the page's chips stay out of them."""

    verdict: Verdict
    right: bool
    sentence: str
    legal: int
    settings: TrainingSettings
    tie_rules: list[str]
    conventions: list[str]
    step: int | None
    line: int | None
    counts: list[PairCount]


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("corpus", metavar="CORPUS", help="the corpus, or - for standard input")
    add("answer", metavar="ANSWER", help="a file of merges, such as `e s` or `1. (e, s) -> es`")
    add("--counts", action="store_true", help="CORPUS is a table of words and their counts")
    add("--json", action="store_true", help="print an object with the verdict")
    add_settings(parser, settings.CHOICES, "any that fits the answer")


def run(options: Namespace) -> int:
    try:
        report = _mark(options)
    except BpeLabError as error:  # Other commands exit with 1 here, which would read as "wrong".
        note(f"bpelab: {error}")
        return BAD_INPUT
    summary = _summary(report)
    if options.json:
        print(json.dumps(summary))
    else:
        print(escaped(summary["sentence"]))
        if summary["counts"] and summary["verdict"] != "unreadable":
            print(f"\nThe commonest pairs at step {summary['step']}:")
            for row in summary["counts"]:
                print(escaped(f"{row['count']:>8,}  {row['pair']}"))
    if report["verdict"] == "unreadable":
        return BAD_INPUT
    return 0 if report["right"] else WRONG


def _mark(options: Namespace) -> Report:
    if options.corpus == options.answer == "-":
        raise BpeLabError("Only one of the corpus and the answer can come from standard input.")
    text, answer = inputs.file_text(options.corpus), inputs.file_text(options.answer)
    given = {name: value for name in settings.CHOICES if (value := getattr(options, name))}
    chosen = settings.choose(options.convention or "gpt2", **given)
    fixed = settings.CHOICES if options.convention else given
    corpus = inputs.counts(text) if options.counts else text
    return finish(homework.check(corpus, chosen, answer, fixed))


def _summary(report: Report) -> CheckSummary:
    fault = report["fault"]
    leaders = fault["leaders"] if fault else []
    return {
        "verdict": report["verdict"],
        "right": report["right"],
        "sentence": report["sentence"],
        "legal": report["legal"],
        "settings": report["settings"],
        "tie_rules": report["tie_rules"],
        "conventions": report["conventions"],
        "step": fault["step"] if fault else None,
        "line": fault["line"] if fault else None,
        "counts": [{"pair": chips_name(row["pair"]), "count": row["count"]} for row in leaders],
    }
