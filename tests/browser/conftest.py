import contextlib
import os
import shutil

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright, expect

from tests.browser.pages import PATIENCE_MS

NAMES = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
# Browsers trust loopback as they do HTTPS. Under this name it is plain HTTP to them, as on a school's network.
PLAIN_HOST = "studybus.test"
expect.set_options(timeout=PATIENCE_MS)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    program = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, NAMES)), None)
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed: run scripts/test-tools.sh")
    async with async_playwright() as playwright:
        flags = [*QUIET.split(), "--disable-sync", f"--host-resolver-rules=MAP {PLAIN_HOST} 127.0.0.1"]
        yield await playwright.chromium.launch(executable_path=program, args=flags)


@pytest_asyncio.fixture(loop_scope="module")
async def learner(website):
    async with website.learner() as client:
        yield client


@contextlib.asynccontextmanager
async def page_of(browser, website, token=None, **device):
    """The test fails on any script error, breach of the content policy or call to another site."""
    faults, own = [], (website.url, getattr(website, "issuer", website.url))
    device = {"viewport": {"width": 1360, "height": 820}} | device
    async with await browser.new_context(base_url=website.url, reduced_motion="reduce", **device) as context:
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda fault: faults.append(fault.error.stack))
        context.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        context.on(
            "request",
            lambda call: call.url.startswith("http") and not call.url.startswith(own) and faults.append(call.url),
        )
        if token:
            await context.add_cookies([{"name": "studybus_token", "value": token, "url": website.url}])
        yield await context.new_page()
    assert faults == []


@pytest_asyncio.fixture(loop_scope="module")
async def page(browser, website, learner):
    """Signed in."""
    async with page_of(browser, website, learner.token) as signed_in:
        yield signed_in
