import pytest
from playwright.async_api import expect

from tests.browser.pages import button, faults_of
from tests.support.pictures import picture_bytes

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_a_photo_goes_with_the_request_and_a_file_that_is_none_is_refused(page, learner):
    await page.goto("/#/new")
    chooser = page.locator(".composer input[type=file]")
    await chooser.set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": b"words"})
    await expect(page.get_by_text("That is not a picture")).to_be_visible()
    await chooser.set_input_files({"name": "b.png", "mimeType": "image/png", "buffer": picture_bytes()})
    await expect(button(page, "Remove the photo")).to_be_visible()
    assert await faults_of(page) == []
    await button(page, "Send").click()
    await expect(page.locator("main .exchange")).not_to_have_attribute("data-status", "open")
    await page.reload()
    await expect(page.locator("main .exchange").get_by_alt_text("Your photo")).to_have_js_property("naturalWidth", 40)
    await expect(button(page, "Remove the photo")).to_have_count(0)
