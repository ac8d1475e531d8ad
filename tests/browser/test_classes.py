import pytest
import pytest_asyncio
from playwright.async_api import expect

from tests.browser.conftest import page_of
from tests.browser.pages import button, faults_of, misfits_of
from tests.support.campus import TEACHERS, campus_website, sign_in

pytestmark = pytest.mark.asyncio(loop_scope="module")
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
NAME = "Seas <i>& shores"


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def website(tmp_path_factory):
    async with campus_website(tmp_path_factory, "history", "library", "reviewer", "planner") as running:
        yield running


async def add(page, name, text):
    await page.locator(".drop-zone input").set_input_files({"name": name, "mimeType": "text/plain", "buffer": text})
    await expect(page.locator(".uploads .good").filter(has_text=name)).to_be_visible()


async def test_a_class_from_its_creation_through_a_link_on_a_phone_to_its_end(browser, website):
    async with page_of(browser, website) as teacher, page_of(browser, website, **PHONE) as student:
        await sign_in(teacher, "t1", "The Teacher", [TEACHERS], at="/#/library")
        await teacher.get_by_label("Add to course").fill(NAME)
        await add(teacher, "tides.md", b"Tides rise twice a day.")
        await teacher.get_by_role("link", name="Classes").click()
        await teacher.get_by_label("The course’s name").fill(NAME)
        assert await faults_of(teacher) == []
        await button(teacher, "Create").click()
        await expect(teacher.get_by_role("dialog")).to_contain_text("members will be able to read: tides.md")
        await button(teacher, "Share and create").click()
        await expect(teacher.locator("h1")).to_have_text(NAME)
        await add(teacher, "waves.md", b"Wind makes waves.")
        await expect(teacher.locator("main")).to_contain_text("Members can read 2 documents.")
        link = await teacher.get_by_label("Link", exact=True).input_value()

        await sign_in(student, "s1", "A <b>Student", at=link)
        await expect(student.locator("h1")).to_have_text(f"Join {NAME}")
        await expect(student.locator("main")).to_contain_text("They never see your threads, notes")
        assert await misfits_of(student) + await faults_of(student) == []
        await button(student, "Join the class").tap()
        await expect(student.locator("main")).to_contain_text("2 documents from the teacher.")
        assert await misfits_of(student) + await faults_of(student) == []
        await button(student, "Open in the library").tap()
        await add(student, "mine.md", b"Tides are dull.")
        await expect(student.locator("li.document")).to_have_count(3)
        await expect(student.locator("li.document").filter(has_text="From the class")).to_have_count(2)
        await expect(student.locator(".document-tools")).to_have_count(1)

        await teacher.reload()
        await expect(teacher.locator(".members")).to_contain_text("A <b>Student")
        assert await faults_of(teacher) == []
        await button(teacher, "Remove A <b>Student").click()
        await expect(teacher.get_by_role("dialog")).to_contain_text("Their marks leave the report")
        await button(teacher, "Remove").click()
        await expect(teacher.locator("main")).to_contain_text("Nobody has joined yet")
        await student.goto(link)
        await expect(student.locator("main")).to_contain_text("You were removed")

        await button(teacher, "Renew the code").click()
        await button(teacher, "Renew").click()
        await expect(teacher.get_by_label("Link", exact=True)).not_to_have_value(link)
        await student.get_by_role("link", name="Your classes").tap()
        typed = student.get_by_label("The code or link from your teacher")
        await typed.fill(link)
        await expect(button(student, "Create")).to_have_count(0)
        await button(student, "Continue").tap()
        await expect(student.locator("main [role=alert]")).to_contain_text("No class has that code.")
        assert await misfits_of(student) == []
        await typed.fill((await teacher.locator(".class-code").inner_text()).lower().replace("-", " "))
        for name in ("Continue", "Join the class", "Leave the class", "Leave"):
            await button(student, name).tap()
        await expect(student.locator("h1")).to_have_text("Classes")
        await student.goto("/#/library")
        await expect(student.locator("li.document a")).to_have_text(["mine.md"])

        await button(teacher, "Delete the class").click()
        await button(teacher, "Delete").click()
        await expect(teacher.locator("h1")).to_have_text("Classes")
        await expect(teacher.locator("li.document")).to_have_count(0)
