"""The real agents, offline, as a student meets them."""

import contextlib
import html
import re
import sqlite3
import zipfile

import pytest
import pytest_asyncio
from markdown_it import MarkdownIt
from playwright.async_api import expect

from studybus import sample
from tests.browser.pages import ask_to_the_end, button, faults_of
from tests.support.agents import step
from tests.support.bus import eventually
from tests.support.pictures import picture_bytes
from tests.support.website import STUDY_SERVICES, finish, pdf_of, shared_website, upload

pytestmark = [pytest.mark.asyncio(loop_scope="module"), pytest.mark.timeout(300)]
QUOTE = "Osmosis is the movement of water across a membrane."


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def website(tmp_path_factory):
    trace_url = "https://traces.example.org/trace/{trace_id}"
    async with shared_website(tmp_path_factory, *STUDY_SERVICES, trace_url=trace_url) as running:
        yield running


async def test_from_sign_in_and_upload_to_a_citation_in_a_pdf(page, learner):
    await page.context.clear_cookies()
    await page.goto("/")
    for token in ("wrong", learner.token):
        await page.get_by_label("Your token").fill(token)
        await page.keyboard.press("Enter")
        await expect(
            page.get_by_text("wrong, expired or revoked" if token == "wrong" else "No language model")
        ).to_be_visible()
    assert await page.evaluate("document.cookie") == ""

    pdf = pdf_of("Cells are the smallest units of life.", f"Water matters to every cell. {QUOTE}")
    files = {"blank.txt": b"   ", "cells.pdf": pdf}
    await page.set_input_files("input[type=file]", [{"name": n, "mimeType": "", "buffer": b} for n, b in files.items()])
    await expect(page.locator(".uploads .bad")).to_contain_text("blank.txt")
    await expect(page.locator(".uploads .good")).to_contain_text("cells.pdf")
    await expect(button(page, "Summarise my notes")).to_be_visible()

    await ask_to_the_end(page, "What is osmosis?")
    await expect(page.locator(".badge.quoted")).to_have_text("Quoted from your material")
    await button(page, "Source 1").click()
    await expect(page.locator("dialog mark")).to_have_text(QUOTE.rstrip("."))
    await expect(page.locator("dialog .passage")).to_contain_text("Water matters")
    link = await page.get_by_role("link", name="Open the PDF at page 2").get_attribute("href")
    assert link.endswith("#page=2")
    assert await (await page.request.get(link)).body() == pdf

    await page.keyboard.press("Escape")
    await page.get_by_role("link", name="Timeline").click()
    await expect(page.locator(".hops")).to_contain_text("Critic")
    backend = page.get_by_role("link", name="Open in the tracing backend")
    await expect(backend).to_have_attribute("href", re.compile(r"^https://traces.example.org/trace/[0-9a-f]{32}$"))


async def test_a_quiz_is_graded_survives_a_reload_and_its_mistakes_are_reviewed_by_keyboard(page, learner):
    await page.goto("/")
    await button(page, "Try a sample chapter").click()
    await button(page, sample.REQUEST).click()
    await expect(page.locator(".option")).to_have_count(4)
    quiz = await learner.bus.artifact(re.search(r"artifact=(\w+)", page.url)[1])

    await page.locator(".option").nth(quiz.questions[0].answer_index - 1).click()
    await expect(page.locator(".feedback")).to_contain_text("Not quite")
    await expect(page.locator(".option.right")).to_contain_text(quiz.questions[0].key)
    await button(page, "Dispute this").click()
    await button(page, "Check it again").click()
    await expect(page.locator(".ruling .prose")).to_be_visible()

    await page.reload()
    await expect(page.locator(".stem")).to_contain_text("Question 2")
    await page.locator(".stem").focus()
    for question in quiz.questions[1:]:
        await page.keyboard.press("abcd"[question.answer_index])
        await expect(page.locator(".feedback.right")).to_be_focused()
        await page.keyboard.press("Enter")
    await expect(page.locator(".score")).to_contain_text(f"{len(quiz.questions) - 1} of {len(quiz.questions)}")

    await page.get_by_role("link", name="Review your cards").click()
    for rating, after in (("1", "1 to go"), ("3", "1 card done")):
        await expect(button(page, "Show the answer Space")).to_be_visible()
        await page.keyboard.press("Space")
        await expect(page.locator(".back")).to_contain_text(quiz.questions[0].key)
        await page.keyboard.press(rating)
        await expect(page.locator(".review")).to_contain_text(after)
    assert await learner.bus.study.cards(due=True) == []


