import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from serving import serving

NAMES = ("chromium", "chromium-browser", "google-chrome")
PATIENCE = 90_000  # milliseconds: a first move may have to compile its search


@pytest.fixture(scope="session")
def chromium():
    path = os.environ.get("REHYDRATE_CHROMIUM") or next(
        filter(None, map(shutil.which, NAMES)), None
    )
    if path is None:
        give_up = pytest.fail if os.environ.get("REHYDRATE_NEEDS_BROWSER") else pytest.skip
        give_up("no Chromium is on the PATH, and REHYDRATE_CHROMIUM names none")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
        yield browser
        browser.close()


@pytest.fixture
def served(tmp_path):
    with serving(tmp_path / "records") as running:
        yield running


@pytest.fixture
def blank_page(chromium):
    context = chromium.new_context(viewport={"width": 1280, "height": 800}, reduced_motion="reduce")
    context.set_default_timeout(PATIENCE)
    context.add_init_script("try { localStorage.setItem('rehydrate pace', 'Instant') } catch {}")
    yield context.new_page()
    context.close()


@pytest.fixture
def page(served, blank_page):
    """Fails its test on a console error that the test does not claim, or an outside request."""
    page = blank_page
    page.errors, asked = [], []
    page.on("console", lambda said: said.type == "error" and page.errors.append(said.text))
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    page.on("request", lambda request: asked.append(request.url))
    yield page
    assert page.errors == []
    assert [url for url in asked if not url.startswith(served.url)] == []
