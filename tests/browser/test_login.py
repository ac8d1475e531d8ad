import pytest
import pytest_asyncio
from playwright.async_api import expect

from studybus.contracts.allowances import HOLD_CHARGE, Charge
from tests.browser.conftest import page_of
from tests.browser.pages import button, faults_of
from tests.support.campus import OPERATORS, campus_website, sign_in, signed_in
from tests.support.website import upload

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def website(tmp_path_factory):
    async with campus_website(
        tmp_path_factory, "history", "library", learner_daily_usd=1, storage_quota_mb=5
    ) as running:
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
        await expect(page.get_by_role("link", name="Learners")).to_have_count(0)
        [secret] = [each["value"] for each in await page.context.cookies() if each["name"] == "studybus_token"]

        await button(page, "Sign out").click()
        await button(page, "Yes, sign out").click()
        await button(page, "Sign in with your school account").click()
        await expect(page.get_by_label("Account")).to_be_visible()
    async with website.client(secret) as copy:
        assert (await copy.get("/threads")).status_code == 401


async def test_an_operator_finds_a_learner_who_is_at_the_cap(browser, website):
    async with signed_in(website, "s2", "Student <Two>") as student:
        await upload(student, "a.md", b"Tides rise. " * 2000)
        await student.bus.call(HOLD_CHARGE, Charge(id="a", cost_usd=1.05))
    async with page_of(browser, website) as page:
        await sign_in(page, "o1", "Operator One", [OPERATORS], at="/#/settings")
        await page.get_by_role("link", name="Learners").click()
        first = page.locator(".learners li").first
        for told in ("Student <Two>", "At the cap", "$1.05 of $1.00 today", "1 document", "0.02 MB of 5 MB"):
            await expect(first).to_contain_text(told)
        assert await faults_of(page) == []
        await page.get_by_label("Find").fill("operator")
        await expect(first).to_contain_text("Operator One")
        await page.goto("/#/model")
        await expect(page.locator("main")).to_contain_text("You have used $0 of your daily allowance of $1.00")
