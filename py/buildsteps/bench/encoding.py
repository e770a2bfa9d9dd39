"""o200k in the browser, beside the JavaScript tokenizers."""

from collections.abc import Iterator
from functools import partial
from statistics import geometric_mean

from buildsteps.bench import inputs
from buildsteps.bench.figures import Row, in_turns
from buildsteps.bench.lab import Lab

NAMES = ("ours", "js-tiktoken", "gpt-tokenizer", "tiktoken WASM")


def measure(lab: Lab) -> Iterator[Row]:
    texts = {"prose": inputs.prose(), "code": inputs.code(), "20 languages": inputs.languages()}
    taken = []
    with lab.visit("bench/encoders.html") as page:
        page.wait_for_load_state()
        page.evaluate("async () => { window.encoders = await import('./encoders.js'); }")
        for kind, text in texts.items():
            differing = page.evaluate("(text) => encoders.differing(text)", text)  # also warms up
            assert not differing, f"On {kind}, our ids are not those of {differing}"
            script = "(given) => encoders.time(...given)"
            trials = {name: partial(page.evaluate, script, [name, text]) for name in NAMES}
            taken.append(times := in_turns(trials, rounds=5))
            for peer, most in zip(NAMES[1:], (1 / 3, None, None), strict=True):
                yield Row(f"encode 200 KB of {kind}", times["ours"], times[peer], peer, most)
    means = {name: geometric_mean(times[name] for times in taken) for name in NAMES}
    for peer, most in zip(NAMES[2:], (1.25, None), strict=True):
        yield Row("encode, geometric mean", means["ours"], means[peer], peer, most)
