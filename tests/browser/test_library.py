"""The library screen, and what a citation opens on."""

import io
import re

import pytest
import pytest_asyncio
from playwright.async_api import expect

from tests.browser.pages import ask_to_the_end, button, faults_of
from tests.library.decks import deck_with_a_picture
from tests.support.speech import hear_as, tone, wav_of
from tests.support.website import finish, pdf_of, shared_website, upload

pytestmark = [pytest.mark.asyncio(loop_scope="module"), pytest.mark.timeout(300)]
DROP_FOLDERS = """(folders) => {
  const file = ([name, text]) => ({ name, file: (give) => give(new File([text], name)) });
  const folder = ([name, files]) => {
    const batches = [Object.entries(files).map(file), []];
    return { name, isDirectory: true, createReader: () => ({ readEntries: (give) => give(batches.shift()) }) };
  };
  const items = Object.entries(folders).map((each) => ({ kind: "file", webkitGetAsEntry: () => folder(each) }));
  dispatchEvent(Object.assign(new Event("drop"), { dataTransfer: { types: ["Files"], items } }));
}"""


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def website(tmp_path_factory):
    services = ("history", "router", "library", "tutor", "analyst", "critic", "reviewer")
    async with shared_website(tmp_path_factory, *services, ocr=False) as running:
        yield running


def file(name, text):
    return {"name": name, "mimeType": "", "buffer": text.encode()}


async def shelf(learner):
    documents = learner.bus.documents
    return {(each.course, each.name): (await documents.show(each.id)).text for each in await documents.list()}


async def test_a_corrected_file_under_all_courses_is_asked_about_replaces_and_is_undone(page, learner):
    await upload(learner, "notes.md", b"Tides rise twice a week.", course="Sea")
    await page.goto("/#/library")
    await page.set_input_files("input[type=file]", file("notes.md", "Tides rise twice a day."))
    await expect(button(page, "Keep both")).to_be_visible()
    assert await faults_of(page) == []
    await button(page, "Replace the one in Sea").click()
    await expect(page.locator(".uploads .good")).to_contain_text("Replaced")
    assert await shelf(learner) == {("Sea", "notes.md"): "Tides rise twice a day."}
    await button(page, "Undo").click()
    await expect(page.locator(".uploads")).to_contain_text("earlier version is back")
    assert await shelf(learner) == {("Sea", "notes.md"): "Tides rise twice a week."}

    async with page.expect_file_chooser() as choosing:
        await button(page, "Replace notes.md").click()
    await (await choosing.value).set_files(file("final.md", "Tides rise daily."))
    await expect(page.locator("li.document")).to_contain_text("version 4")
    assert await shelf(learner) == {("Sea", "notes.md"): "Tides rise daily."}
    await page.locator("li.document").get_by_role("button", name="Change").click()
    await button(page, "Undo the last replacement").click()
    await expect(page.locator(".uploads")).not_to_contain_text("Replaced")


async def test_dropped_folders_all_stay_and_refusals_stay_listed_until_dismissed(page, learner):
    await page.goto("/#/library")
    await expect(page.locator(".drop-zone")).to_be_visible()
    weeks = {"week3": {"notes.md": "Tides rise.", "run.exe": "MZ", "blank.txt": " "}, "week4": {"notes.md": "Dunes."}}
    await page.evaluate(DROP_FOLDERS, weeks)
    await expect(page.locator("li.document a")).to_have_text(["week3/notes.md", "week4/notes.md"])
    await expect(page.locator(".uploads li", has_text="Skipped")).to_contain_text("run.exe")
    await expect(page.locator(".uploads .bad")).to_contain_text("blank.txt")
    await page.evaluate(DROP_FOLDERS, {"week5": {"maps.md": "Cliffs fall."}})
    await expect(page.locator("li.document")).to_have_count(3)
    await page.evaluate(DROP_FOLDERS, {"week6": {"maps.md": "Rivers bend."}})
    await button(page, "Keep both").click()
    await expect(page.get_by_role("link", name="week6/maps.md")).to_be_visible()
    await page.reload()
    await button(page, "Dismiss: blank.txt").click()
    await page.reload()
    await expect(page.locator("li.document")).to_have_count(4)
    await expect(page.locator(".uploads li")).to_have_count(0)


