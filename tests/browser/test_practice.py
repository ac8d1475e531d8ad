"""Every form of question, the timed exam, cards and readiness, on a desktop and a phone."""

import asyncio
import datetime as dt
import re

import pytest
import pytest_asyncio
from playwright.async_api import expect

from studybus import sample
from tests.browser.pages import button, faults_of
from tests.reviewer.forms import Setter
from tests.support.website import STUDY_SERVICES, shared_website

pytestmark = [pytest.mark.asyncio(loop_scope="module"), pytest.mark.timeout(300)]


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def website(tmp_path_factory):
    async with shared_website(tmp_path_factory, *STUDY_SERVICES, Setter()) as running:
        yield running


async def opened(page, learner, agent="setter", **task):
    end = await learner.bus.ask(steps=[{"agent": agent, **task}])
    await page.goto(f"/#/thread/{end.thread}?artifact={end.artifacts[0].id}")
    if task.get("minutes"):
        await expect(button(page, "Start the exam")).to_be_visible()
        assert (await learner.bus.study.quiz_state(end.artifacts[0].id)).clock.ends is None
        await button(page, "Start the exam").click()
    await expect(page.locator(".stem")).to_contain_text("Question 1")
    return end.artifacts[0]


async def type_in(page, label, text):
    await page.get_by_label(label).fill(text)
    await page.keyboard.press("Enter")


async def test_every_form_is_answered_and_a_written_one_is_marked_by_its_writer(page, learner):
    await opened(page, learner)
    await expect(page.locator(".stem")).to_be_focused()
    await page.keyboard.press("a")
    for label, text, verdict in (("The missing words", "a lysosome", "Correct"), ("The result", "5 N", "Not quite")):
        await expect(page.locator(".feedback")).to_be_focused()
        await page.keyboard.press("Enter")
        await type_in(page, label, text)
        await expect(page.locator(".feedback")).to_contain_text(verdict)
    await button(page, "Next question").click()
    await page.get_by_label("Your answer").fill("They give energy")
    await button(page, "Check").click()
    await page.get_by_label("They make ATP").check()
    assert await faults_of(page) == []
    await button(page, "Record my marks").click()
    await expect(page.locator(".feedback")).to_contain_text("Partly right: 2 of 3.")
    await button(page, "See your score").click()
    await expect(page.locator(".ring")).to_have_text("4 of 6")


async def test_an_answer_given_while_another_is_being_marked_is_sent_for_marking_too(page, learner):
    async def with_a_model(route):
        await route.fulfill(json=await (await route.fetch()).json() | {"model_marks": True})

    held = asyncio.Queue()
    await page.route(re.compile(r"/quizzes/\w+$"), with_a_model)
    await page.route("**/marking*", lambda route: held.put_nowait(route))
    await learner.bus.add(sample.CHAPTER)
    await opened(page, learner, "quiz", count=2, forms=["written"])
    for onward in ("Next question", None):
        await page.get_by_label("Your answer").fill("Something moves")
        await button(page, "Check").click()
        await expect(page.locator(".feedback")).to_contain_text("Marking your answer")
        if onward:
            await button(page, onward).click()
    for _ in range(2):
        await (await asyncio.wait_for(held.get(), 60)).continue_()
    await expect(page.locator(".feedback")).to_contain_text("Mark this one yourself.")
    assert held.empty()


async def test_another_name_for_a_gap_can_be_claimed(page, learner):
    await opened(page, learner)
    await page.locator(".option").first.click()
    await expect(button(page, "Mine means the same")).to_have_count(0)
    await button(page, "Next question").click()
    await type_in(page, "The missing words", "suicide sacs")
    await button(page, "Mine means the same").click()
    await expect(page.locator(".feedback")).to_contain_text("Correct.")


async def test_a_second_right_option_can_be_claimed_after_a_dispute(page, learner):
    await learner.bus.add(sample.CHAPTER)
    quiz = await opened(page, learner, "quiz", count=1)
    await page.locator(".option").nth(quiz.questions[0].answer_index - 1).click()
    await expect(page.locator(".feedback")).to_contain_text("Not quite.")
    await expect(button(page, "Mine is right too")).to_have_count(0)
    await button(page, "Dispute this").click()
    await button(page, "Check it again").click()
    await button(page, "Mine is right too").click()
    await expect(page.locator(".feedback")).to_contain_text("Correct.")


