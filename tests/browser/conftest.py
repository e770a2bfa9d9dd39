"""Browser tests run against build/site, which `python build.py site` brings up to date."""

import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from buildsteps.bench.lab import SNAPSHOT_KEPT
from buildsteps.tools import browser_on_path, is_root
from buildsteps.workspace import SITE
from driving import Lab
from hosting import hosted, hosted_files, rebundled

PATIENCE_MS = 60_000  # Python starts slowly on a busy machine.
_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    # Each test starts Python. Without these, half of its time goes on a GPU made of
    # software, and on optimizing WebAssembly that is about to be thrown away.
    "--disable-gpu",
    "--js-flags=--liftoff-only",
]


@pytest.fixture(scope="session")
def site_url():
    assert (SITE / "index.html").exists(), "Run `python build.py site` first."
    with hosted(SITE) as server:
        yield server.url


@pytest.fixture(scope="session")
def chromium():
    expect.set_options(timeout=PATIENCE_MS / 2)
    with sync_playwright() as playwright:
        yield playwright.chromium


@pytest.fixture(scope="session")
def browser(chromium):
    with chromium.launch(**_launch_options()) as launched:
        yield launched


@pytest.fixture(scope="session")
def visited_profile(chromium, site_url, tmp_path_factory):
    """A browser's profile that holds the site's snapshot of Python, and nothing else."""
    folder = tmp_path_factory.mktemp("profile")
    with chromium.launch_persistent_context(folder, **_launch_options()) as context:
        context.set_default_timeout(PATIENCE_MS)
        page = Lab(context.pages[0], site_url).open().page
        page.evaluate(SNAPSHOT_KEPT)
        origin = page.evaluate("origin")
        page.goto("about:blank")
        kinds = "service_workers,cache_storage,local_storage"
        context.new_cdp_session(page).send(
            "Storage.clearDataForOrigin", {"origin": origin, "storageTypes": kinds}
        )
    return folder


def _launch_options():
    path = browser_on_path()
    # Root can have no sandbox, and some systems allow one only to their own browser.
    has_sandbox = bool(path) and not is_root()
    return {"executable_path": path, "chromium_sandbox": has_sandbox, "args": _FLAGS}


@pytest.fixture
def page(chromium, browser, request, tmp_path_factory):
    """A page in a fresh context. An uncaught error in it fails the test.

    Under `lab`, Python resumes from a snapshot, which halves a test's time. Tests with a server
    of their own make a true first visit.
    """
    options = {
        "viewport": {"width": 1366, "height": 650},
        "reduced_motion": "reduce",
        "permissions": ["clipboard-read", "clipboard-write"],
        "service_workers": getattr(request, "param", "block"),
    }
    profile = tmp_path_factory.mktemp("profile")
    if "lab" in request.fixturenames:
        shutil.copytree(request.getfixturevalue("visited_profile"), profile, dirs_exist_ok=True)
        context = chromium.launch_persistent_context(profile, **options, **_launch_options())
    else:
        context = browser.new_context(**options)
    context.set_default_timeout(PATIENCE_MS)
    errors = []
    context.on("weberror", lambda event: errors.append(event.error.stack or event.error.message))
    yield context.pages[0] if context.pages else context.new_page()
    context.close()
    shutil.rmtree(profile)
    assert not errors


@pytest.fixture
def lab(page, site_url):
    """The page, not yet opened. Breaking its security policy fails the test."""
    opened = Lab(page, site_url)
    yield opened
    assert not opened.violations


@pytest.fixture
def site_with(tmp_path):
    """Gives the address of a site that offers the named modules. See `hosting.rebundled`."""
    with ExitStack() as stack:

        def serve(*modules):
            return stack.enter_context(hosted_files(tmp_path, rebundled(modules=modules))).url

        yield serve