async def test_a_role_is_set_a_document_moved_and_its_course_renamed(page, learner):
    for name, course in (("a.md", "Sea"), ("b.md", None)):
        await upload(learner, name, b"Tides rise.", **({"course": course} if course else {}))
    await page.goto("/#/library")
    await button(page, "Change b.md").click()
    await page.get_by_label("Exam paper").check()
    await page.locator("dialog").get_by_label("Course").fill("sea")
    assert await faults_of(page) == []
    await button(page, "Save").click()
    await expect(page.locator("main h2")).to_have_text(["Sea"])
    await expect(page.locator("li.document .tag")).to_have_text("Exam paper")
    await expect(button(page, "Change b.md")).to_be_focused()
    await page.locator("select.course").select_option("Sea")
    await button(page, "Rename the course Sea").click()
    await page.get_by_label("Name", exact=True).fill("Oceans / 2")
    await page.keyboard.press("Enter")
    await expect(page.locator("main h2")).to_have_text(["Oceans / 2"])
    await expect(page.locator("select.course")).to_have_value("Oceans / 2")


async def test_the_screen_catches_up_with_a_document_that_was_removed_elsewhere(page, learner):
    for name in ("a.md", "b.md"):
        await upload(learner, name, b"Tides rise.")
    await page.goto("/#/library")
    await button(page, "Change a.md").click()
    await learner.bus.documents.remove("a.md")
    await button(page, "Save").click()
    await expect(page.locator(".toast")).to_have_text("That document is no longer in your library.")
    await expect(page.locator("li.document a")).to_have_text(["b.md"])
    await learner.bus.documents.remove("b.md")
    await page.get_by_role("link", name="b.md").click()
    await expect(page.locator(".panel")).to_contain_text("That document is no longer in your library.")
    await expect(page.locator("li.document")).to_have_count(0)


async def test_a_pdf_citation_opens_on_its_page_with_the_words_marked(page, learner):
    await upload(learner, "sea.pdf", pdf_of("Dunes move with the wind.", "A neap tide is the weakest tide of all."))
    await ask_to_the_end(page, "What is a neap tide?")
    await button(page, "Source 1").click()
    await expect(page.get_by_role("img", name="Page 2, with the quoted words marked")).to_be_in_viewport()
    assert await faults_of(page) == []


async def test_a_slide_is_cited_as_a_slide_and_shows_its_figure(page, learner):
    await upload(learner, "sea.pptx", deck_with_a_picture())
    await ask_to_the_end(page, "What is a neap tide?")
    await expect(page.locator(".artifact figcaption")).to_contain_text("sea.pptx · slide 2")
    await button(page, "Source 1").click()
    await expect(page.locator("dialog header + p")).to_contain_text("slide 2")
    await expect(page.locator("dialog figure img")).to_have_js_property("naturalWidth", 400)
    assert await faults_of(page) == []


async def test_a_citation_of_a_recording_gives_the_minute_and_plays_from_there(page, learner, monkeypatch):
    said = [(0, 9, "Dunes move with the wind, grain by grain. " * 4), (65, 69, "A neap tide is the weakest tide.")]
    hear_as(monkeypatch, 80, *said)
    await learner.bus.documents.add_stream("talk.wav", io.BytesIO(wav_of(tone(80))))
    await ask_to_the_end(page, "What is a neap tide?")
    await button(page, "Source 1").click()
    await expect(page.locator("dialog header + p")).to_have_text("1:05")
    await expect(page.locator("dialog audio")).to_have_js_property("duration", 80)
    assert await page.locator("dialog audio").evaluate(
        "(sound) => sound.played.length ? sound.played.start(0) : sound.currentTime"
    ) == pytest.approx(65, abs=1)


async def test_a_citation_of_pasted_text_opens_on_the_passage(page, learner):
    content = "A neap tide is the weakest tide of the month. It comes when the Sun and the Moon pull at right angles."
    end = await finish(learner, thread="pasted", steps=[{"agent": "analyst", "content": content}])
    assert end["status"] == "done"
    await page.goto("/#/thread/pasted")
    await page.get_by_role("button", name=re.compile(r"^Source 1")).first.click()
    await expect(page.locator("dialog .passage")).to_have_text(content)
    await expect(page.locator("dialog mark")).to_be_visible()


async def test_a_citation_with_an_equation_shows_it_set_and_marked(page, learner):
    notes = r"The tidal range is the difference $\sqrt{h} - l$ between high water and low water."
    await learner.bus.documents.add_stream("range.md", io.BytesIO(notes.encode()))
    await finish(learner, thread="maths", steps=[{"agent": "tutor", "topic": "tidal range"}])
    await page.goto("/#/thread/maths")
    await page.get_by_role("button", name=re.compile(r"^Source 1")).first.click()
    await expect(page.locator("dialog mark math msqrt")).to_be_attached()
    await expect(page.locator("dialog .passage")).not_to_contain_text("sqrt")
