"""A teacher and two students, from signing in at a real OpenID provider to the class's report."""

import csv
import datetime as dt
from pathlib import Path

import pytest
import pytest_asyncio
from playwright.async_api import expect

from studybus import sample
from tests.browser.conftest import page_of
from tests.browser.pages import button, faults_of, misfits_of
from tests.reviewer.forms import Setter
from tests.support.campus import TEACHERS, campus_website, sign_in
from tests.support.website import STUDY_SERVICES

pytestmark = [pytest.mark.asyncio(loop_scope="module"), pytest.mark.timeout(300)]
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
NEXT_WEEK = dt.datetime.now(dt.UTC).date() + dt.timedelta(days=7)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def website(tmp_path_factory):
    async with campus_website(tmp_path_factory, *STUDY_SERVICES, Setter()) as running:
        yield running


def link(page, name):
    return page.get_by_role("link", name=name, exact=True)


async def set_up_class(teacher):
    """Gives the link to join it by."""
    await sign_in(teacher, "t1", "The Teacher", [TEACHERS], at="/#/classes")
    await teacher.get_by_label("The course’s name").fill("Intro")
    await button(teacher, "Create").click()
    await expect(teacher.locator("h1")).to_have_text("Intro")
    await teacher.locator("main input[type=file]").set_input_files(sample.CHAPTER)
    await expect(teacher.locator("main")).to_contain_text("Members can read 1 document.")
    await teacher.get_by_label("The exam’s date").fill(NEXT_WEEK.isoformat())
    await button(teacher, "Set the date").click()
    await expect(button(teacher, "Clear")).to_be_visible()
    return await teacher.get_by_label("Link").input_value()


async def prepare_and_assign(teacher):
    await teacher.get_by_label("Questions", exact=True).fill("3")
    await button(teacher, "Write questions").click()
    questions = teacher.locator(".set-question")
    await expect(questions).to_have_count(3)
    await button(teacher, "Edit, question 1").click()
    await teacher.get_by_label("Explanation").fill("Typed in the first tab")
    await teacher.get_by_label("Title").fill("Half a title")
    other = await teacher.context.new_page()
    await other.goto(teacher.url)
    await button(other, "Drop, question 3").click()
    await expect(other.locator(".set-question")).to_have_count(2)
    await other.close()
    await button(teacher, "Save").click()
    await expect(questions.first).to_contain_text("changed elsewhere, so nothing was saved")
    await expect(questions).to_have_count(2)
    await expect(teacher.get_by_label("Explanation")).to_have_value("Typed in the first tab")
    await expect(teacher.get_by_label("Title")).to_have_value("Half a title")
    await button(teacher, "Cancel").click()

    second = await questions.nth(1).locator(".prose").first.inner_text()
    await button(teacher, "Move up, question 2").click()
    await expect(questions.first).to_contain_text(second)
    await expect(teacher.locator(".badge.quoted")).to_be_visible()

    await button(teacher, "Edit, question 2").click()
    await teacher.get_by_label("Question", exact=True).fill("Which is <b>last</b>?")
    await teacher.get_by_label("D is right").check()
    assert await faults_of(teacher) == []
    await button(teacher, "Save").click()
    await expect(questions.nth(1)).to_contain_text("Edited, not checkedWhich is <b>last</b>?")
    await expect(teacher.locator(".badge.quoted")).to_have_count(0)
    key = await questions.first.locator(".key .letter").inner_text()

    await teacher.get_by_label("Title").fill("Week 1")
    await teacher.get_by_label("Due").fill(f"{NEXT_WEEK}T17:00")
    await button(teacher, "Assign to the class").click()
    await expect(teacher.locator(".state")).to_have_text("Assigned")
    return "ABCD".index(key)


async def join_and_answer(student, account, name, invitation, choices):
    await sign_in(student, account, name, at=invitation)
    await button(student, "Join the class").click()
    await expect(student.locator("main")).to_contain_text("Week 1")
    await student.goto("/#/today")
    await expect(student.locator("main")).to_contain_text("The Intro exam is in")
    await link(student, "Open: Week 1").click()
    for choice, onward in zip(choices, ("Next question", "See your score"), strict=True):
        await student.locator(".option:not([aria-disabled])").nth(choice).press("Enter")
        await button(student, onward).press("Enter")


