import pytest
import pytest_asyncio
from playwright.async_api import expect

from tests.browser.conftest import page_of
from tests.browser.pages import button, faults_of
from tests.support.campus import campus_website, sign_in

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def website(tmp_path_factory):
    async with campus_website(tmp_path_factory, "history", "library") as running:
        yield running


async def test_from_a_cancelled_login_through_a_real_one_to_signing_out(browser, website):
    async with page_of(browser, website) as page:
        await page.goto("/#/settings")
        await button(page, "Sign in with your school account").click()
        await button(page, "Cancel").click()
        await expect(page.locator(".sign-in")).to_contain_text("You were not signed in.")
        await expect(page).to_have_url("/#/settings")
        assert await faults_of(page) == []

        await sign_in(page, "s1", "Student <One>", at="/#/settings")
        await expect(page.locator("main")).to_contain_text("Signed in as Student <One>")
        [secret] = [each["value"] for each in await page.context.cookies() if each["name"] == "studybus_token"]

        await button(page, "Sign out").click()
        await button(page, "Yes, sign out").click()
        await button(page, "Sign in with your school account").click()
        await expect(page.get_by_label("Account")).to_be_visible()
    async with website.client(secret) as copy:
        assert (await copy.get("/threads")).status_code == 401
