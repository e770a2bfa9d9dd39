"""Learn a tokenizer from a corpus, and save it."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

import bpelab
from bpelab.cli import inputs
from bpelab.cli.terminal import note
from bpelab.errors import BpeLabError
from bpelab.text.tables import word_counts
from bpelab.training.settings import CHOICES, CONVENTIONS

# Each is a keyword of bpelab.train, passed on only when it is given.
_KEYWORDS = ("merges", "vocab_size", "convention", "min_count", *CHOICES)


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="the corpus, or - for standard input")
    add("-o", "--output", metavar="OUT", required=True, help="a .json, .tiktoken or .txt file")
    add("--counts", action="store_true", help="FILE is a table of words and their counts")
    size = parser.add_mutually_exclusive_group(required=True)
    size.add_argument("--merges", type=int, metavar="N", help="how many merges to learn")
    size.add_argument("--vocab-size", type=int, metavar="N", help="or how many ids to end with")
    add("--min-count", type=int, metavar="N", help="stop when no pair is seen N times")
    add("--convention", choices=CONVENTIONS, help="a bundle of the settings below (default: gpt2)")
    for name, choices in CHOICES.items():
        add(f"--{name.replace('_', '-')}", choices=choices, help="in place of the convention's")


def run(options: Namespace) -> None:
    text = inputs.file_text(options.file)
    _check_output(Path(options.output), Path(options.file))
    if not text:
        raise BpeLabError("The corpus is empty. Give a file with some text in it.")
    keywords = {name: value for name in _KEYWORDS if (value := getattr(options, name)) is not None}
    try:
        training = bpelab.train(
            word_counts(text) if options.counts else text, progress=_show_progress, **keywords
        )
    finally:
        if sys.stderr.isatty():
            print("\r\x1b[K", end="", file=sys.stderr)
    training.tokenizer.save(options.output)
    learned = len(training.steps)
    if learned < (options.merges or 0):
        often = f" that is seen {options.min_count} times" if (options.min_count or 1) > 1 else ""
        note(f"Note: No pair{often} is left, so training ended early.")
    note(f"Saved {options.output}, with {learned:,} merge{'' if learned == 1 else 's'}.")


def _check_output(output: Path, corpus: Path) -> None:
    """Better now than after a long run."""
    if output.suffix.lower() not in (".json", ".tiktoken", ".txt"):
        raise BpeLabError(f"End {output} in .json, .tiktoken or .txt: that picks the format.")
    if not output.parent.is_dir():
        raise BpeLabError(f"There is no folder {output.parent}. Create it, or save elsewhere.")
    if output.exists() and corpus.exists() and output.samefile(corpus):
        raise BpeLabError(f"Saving to {output} would replace the corpus. Choose another name.")


def _show_progress(done: int, total: int) -> None:
    """A terminal gets one line that changes a hundred times; a log gets ten lines."""
    live = sys.stderr.isatty()
    parts = 100 if live else 10
    if done * parts // total > (done - 1) * parts // total:
        line = f"Training: {done:,} of {total:,}"
        print(f"\r{line}" if live else f"{line}\n", end="", file=sys.stderr, flush=True)
