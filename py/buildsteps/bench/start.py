"""The first and a repeat visit, beside Pyodide as npm ships it."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median

from playwright.sync_api import BrowserContext, Page

import bpelab
from buildsteps.bench.figures import Row
from buildsteps.bench.lab import Lab, warm_up
from buildsteps.bench.link import Link

BARE = "bench/bare.html"
ROUNDS = 9
SLOW_ROUNDS = 3  # The link sets most of that time, so it varies less.
OWN_TEXT = "Nobody has typed these words here before."
OWN_IDS = [str(token_id) for token_id in bpelab.load("gpt-4o").encode(OWN_TEXT)]

Figures = dict[str, float]


def measure(lab: Lab) -> Iterator[Row]:
    yield from on_loopback(lab)
    yield from on_a_slow_link(lab)
    yield from repeated(lab)


def on_loopback(lab: Lab) -> Iterator[Row]:
    def visit() -> Figures:
        with lab.visit() as page:
            ours = {name: page.evaluate(f"probe.{name}") for name in ("ready", "firstTokens")}
            ours["answer"] = _answer_own_text(page)
        with lab.visit(BARE) as page:
            return ours | {"bare": page.evaluate("probe.ready")}

    taken = _medians(visit, ROUNDS)
    bare = (taken["bare"], "bare Pyodide")
    yield Row("first visit, until Python answers", taken["ready"], *bare, 0.7)
    yield Row("first visit, until GPT-4o answers", taken["answer"], *bare)
    yield Row("first visit, until tokens are painted", taken["firstTokens"], *bare, 0.1)


def on_a_slow_link(lab: Lab) -> Iterator[Row]:
    def visit() -> Figures:
        lab.host.link = link = Link(bits_per_second=10e6, round_trip_seconds=0.04)
        with lab.visit() as page:
            ours = {"slider": page.evaluate("probe.rewind()"), "answer": _answer_own_text(page)}
            ours["sent"] = link.sent / 1e6
        # What the closed page was still being sent must not slow its peer.
        lab.host.link = Link(bits_per_second=10e6, round_trip_seconds=0.04)
        with lab.visit(BARE) as page:
            return ours | {"bare": page.evaluate("probe.ready")}

    taken = _medians(visit, SLOW_ROUNDS)
    lab.host.link = Link()
    work, bare = "first visit at 10 Mbit/s", (taken["bare"], "bare Pyodide")
    yield Row(f"{work}, until GPT-4o answers", taken["answer"], *bare, 1)
    yield Row(f"{work}, sent until then", taken["sent"], 7.5, "budget", 1, "MB")
    yield Row(f"{work}, until the slider works", taken["slider"], *bare, 0.12)


def repeated(lab: Lab) -> Iterator[Row]:
    def visit(profile: BrowserContext) -> Figures:
        with profile.new_page() as page:
            page.goto(lab.host.url, wait_until="commit")
            ours = {"answer": _answer_own_text(page), "ready": page.evaluate("probe.ready")}
            warm_up(page)
        with profile.new_page() as page:
            page.goto(lab.host.url + BARE, wait_until="commit")
            return ours | {"bare": page.evaluate("probe.ready")}

    with lab.profile() as profile:
        taken = _medians(partial(visit, profile), ROUNDS)
    bare = (taken["bare"], "bare Pyodide, cached")
    yield Row("repeat visit, until Python answers", taken["ready"], *bare, 0.45)
    yield Row("repeat visit, until GPT-4o answers", taken["answer"], *bare, 0.5)


def _answer_own_text(page: Page) -> float:
    time: float = page.evaluate("(given) => probe.answer(...given)", [OWN_TEXT, OWN_IDS])
    return time


def _medians(visit: Callable[[], Figures], rounds: int) -> Figures:
    """Each visit is ours and then the peer's, so that a busy spell slows both alike."""
    visit()  # This fills the caches. The host compresses each file on first use.
    taken = defaultdict(list)
    for _ in range(rounds):
        for name, figure in visit().items():
            taken[name].append(figure)
    return {name: median(figures) for name, figures in taken.items()}
