"""Browser tests run against build/site, which `python build.py site` brings up to date."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from buildsteps.tools import browser_on_path, is_root
from buildsteps.workspace import SITE
from driving import Lab
from hosting import hosted, hosted_files, rebundled

PATIENCE_MS = 60_000  # Python starts slowly on a busy machine.
_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    # Each test starts Python afresh. Without these, half of its time goes on a GPU made of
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
def browser():
    expect.set_options(timeout=PATIENCE_MS / 2)
    with sync_playwright() as playwright:
        path = browser_on_path()
        launched = playwright.chromium.launch(
            executable_path=path,
            # Root can have no sandbox, and some systems allow one only to their own browser.
            chromium_sandbox=bool(path) and not is_root(),
            args=_FLAGS,
        )
        yield launched
        launched.close()


@pytest.fixture
def page(browser, request):
    """A page in a fresh context. An uncaught error in it fails the test."""
    context = browser.new_context(
        viewport={"width": 1366, "height": 650},
        reduced_motion="reduce",
        permissions=["clipboard-read", "clipboard-write"],
        service_workers=getattr(request, "param", "block"),
    )
    context.set_default_timeout(PATIENCE_MS)
    errors = []
    context.on("weberror", lambda event: errors.append(event.error.stack or event.error.message))
    yield context.new_page()
    context.close()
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