async def test_a_disputed_amount_can_be_claimed(page, learner):
    await opened(page, learner)
    await page.locator(".option").first.click()
    await button(page, "Next question").click()
    await type_in(page, "The missing words", "lysosomes")
    await button(page, "Next question").click()
    await type_in(page, "The result", "6 J")
    await expect(page.locator(".feedback")).to_contain_text("(2.00 kg) × (3.0 m/s²) = 6 N")
    await expect(button(page, "Mine is right too")).to_have_count(0)
    await button(page, "Dispute this").click()
    await button(page, "Check it again").click()
    await button(page, "Mine is right too").click()
    await expect(page.locator(".feedback")).to_contain_text("Correct.")


async def test_an_exam_survives_a_reload_and_shows_its_keys_only_once_handed_in(page, learner):
    exam = await opened(page, learner, minutes=10)
    await expect(page.get_by_role("timer")).to_contain_text("left")
    ends = (await learner.bus.study.quiz_state(exam.id)).clock.ends
    await page.locator(".option").nth(1).click()
    await expect(page.locator(".option.chosen")).to_contain_text("Mitochondria")
    assert await faults_of(page) == []
    await button(page, "Next question").click()
    await type_in(page, "The missing words", "lysosomes")
    await expect(page.locator(".stem")).to_contain_text("Question 3")

    await page.reload()
    await button(page, "Question 2, answered").click()
    await expect(page.get_by_label("The missing words")).to_have_value("lysosomes")
    await expect(page.locator(".feedback, .step.right, .step.wrong")).to_have_count(0)
    assert (await learner.bus.study.quiz_state(exam.id)).clock.ends == ends
    export = f"/api/v1/artifacts/{exam.id}/markdown"
    assert "6 N" not in await (await page.request.get(export)).text()

    await button(page, "Hand in").click()
    await button(page.locator("dialog"), "Hand in").click()
    await expect(page.locator(".ring")).to_have_text("1 of 6")
    await expect(page.locator(".quiz li").last).to_contain_text("Waste1 of 1")
    assert await faults_of(page) == []
    assert "6 N" in await (await page.request.get(export)).text()


async def test_a_double_tap_is_one_step_and_another_tabs_answer_stands(page, learner):
    await learner.bus.add(sample.CHAPTER)
    await page.set_viewport_size({"width": 360, "height": 560})
    quiz = await opened(page, learner, "quiz")
    first = quiz.questions[0]
    card = (await learner.bus.study.answer(quiz.id, 1, "abcd"[first.answer_index - 1])).card
    await learner.bus.study.suspend_card(card)
    await page.locator(".option").nth(first.answer_index).click()
    await expect(page.locator(".feedback")).to_contain_text("Not quite. Its card is paused")
    await expect(button(page, "Next question")).to_be_in_viewport(ratio=1)
    await button(page, "Next question").dblclick()
    await expect(page.locator(".stem")).to_contain_text("Question 2")
    await button(page, "Question 1, wrong").click()
    assert (await learner.bus.study.quiz_state(quiz.id)).score.answered == 1

    await button(page, "Dispute this").click()
    await button(page, "Check it again").click()
    await expect(page.locator(".ruling .prose")).to_be_in_viewport()
    await page.reload()
    await button(page, "Question 1, wrong").click()
    await expect(page.locator(".ruling")).to_contain_text("no objection was read")


async def test_a_new_quiz_opens_in_place_of_the_last_and_takes_its_keys(page, learner):
    await learner.bus.add(sample.CHAPTER)
    await opened(page, learner)
    await type_in(page, "Your request", "Quiz me on osmosis")
    await expect(page.locator(".panel h2")).to_contain_text("osmosis", ignore_case=True)
    await expect(page.locator(".stem")).to_be_focused()
    await page.keyboard.press("a")
    await expect(page.locator(".feedback")).to_be_visible()


