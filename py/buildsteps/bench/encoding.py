"""o200k in the browser, beside the JavaScript tokenizers."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import geometric_mean, median

from buildsteps.bench import inputs
from buildsteps.bench.figures import Row
from buildsteps.bench.lab import Lab

NAMES = ("ours", "js-tiktoken", "gpt-tokenizer", "tiktoken WASM")
PAGES = 3
# Caches are empty in both. By the later passes, the browser has optimized the JavaScript.
PASSES = ("first pass", "warmed up", "warmed up")


def measure(lab: Lab) -> Iterator[Row]:
    texts = {"prose": inputs.prose(), "code": inputs.code(), "20 languages": inputs.languages()}
    taken: dict[tuple[str, str, str], list[float]] = defaultdict(list)
    for _ in range(PAGES):
        for key, time in _in_a_new_page(lab, texts):
            taken[key].append(time)
    times = {key: median(each) for key, each in taken.items()}
    for state in dict.fromkeys(PASSES):
        for kind in texts:
            ours, theirs = (times[state, kind, name] for name in NAMES[:2])
            yield Row(f"encode {kind}, {state}", ours, theirs, NAMES[1], 1 / 3)
        mean = {name: geometric_mean(times[state, kind, name] for kind in texts) for name in NAMES}
        for peer, most in zip(NAMES[2:], (1.25, None), strict=True):
            yield Row(f"geometric mean of the three, {state}", mean["ours"], mean[peer], peer, most)


def _in_a_new_page(lab: Lab, texts: dict[str, str]) -> Iterator[tuple[tuple[str, str, str], float]]:
    with lab.visit("bench/encoders.html") as page:
        page.wait_for_load_state()
        page.evaluate("async () => { window.encoders = await import('./encoders.js'); }")
        for state in PASSES:
            for kind, text in texts.items():
                for name in NAMES:
                    time = page.evaluate("(given) => encoders.time(...given)", [name, text])
                    yield (state, kind, name), time
                differing = page.evaluate("encoders.differing()")
                assert not differing, f"On {kind}, our ids are not those of {differing}"