async def test_a_teacher_and_two_students_go_from_sign_in_to_the_report(browser, website):
    async with (
        page_of(browser, website) as teacher,
        page_of(browser, website) as one,
        page_of(browser, website, **PHONE) as two,
    ):
        invitation = await set_up_class(teacher)
        key = await prepare_and_assign(teacher)
        await join_and_answer(one, "s1", "Student One", invitation, [key, 0])
        await expect(one.locator(".ring")).to_have_text("1 of 2")
        await expect(one.locator("main")).not_to_contain_text("Assigned to you")
        await join_and_answer(two, "s2", "=Student Two", invitation, [(key + 1) % 4, 0])
        await button(two, "Question 2, wrong").click()
        await button(two, "Dispute this").click()
        await two.get_by_label("Why is the key wrong?").fill("It is not in the chapter")
        await button(two, "Send to your teacher").click()
        await expect(two.locator(".ruling")).to_contain_text("Sent to your teacher")

        await teacher.goto("/#/today")
        await expect(teacher.locator("main")).to_contain_text("1 dispute to rule on")
        await link(teacher, "See the report: Week 1").click()
        marks = teacher.get_by_role("region", name="Marks by members").locator("tbody tr")
        await expect(marks).to_have_text(["=Student Two0 of 2", "Student One1 of 2"])
        await expect(teacher.locator("main")).to_contain_text("Commonest wrong answer (2 members)")
        await expect(teacher.get_by_role("region", name="Sections by members").locator(".stuck").first).to_contain_text(
            "○"
        )
        assert await faults_of(teacher) == []
        await expect(teacher.locator(".typed")).to_have_text("It is not in the chapter")
        await teacher.get_by_label("A note for them").fill("You are right.")
        await button(teacher, "Uphold").click()
        await button(teacher.locator("dialog"), "Uphold").click()
        await expect(marks).to_have_text(["=Student Two0 of 1", "Student One1 of 1"])
        async with teacher.expect_download() as saving:
            await button(teacher, "Gradebook (CSV)").click()
        rows = csv.DictReader(Path(await (await saving.value).path()).read_text("utf-8-sig").splitlines())
        assert [(row["Name"], row["Week 1: marks"]) for row in rows] == [("'=Student Two", "0"), ("Student One", "1")]

        await two.reload()
        await expect(two.locator(".ruling")).to_contain_text("You are right.")
        await two.goto("/#/today")
        await expect(two.locator("main")).to_contain_text("Your teacher withdrew question 2.")
        await one.goto(teacher.url)
        await expect(one.locator("main")).to_contain_text("Only the teacher")


async def test_an_assigned_exam_is_sat_and_its_written_answer_is_marked_on_a_phone(browser, website):
    bus = website.bus.client.for_learner("t2")
    taught = await bus.classes.create("Cells")
    await bus.for_learner("s3").classes.join(taught.code)
    exam = (await bus.ask(steps=[{"agent": "setter", "minutes": 10}])).artifacts[0]
    async with page_of(browser, website, **PHONE) as teacher, page_of(browser, website) as student:
        await sign_in(teacher, "t2", "Another Teacher", [TEACHERS], at=f"/#/today?artifact={exam.id}")
        await button(teacher, "Prepare it for Cells").click()
        await expect(teacher.locator(".set-question")).to_have_count(4)
        assert await misfits_of(teacher) == []
        await button(teacher, "Assign to the class").click()
        await expect(teacher.locator(".state")).to_have_text("Assigned")

        await sign_in(student, "s3", at="/#/today")
        await link(student, "Open: Mixed").click()
        await button(student, "Start the exam").click()
        await expect(student.locator(".stem")).to_contain_text("What builds proteins?")
        assert await faults_of(student) == []
        await button(student, "Question 4, open").click()
        await student.get_by_label("Your answer").fill("They give energy")
        await button(student, "Hand in").click()
        await button(student.locator("dialog"), "Hand in").click()
        await expect(student.locator(".score")).to_contain_text("1 written answer for your teacher to mark.")

        await link(teacher, "See the report").click()
        await teacher.get_by_label("Marks, out of 3").fill("2")
        assert await misfits_of(teacher) == []
        await button(teacher, "Record").click()
        await expect(teacher.get_by_role("region", name="Marks by members").locator("td")).to_have_text("2 of 6")
        await expect(teacher.locator(".report .actions > strong")).to_have_text(
            [*["1 left it blank"] * 3, "1 partly right"]
        )
