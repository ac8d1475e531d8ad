"""The plan, Today and Memory, as a student uses them."""

import datetime as dt
import re

import pytest
import pytest_asyncio
from playwright.async_api import expect

from studybus.contracts.agenda import Exam
from studybus.contracts.history import CHANGE_FACTS, FactChanges
from tests.browser.pages import button, faults_of
from tests.support.bus import eventually
from tests.support.website import STUDY_SERVICES, finish, shared_website

pytestmark = [pytest.mark.asyncio(loop_scope="module"), pytest.mark.timeout(300)]


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def website(tmp_path_factory):
    async with shared_website(tmp_path_factory, *STUDY_SERVICES, embeddings="off") as website:
        yield website


async def planned(learner, message="My exam is in 9 days and I have an hour a day"):
    await learner.post("/sample")
    return (await finish(learner, thread="t", steps=[{"agent": "planner", "message": message}]))["artifacts"][0]


async def test_today_plans_to_the_remembered_exam_and_starts_a_tasks_questions(page, learner):
    await learner.post("/sample")
    exam = dt.datetime.now(dt.UTC).date() + dt.timedelta(days=6)
    await learner.bus.call(CHANGE_FACTS, FactChanges(remember=[Exam.new(exam).fact()]))
    await page.goto("/#/today")
    await button(page, "Make a plan").click()
    await expect(page.locator(".plan")).to_contain_text("tasks done")
    assert [each.exam_date for each in await learner.bus.plans.current()] == [exam]

    await page.goto("/#/today")
    main = page.locator("main")
    await expect(main).to_contain_text("minutes left today")
    await main.get_by_role("checkbox").first.check()
    await main.get_by_role("checkbox").last.check()
    await expect(main).to_contain_text("All done for today")
    await expect(main.get_by_role("checkbox").last).to_be_focused()
    await button(main.locator(".tasks"), "Start").click()
    await expect(page.locator("main .exchange")).to_have_attribute("data-status", "done")
    await expect(page.locator("main .tile")).to_contain_text(re.compile(r"\d+ questions"))


async def test_a_plan_outlives_its_thread_is_adjusted_and_is_saved_as_it_stands(page, learner):
    await planned(learner)
    await learner.delete("/threads/t")
    await page.goto("/#/today")
    await page.get_by_role("link", name="Whole plan").click()
    panel = page.locator(".panel")
    await panel.locator(".tasks input").first.check()
    await expect(panel).to_contain_text(re.compile(r"1 of \d+ tasks done"))
    await panel.get_by_label("Hours a day").fill("0.75")
    await panel.get_by_label("Sunday", exact=True).check()
    await panel.get_by_label("Skip a section").fill("Osmosis")
    await button(panel, "Refit").click()
    await expect(button(panel, "Stop skipping: Osmosis")).to_be_visible()
    await expect(button(panel, "Refit")).to_be_focused()
    assert await faults_of(page) == []
    async with page.expect_download() as saving:
        await button(panel, "Save as Markdown").click()
    saved = (await (await saving.value).path()).read_text()
    assert all(words in saved for words in ("- [x]", "up to 45 minutes a day", "Kept free: Sundays", "“Osmosis”"))

    await page.goto("/#/memory")
    await expect(page.locator("main .rows")).to_contain_text("Studies 45 minutes a day")
    assert await faults_of(page) == []


async def test_what_was_deleted_elsewhere_is_caught_up_with(page, learner):
    plan = await planned(learner)
    await page.goto("/#/memory")
    await expect(page.locator("main .rows li")).to_have_count(2)
    await learner.bus.forget("exam")
    await page.get_by_role("button", name="Forget: Exam").click()
    await expect(page.locator("main .rows li")).to_have_count(1)

    await page.goto("/#/today")
    box = page.locator("main").get_by_role("checkbox").first
    await expect(box).to_be_visible()
    await learner.bus.plans.drop(plan["id"])
    await box.click()
    await expect(page.get_by_text("No plan yet")).to_be_visible()
    await expect(page.locator(".toast")).to_contain_text("changed elsewhere")


async def test_today_is_redrawn_at_midnight(page, learner):
    await page.clock.install(time="2030-03-04T12:00:00")
    await page.goto("/#/today")
    await expect(page.locator("main .lead")).to_contain_text("Monday")
    await planned(learner)
    await page.clock.fast_forward("24:00:00")
    await expect(page.locator("main .lead")).to_contain_text("Tuesday")
    await expect(page.get_by_role("link", name="Whole plan")).to_be_visible()


async def test_a_follow_up_keeps_its_threads_course(page, learner):
    for course in ("Botany", "Latin"):
        await learner.post("/documents", params={"name": "a.md", "course": course}, content=f"{course} is a subject.")
    await finish(learner, thread="t", course="Botany", steps=[{"agent": "planner", "message": "my plan"}])
    await page.goto("/#/thread/t")
    await page.get_by_label("Course", exact=True).select_option("Latin")
    await page.get_by_label("Your request").fill("show my plan")
    await page.keyboard.press("Enter")

    async def courses():
        return [each.course for each in (await learner.bus.thread("t")).exchanges][1:]

    assert await eventually(courses) == ["Botany"]
