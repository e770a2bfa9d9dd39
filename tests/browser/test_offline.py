import re
from threading import Thread

import pytest
from playwright.sync_api import expect

from bpelab.cli.server import SiteServer
from buildsteps import release
from buildsteps.workspace import ROOT, SITE, read_tree, write_tree
from driving import Lab

pytestmark = pytest.mark.parametrize("page", ["allow"], indirect=True, ids=["service worker"])


@pytest.fixture
def host(tmp_path):
    """A copy of the site on a server of its own."""
    write_tree(tmp_path, read_tree(SITE))
    with SiteServer(tmp_path, 0, base="/a/b/") as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def test_after_one_visit_it_needs_no_network(page, host):
    lab = Lab(page, host.url).open(tokenizer="gpt2", text="Hello")
    lab.expect("#offline").to_contain_text("Works offline")
    problems = page.context.new_cdp_session(page).send("Page.getInstallabilityErrors")
    assert {each["errorId"] for each in problems["installabilityErrors"]} <= {"in-incognito"}
    assert page.evaluate("""async () => {
        const { needsSnapshot, recallSnapshot } = await import("./static/js/runtime/installed.js");
        for (let turn = 0; turn < 600 && (await needsSnapshot()); turn++)
            await new Promise((go) => setTimeout(go, 100));
        return (await recallSnapshot())?.size;
    }""")
    folder, host.folder = host.folder, host.folder / "nothing"
    page.context.set_offline(True)
    assert lab.reload().ids() == [15496]
    lab.open(view="train", corpus="hug", panel="code").click("Run")
    lab.expect("#verdict").to_contain_text("agrees")
    expect(lab.open(tokenizer="gpt-4").alert.first).to_contain_text("Check your connection")

    host.folder = folder
    page.context.set_offline(False)
    lab.click(re.compile("Fetch the other")).expect("#offline").to_contain_text("every tokenizer")
    host.folder = folder / "nothing"
    page.context.set_offline(True)
    assert lab.open(tokenizer="gpt-4", text="Hello").reload().ids() == [9906]


def test_a_new_release_is_used_whole_or_not_at_all(page, host):
    lab = Lab(page, host.url).open()
    lab.expect("#offline").to_be_visible()
    files = read_tree(SITE) | {
        "index.html": (ROOT / "index.html").read_bytes(),
        "static/service-worker.js": (ROOT / "static/service-worker.js").read_bytes(),
    }
    del files["service-worker.js"]
    footer, lessons = "static/js/views/footer.js", "static/js/views/learn/learn.js"
    files[footer] = files[footer].replace(b"Licences", b"New licences")
    files[lessons] = files[lessons].replace(b"How text becomes", b"New: how text becomes")
    new = release.completed(files)
    update = """async () => {
        const { installing } = await (await navigator.serviceWorker.ready).update();
        while (installing?.state === "installing") await new Promise((go) => setTimeout(go, 20));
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
