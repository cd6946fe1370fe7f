import shutil

import pytest

from tests.needs import need

pytest_plugins = ["tests.model_server.fixtures", "tests.site_fixtures"]


@pytest.fixture(scope="module")
def browser():
    """Playwright's event loop blocks async tests, so it lives for one module at a time."""
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("google-chrome")
    need(chromium, "Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