async def test_a_plan_is_ticked_off_exported_and_remembered(page, learner):
    await learner.post("/sample")
    await ask_to_the_end(page, "My exam is in 9 days. Make me a study plan")
    await page.get_by_role("checkbox").first.check()
    await expect(page.locator(".plan")).to_contain_text(re.compile(r"1 of \d+ tasks done"))
    async with page.expect_download() as saving:
        await button(page, "Add to calendar").click()
    assert b"BEGIN:VEVENT" in (await (await saving.value).path()).read_bytes()

    await page.get_by_role("link", name="Today").click()
    await expect(page.locator("main").get_by_role("checkbox").first).to_be_checked()
    await button(page.locator("main"), "Read").first.click()
    await expect(page.locator(".panel h2")).to_have_text(sample.CHAPTER.name)

    await page.get_by_role("link", name="Memory").click()
    await page.get_by_role("button", name="Forget").click()
    await expect(page.get_by_text("Nothing yet")).to_be_visible()
    assert await learner.bus.memory() == []


async def test_text_saved_as_markdown_stays_text(page, learner):
    note = "A generic list is written List<String> and holds only strings, unlike <script>alert(1)</script> tags."
    await upload(learner, "java.txt", note.encode())
    await ask_to_the_end(page, "What is a generic list?")
    async with page.expect_download() as saving:
        await button(page, "Save as Markdown").click()
    shown = MarkdownIt("commonmark", {"html": True}).render((await (await saving.value).path()).read_text())
    assert html.escape(note) in shown
    assert not re.search("<(script|String)", shown)


async def test_bold_text_arrives_in_anki_as_bold(page, learner, tmp_path):
    await learner.post("/cards", json={"front": "What is **osmosis**?", "back": "List<String>"})
    await page.goto("/#/cards")
    async with page.expect_download() as saving:
        await button(page, "Export to Anki").click()
    with zipfile.ZipFile(await (await saving.value).path()) as package:
        notes = package.extract("collection.anki2", tmp_path)
    with contextlib.closing(sqlite3.connect(notes)) as collection:
        [(fields,)] = collection.execute("SELECT flds FROM notes")
    assert fields.split("\x1f")[:2] == ["What is <b>osmosis</b>?", "List&lt;String&gt;"]


async def test_a_course_narrows_the_page_and_its_requests(page, learner):
    await learner.bus.add(sample.CHAPTER)
    await page.goto("/#/library")
    await page.get_by_label("Add to course").fill("Física")
    await page.set_input_files("input[type=file]", {"name": "force.md", "mimeType": "", "buffer": b"Force is a push."})
    await expect(page.locator("li.document")).to_have_count(2)
    await page.get_by_label("Course", exact=True).select_option("Física")
    await expect(page.locator("li.document a")).to_have_text(["force.md"])
    await ask_to_the_end(page, "What is force?")
    [thread] = await eventually(learner.bus.threads)
    assert (await learner.bus.thread(thread.id)).exchanges[0].course == "Física"


async def test_no_screen_has_a_serious_accessibility_fault(page, learner):
    await page.goto("/")
    await expect(page.locator(".drop-zone")).to_be_visible()
    faults = {"first visit": await faults_of(page)}
    await learner.post("/sample")
    steps = step("tutor", topic="osmosis") + step("quiz", topic="osmosis", count=2) + step("planner", days=2)
    _, quiz, plan = (await finish(learner, id="r", thread="t", text="Osmosis", steps=steps))["artifacts"]
    screens = [
        (
            f"thread/t?artifact={quiz['id']}",
            f".option >> nth={(quiz['questions'][0]['answer_index'] + 1) % 4}",
            ".feedback",
        ),
        ("thread/t?trace=r", ".cite >> nth=0", "dialog mark"),
        ("thread/t?trace=r", "dialog .icon-button", ".hops"),
        (f"today?artifact={plan['id']}", None, ".week"),
        ("review", ".ratings .primary", ".back"),
        ("cards", None, ".card-list"),
        ("readiness", None, ".chart"),
        ("library", None, "li.document"),
        ("settings", None, ".segments"),
    ]
    for address, pressed, awaited in screens:
        await page.goto(f"/#/{address}")
        if pressed:
            await page.locator(pressed).click()
        await expect(page.locator(awaited).first).to_be_visible()
        faults[f"{address} {awaited}"] = await faults_of(page)
    assert {screen: found for screen, found in faults.items() if found} == {}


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