async def test_cards_stay_as_typed_and_catch_up_with_what_happened_elsewhere(page, learner):
    await page.goto("/#/cards")
    for front, back in (("CO", "2*3*4"), ("Co", "1859."), ("Co", "Again")):
        await button(page, "New card").click()
        await page.get_by_label("Front").fill(front)
        await page.get_by_label("Back").fill(back)
        await page.get_by_label("Back").hover()
        await page.mouse.down()
        await page.mouse.move(2, 2)
        await page.mouse.up()
        await button(page, "Save").click()
    await expect(page.locator("dialog")).to_contain_text("a card with that front already")
    await page.keyboard.press("Escape")
    await expect(page.locator(".card-back .prose:not(.pending)")).to_have_text(["1859.", "2*3*4"])

    for said in ("Added 1 card.", "Added 0 cards. You had 1 already."):
        file = {"name": "deck.txt", "mimeType": "", "buffer": b"Ion\tA charged atom"}
        await page.get_by_label("A file of cards").set_input_files(file)
        await expect(page.locator("main [role=status]")).to_have_text(said)
    assert await faults_of(page) == []

    before = await learner.bus.study.cards()
    await button(page, "Cram").click()
    await type_in(page, "Topic", "atoms")
    await button(page, "Show the answer Space").click()
    await button(page, "Knew it 2").click()
    await expect(page.locator(".review")).to_contain_text("1 card done.")
    assert await learner.bus.study.cards() == before

    await page.goto("/#/review")
    await button(page, "Show the answer Space").click()
    await learner.bus.study.delete_card(before[0].id)
    await button(page, "Good 3").click()
    await expect(page.locator(".review")).to_contain_text("2 to go")


async def test_a_typed_answer_to_a_card_is_graded_or_else_left_to_the_learner(page, learner):
    quiz = await opened(page, learner)
    await learner.bus.study.answer(quiz.id, 3, "5 N")
    await page.goto("/#/review")
    first = await page.locator(".flashcard").inner_text()
    assert await faults_of(page) == []
    held = asyncio.Queue()
    await page.route("**/cards/*/answers*", lambda route: held.put_nowait(route), times=1)
    await type_in(page, "Your answer", "-1 s")
    await expect(button(page, "Marking…")).to_be_visible()
    await page.locator(".flashcard").click()
    await expect(button(page, "Show the answer Space")).to_be_disabled()
    await (await asyncio.wait_for(held.get(), 60)).continue_()
    await expect(page.locator(".feedback")).to_contain_text("Not quite. You wrote: -1 s")
    await expect(page.locator(".feedback p").last).to_have_text("That is a unit of another kind of quantity.")
    await page.keyboard.press("Space")
    await expect(page.get_by_label("Your answer")).to_have_value("")
    [card] = await learner.bus.study.cards()
    assert card.front != first.strip()
    await type_in(page, "Your answer", card.back.partition("\n")[0])
    await expect(page.locator(".feedback")).to_contain_text("Correct.")
    await button(page, "Next card Space").click()
    await expect(page.locator(".review")).to_contain_text("1 card done")

    await learner.bus.study.add_card("Ion", "A charged atom")
    await page.reload()
    await type_in(page, "Your answer", "an atom with charge")
    await expect(page.locator(".feedback")).to_contain_text("Judge this one yourself.")
    await button(page, "Good 3").click()
    await expect(page.locator(".review")).to_contain_text("1 card done")


async def test_an_amount_that_cannot_be_saved_says_so_and_does_not_hold_up_the_exam(page, learner):
    await opened(page, learner, minutes=10)
    await page.get_by_role("button", name="Question 3").click()
    await page.get_by_label("The result").fill("6")
    await expect(page.locator("form [role=status]").first).to_contain_text("Not saved yet. Give the unit")
    await button(page, "Hand in").click()
    await expect(page.locator("dialog")).to_contain_text("What you typed last is not saved.")
    await button(page.locator("dialog"), "Hand in").click()
    await expect(page.locator(".ring")).to_have_text("0 of 6")


async def test_readiness_forecasts_and_quizzes_on_exactly_the_next_section(page, learner):
    await learner.bus.add(sample.CHAPTER)
    await learner.bus.ask(
        steps=[{"agent": "planner", "exam_date": str(dt.datetime.now(dt.UTC).date() + dt.timedelta(9))}]
    )
    [quiz] = (await learner.bus.ask(steps=[{"agent": "quiz"}])).artifacts
    for number, question in enumerate(quiz.questions, 1):
        await learner.bus.study.answer(quiz.id, number, "abcd"[question.answer_index - (number == 1)])
    await page.goto("/#/readiness")
    await expect(page.locator(".outlook > div").last).to_contain_text("On exam day")
    assert await faults_of(page) == []
    await page.locator(".next button").first.click()
    await expect(page.locator(".stem")).to_be_visible()
    made = await learner.bus.artifact(page.url.split("artifact=")[1].split("&")[0])
    assert {each.citations[0].section for each in made.questions} == {quiz.questions[0].citations[0].section}
