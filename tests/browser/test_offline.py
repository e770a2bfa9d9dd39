import re

import pytest
from playwright.sync_api import expect

from bpelab.web import libraries
from buildsteps.bench.lab import SNAPSHOT_KEPT
from buildsteps.workspace import SITE, read_tree, write_tree
from driving import Lab
from hosting import copy_sources, hosted_files, rebundled

pytestmark = pytest.mark.parametrize("page", ["allow"], indirect=True, ids=["service worker"])


@pytest.fixture
def host(tmp_path):
    """A copy of the site on a server of its own."""
    with hosted_files(tmp_path / "site", read_tree(SITE)) as server:
        yield server


def test_after_one_visit_it_needs_no_network(page, host):
    lab = Lab(page, host.url).open(tokenizer="gpt2", text="Hello")
    lab.expect("#offline").to_contain_text("Works offline")
    problems = page.context.new_cdp_session(page).send("Page.getInstallabilityErrors")
    assert {each["errorId"] for each in problems["installabilityErrors"]} <= {"in-incognito"}
    assert page.evaluate(SNAPSHOT_KEPT)
    folder, host.folder = host.folder, host.folder / "nothing"
    page.context.set_offline(True)
    assert lab.reload().ids() == [15496]
    fetched = "async (path) => (await (await fetch(path)).arrayBuffer()).byteLength"
    for path in libraries.KEYS.values():
        assert page.evaluate(fetched, f"{path}?v=1") == (SITE / path).stat().st_size
    lab.open(view="train", corpus="hug", panel="code").click("Run")
    lab.expect("#verdict").to_contain_text("agrees")
    expect(lab.open(tokenizer="gpt-4").alert.first).to_contain_text("Check your connection")

    host.folder = folder
    page.context.set_offline(False)
    lab.click(re.compile("Fetch the other")).expect("#offline").to_contain_text("every tokenizer")
    host.folder = folder / "nothing"
    page.context.set_offline(True)
    assert lab.open(tokenizer="gpt-4", text="Hello").reload().ids() == [9906]


def test_a_new_release_is_used_whole_or_not_at_all(page, host, tmp_path):
    lab = Lab(page, host.url).open()
    lab.expect("#offline").to_be_visible()
    sources = copy_sources(tmp_path / "sources")
    for path, old, changed in [
        ("views/footer.js", b"Licences", b"New licences"),
        ("views/learn/learn.js", b"How text becomes", b"New: how text becomes"),
    ]:
        source = sources / "static/js" / path
        source.write_bytes(source.read_bytes().replace(old, changed))
    new = rebundled(sources)
    [lessons] = (path for path in new if path.endswith(".js") and b"New: how" in new[path])
    update = """async () => {
        const { installing } = await (await navigator.serviceWorker.ready).update();
        if (!installing) return;
        await new Promise((resolve, reject) => {
            installing.addEventListener("statechange", resolve);
            setTimeout(reject, 60_000, new Error("The release is still being installed."));
        });
    }"""

    write_tree(host.folder, {path: data for path, data in new.items() if path != lessons})
    page.evaluate(update)
    lab.open(view="learn").reload().expect("body").not_to_contain_text("New")

    write_tree(host.folder, new)
    page.evaluate(update)
    lab.reload().expect("footer").to_contain_text("A new release is ready")
    lab.expect("body").not_to_contain_text("New")
    lab.button("Reload with it").click()
    lab.expect("footer").to_contain_text("New licences")
    lab.expect("main").to_contain_text("New: how text becomes")
    assert len([name for name in page.evaluate("caches.keys()") if "release" in name]) == 1
