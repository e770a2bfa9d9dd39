"""Opening each bundled vocabulary in the browser, beside reading its maker's file there."""

from collections.abc import Iterator
from functools import partial

from bpelab.formats.catalog import BUNDLED
from buildsteps.bench.figures import Row, in_turns
from buildsteps.bench.lab import Lab
from buildsteps.workspace import ORIGINALS

ROUNDS = 5


def measure(lab: Lab) -> Iterator[Row]:
    # Of the tokenizers that share a file, the first stands for all.
    by_file = {entry.file: entry for entry in reversed(BUNDLED)}
    with lab.visit("bench/vocabularies.html") as page:
        page.wait_for_load_state()
        page.evaluate("async () => { window.opening = await import('./vocabularies.js'); }")
        time = partial(page.evaluate, "(given) => opening.time(...given)")
        for entry in BUNDLED:
            if by_file[entry.file] is not entry or not (ORIGINALS / entry.download.file).exists():
                continue
            urls = {
                "prepared": f"/vocab/{entry.file}",
                "bundled": f"/originals/{entry.download.file}",
            }
            trials = {way: partial(time, [way, entry.name, url]) for way, url in urls.items()}
            ours, theirs = in_turns(trials, ROUNDS).values()
            yield Row(f"open the vocabulary of {entry.title}", ours, theirs, "its original", 1 / 3)
