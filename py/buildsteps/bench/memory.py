"""Does memory level off? The end of a long sitting is compared with its middle."""

import re
from collections.abc import Iterator
from itertools import cycle

from playwright.sync_api import Page

from bpelab.formats import catalog
from buildsteps.bench import inputs
from buildsteps.bench.figures import Row
from buildsteps.bench.lab import Lab, settle, warm_up

SWITCHES = 50
EDITS = 200  # This many follow each switch of tokenizer.
SHOWN = 60  # The box holds this many characters. An edit adds one, and drops the first.


def measure(lab: Lab) -> Iterator[Row]:
    # Only words are kept, since an edit within a ruled line would change nothing.
    text = " ".join(re.findall(r"\w+", inputs.prose()))
    names = cycle([*(entry.name for entry in catalog.BUNDLED), "trained"])
    marks = []
    with lab.visit() as page:
        warm_up(page)
        for switch in range(1, SWITCHES + 1):
            page.evaluate("(name) => { location.hash = `v=1&tokenizer=${name}`; }", next(names))
            page.wait_for_timeout(50)
            settle(page)
            starts = range(switch * EDITS, (switch + 1) * EDITS)
            texts = [text[at : at + SHOWN] for at in starts]
            calls = page.evaluate("(texts) => probe.edit(texts)", texts)
            assert calls >= 3 * EDITS, "Each edit must get its tokens, inspection and summary"
            if switch % (SWITCHES // 2) == 0:
                marks.append((_heap_megabytes(page), wasm_megabytes(page)))
    for kind, halfway, end in zip(("JavaScript heap", "WebAssembly memory"), *marks, strict=True):
        yield Row(f"{kind} after 10,000 edits, 50 switches", end, halfway, "halfway", 1.1, "MB")


def wasm_megabytes(page: Page) -> float:
    """It never shrinks, so this is also its peak."""
    return float(page.workers[-1].evaluate("wasmMemory.buffer.byteLength / 1e6"))


def _heap_megabytes(page: Page) -> float:
    session = page.context.new_cdp_session(page)
    page.evaluate("probe.calls.length = probe.longTasks.length = 0")
    session.send("HeapProfiler.collectGarbage")
    return float(session.send("Runtime.getHeapUsage")["usedSize"] / 1e6)
