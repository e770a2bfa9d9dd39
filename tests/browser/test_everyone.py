"""No axe violation in any view, and nothing that scrolls sideways on a phone."""

import pytest

from buildsteps.workspace import MODULES
from screens import SIDEWAYS, STATES

_AXE = """async () => (await axe.run({ resultTypes: ["violations"] })).violations.map(
    ({ id, nodes }) => `${id}: ${nodes[0].target} ${nodes[0].failureSummary}`)"""


@pytest.mark.parametrize(("scheme", "width"), [("light", 1366), ("dark", 360)])
def test_every_view(lab, scheme, width):
    page, faults = lab.page, []
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 700})
    lab.open().page.evaluate((MODULES / "axe-core/axe.min.js").read_text("utf-8"))

    def look(name):
        if found := page.evaluate(_AXE) + page.evaluate(SIDEWAYS):
            faults.extend(f"{name}: {fault}" for fault in found)

    for state in STATES:
        lab.open(**{"view": "tokenize", "present": 0} | state)
        look(str(state)[-70:])
    table = {"corpus_text": "low_ 5\nlower_ 2", "counts": 1, "split_pattern": r"\d"}
    lab.open(view="train", corpus="own", panel="save", **table).click("Settings")
    look("settings")
    lab.open(view="tokenize").click("Share")
    look("share")
    lab.click("Close").page.locator("#picker").click()
    lab.settle()
    look("picker")
    assert not faults, "\n".join(faults)
