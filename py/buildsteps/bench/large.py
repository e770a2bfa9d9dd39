"""The largest text, corpus and tokenizer file, opened in the page as a person would."""

from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median
from time import monotonic

from playwright.sync_api import Page

from buildsteps.bench import inputs
from buildsteps.bench.figures import Row
from buildsteps.bench.inputs import MEGABYTE
from buildsteps.bench.lab import Lab, settle, warm_up
from buildsteps.bench.memory import wasm_megabytes

WATCHDOG_SECONDS = 30
ROUNDS = 3


def measure(lab: Lab) -> Iterator[Row]:
    text, corpus = (inputs.mixed(size * MEGABYTE).encode() for size in (5, 20))
    yield opened(lab, "5 MB of text, o200k", "tokenizer=o200k_base", open_text, text)
    yield from long_text(lab, text)
    yield opened(lab, "20 MB corpus, BPE", "view=train&corpus=own", open_corpus, corpus)
    tokenizer = inputs.tokenizer_file(64 * MEGABYTE)
    yield opened(lab, "64 MB tokenizer file", "", open_tokenizer, tokenizer)


def opened(lab: Lab, name: str, link: str, act: Callable[[Page, Path], None], data: bytes) -> Row:
    (file := lab.folder / "large.txt").write_bytes(data)
    with lab.visit(f"#v=1&{link}") as page:
        warm_up(page)
        start = monotonic()
        act(page, file)
        settle(page)
        cost = f"{monotonic() - start:.0f} s in all, {wasm_megabytes(page):.0f} MB"
        problems = page.get_by_role("alert").all_inner_texts()
        assert not problems, problems
        assert page.evaluate("probe.workers") == 1, "Python was restarted"
        longest = page.evaluate("Math.max(...probe.calls)") / 1000
    return Row(f"{name} ({cost}), longest call", longest, WATCHDOG_SECONDS, "watchdog", 1, "s")


def long_text(lab: Lab, data: bytes) -> Iterator[Row]:
    """Each round has a new page, so that nothing is cached."""
    (file := lab.folder / "large.txt").write_bytes(data)
    rounds = [(*_first_and_all(lab, file), _plain_encode(lab, data)) for _ in range(ROUNDS)]
    first, total, plain = (median(times) / 1000 for times in zip(*rounds, strict=True))
    yield Row("5 MB of text, until the first tokens", first, total, "every answer", 0.1, "s")
    yield Row("5 MB of text, until every answer", total, plain, "a plain `encode`", 2, "s")


def _first_and_all(lab: Lab, file: Path) -> tuple[float, float]:
    with lab.visit("#v=1&tokenizer=o200k_base") as page:
        warm_up(page)
        page.evaluate("probe.watchInput()")
        open_text(page, file)
        settle(page)
        return page.evaluate("probe.wait()"), page.evaluate("probe.sinceInput()")


def _plain_encode(lab: Lab, data: bytes) -> float:
    with lab.visit("bench/encoders.html") as page:
        page.wait_for_load_state()
        encode = "async (text) => (await import('./encoders.js')).time('ours', text)"
        return float(page.evaluate(encode, data.decode()))


def open_text(page: Page, file: Path) -> None:
    page.get_by_label("a file…").set_input_files(file)
    page.wait_for_selector(".text-card")


def open_corpus(page: Page, file: Path) -> None:
    page.get_by_label("Open a file…").set_input_files(file)
    page.wait_for_selector(".text-card")


def open_tokenizer(page: Page, file: Path) -> None:
    page.locator("#picker").click()
    page.get_by_label("Open its files…").set_input_files(file)
    page.wait_for_selector("dialog[open]", state="detached")
