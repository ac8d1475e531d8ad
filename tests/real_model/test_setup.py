"""From an empty home, through the model screen, to the real model's answer."""

import pytest
from playwright.async_api import expect

from studybus import saved_model
from tests.browser.conftest import browser, page_of  # noqa: F401
from tests.browser.pages import button
from tests.support.website import shared_website

pytestmark = [pytest.mark.real_model, pytest.mark.asyncio(loop_scope="module"), pytest.mark.timeout(900)]
SLOW = 600_000


async def test_a_model_that_is_chosen_on_the_page_answers(browser, env, tmp_path_factory):  # noqa: F811
    ollama, name = env["STUDYBUS_OPENAI_BASE_URL"].removesuffix("/v1"), env["STUDYBUS_MODEL"]
    services = ("history", "router", "library", "reviewer", "chat")
    async with (
        shared_website(tmp_path_factory, *services, auth="none", ollama_url=ollama) as website,
        page_of(browser, website) as page,
    ):
        await page.goto("/")
        await page.get_by_role("link", name="Choose a model").click()
        await page.get_by_role("radio", name="On this computer").check()
        await page.get_by_role("radio", name=f"{name}:latest Installed").check()
        await button(page, "Try it and save").click()
        await expect(page.get_by_role("link", name="Start studying").or_(page.locator(".notice.bad"))).to_be_visible(
            timeout=SLOW
        )
        await expect(page.locator("main")).to_contain_text(f"{name}:latest at 127.0.0.1")
        saved = saved_model.read(website.bus.settings.home)
        assert saved["STUDYBUS_CONTEXT_TOKENS"] == env["STUDYBUS_CONTEXT_TOKENS"]

        # The step is named, as this model is too small to route.
        await website.bus.client.ask(
            thread="t", steps=[{"agent": "chat", "message": "I am nervous about tomorrow. Say one kind sentence."}]
        )
        await page.locator(".threads a").click()
        await expect(page.locator("main .verdict")).to_contain_text("Your own model")
        await page.goto("/#/model")
        await expect(page.locator(".costs")).to_contain_text("1 request to a model")
