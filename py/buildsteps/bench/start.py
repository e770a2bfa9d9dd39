"""The first and a repeat visit, beside Pyodide as npm ships it."""

from collections.abc import Iterator
from statistics import median

from playwright.sync_api import BrowserContext

from buildsteps.bench.figures import Row, in_turns
from buildsteps.bench.lab import Lab, warm_up

BARE = "bench/bare.html"
ROUNDS = 9


def measure(lab: Lab) -> Iterator[Row]:
    tokens, sent = [], []

    def first(path: str) -> float:
        lab.host.sent = 0
        with lab.visit(path) as page:
            ready: float = page.evaluate("probe.ready")
            if path != BARE:
                sent.append(lab.host.sent / 1e6)
                tokens.append(page.evaluate("probe.firstTokens"))
        return ready

    visits = {"ours": lambda: first(""), "bare": lambda: first(BARE)}
    in_turns(visits, rounds=1)  # The host compresses each file on first use.
    tokens.clear()
    ours, bare = in_turns(visits, ROUNDS).values()
    yield Row("first visit, until Python answers", ours, bare, "bare Pyodide", 0.7)
    yield Row("first visit, until tokens are painted", median(tokens), bare, "bare Pyodide", 0.1)
    yield Row("first visit, sent until Python answers", median(sent), 9, "budget", 1, "MB")
    with lab.profile() as profile:
        url = lab.host.url
        visits = {"ours": lambda: _again(profile, url), "bare": lambda: _again(profile, url + BARE)}
        in_turns(visits, rounds=1)
        ours, bare = in_turns(visits, ROUNDS).values()
    yield Row("repeat visit", ours, bare, "bare Pyodide, cached", 0.45)


def _again(profile: BrowserContext, url: str) -> float:
    with profile.new_page() as page:
        page.goto(url, wait_until="commit")
        ready: float = page.evaluate("probe.ready")
        if not url.endswith(BARE):
            warm_up(page)
        return ready
