"""Where the page cannot run at all, it says what to do."""

import pytest
from playwright.sync_api import expect

from buildsteps.workspace import ROOT, SITE


def expect_fatal(page, remedy):
    expect(page.locator("#fatal")).to_be_visible()
    expect(page.locator("#fatal")).to_contain_text(remedy)
    expect(page.locator("html")).to_have_attribute("data-engine", "failed")


@pytest.mark.parametrize("folder", [ROOT, SITE], ids=["source", "built"])
def test_opened_from_disk(page, folder):
    page.goto((folder / "index.html").as_uri())
    expect_fatal(page, "python build.py serve")


def test_without_webassembly(page, site_url):
    page.add_init_script("delete window.WebAssembly")
    page.goto(site_url)
    expect_fatal(page, "WebAssembly")


def test_a_module_that_does_not_load(page, site_url):
    page.route("**/chunk-*.js", lambda route: route.abort())
    page.goto(site_url)
    expect_fatal(page, "reload the page")
