import datetime as dt

import pytest

from studybus.contracts import reviewing
from studybus.contracts.library import Section
from studybus_services.reviewer.exams import Exam
from studybus_services.reviewer.mastery import Mastery, Try
from studybus_services.reviewer.readiness import Tally, readiness_of
from tests.reviewer.stage import PASSAGES, START


@pytest.mark.parametrize(
    ("shares", "could_guess", "days_ago", "level"),
    [
        ([1], True, 0, "unsure"),
        ([1], False, 0, "unsure"),
        ([1, 1], True, 0, "unsure"),
        ([1, 1], False, 0, "unsure"),
        ([1, 1], False, 30, "unsure"),
        ([1] * 4, False, 0, "unsure"),
        ([1] * 5, True, 0, "strong"),
        ([1] * 5, True, 30, "fading"),
        ([1, 1, 1, 1, 0], False, 0, "unsure"),
        ([1] * 9 + [0], True, 0, "strong"),
        ([1, 0.4], False, 0, "weak"),
    ],
)
def test_a_level_weighs_the_number_of_answers_guessing_and_time(shares, could_guess, days_ago, level):
    day = START.date() - dt.timedelta(days_ago)
    assert Mastery([[Try(day, share, could_guess)] for share in shares], 900).level(START.date()) == level


@pytest.mark.parametrize(("words", "needed"), [(20, 3), (199, 3), (200, 4), (250, 5), (5000, 5)])
def test_a_short_section_takes_fewer_answers_to_be_strong_but_never_two(words, needed):
    right = [Try(START.date(), 1, could_guess=False)]
    levels = [Mastery([right] * count, words).level(START.date()) for count in (needed - 1, needed)]
    assert levels == ["unsure", "strong"]


async def test_the_forecast_is_for_exam_day_and_the_weakest_comes_next(stage):
    stage.planner.exam_on(exam := START.date() + dt.timedelta(20))
    await stage.answer(1, "b")
    await stage.answer(2, "b")
    found = await stage.call(reviewing.READINESS, forecast=True)
    assert (found.exam_date, found.tested) == (exam, 0.667)
    assert 0 < found.forecast < found.mastery < 0.6
    assert [(each.heading, each.level) for each in found.next] == [("Proteins", "weak"), ("Energy", "unsure")]


def test_a_courses_exam_is_on_no_document_outside_it():
    outline = [
        Section(document_id=name, document=name, course=course, section=None, words=100)
        for name, course in (("cells.md", "bio"), ("loose.md", None))
    ]
    exam = Exam(date=START.date() + dt.timedelta(9), source="plan", course="bio")
    found = readiness_of(outline, [], START.date(), [exam])
    assert [each.exam_date for each in found.sections] == [exam.date, None]


async def test_a_mistake_is_weak_and_one_lucky_guess_is_not_strong(stage):
    await stage.answer(1, "a")
    await stage.answer(2, "a")
    assert await stage.standings() == ["weak", "untested", "untested"]


async def test_a_weak_section_is_mended_on_a_later_day_and_not_by_repeating_the_key(stage):
    card = (await stage.answer(1, "a")).card
    await stage.answer(1, "b")
    await stage.review(card, "good")
    assert (await stage.standings())[0] == "weak"
    stage.wait(2)
    await stage.review(card, "good")
    assert (await stage.standings())[0] == "untested"


def test_one_fact_does_not_make_a_section_strong_however_often_it_is_recalled():
    history = [Try(START.date() - dt.timedelta(days), 1, could_guess=False) for days in range(10)]
    assert Mastery([history], 900).level(START.date()) == "unsure"


async def test_replacing_a_document_keeps_progress_on_the_sections_that_remain(stage):
    await stage.answer(1, "a")
    await stage.answer(2, "a")
    stage.library.passages = [
        PASSAGES[0].model_copy(update={"id": name, "document_id": "new", "version": 2, "section": section})
        for name, section in enumerate(["Cell biology > Membranes", "Cell biology > Energy"])
    ]
    assert await stage.standings() == ["untested", "weak"]


def test_progress_on_untitled_notes_stays_when_they_are_read_again_with_a_title():
    day = dt.date(2030, 1, 1)
    outline = [Section(document="geo.txt", document_id="d", section="Tides", words=100)]
    tried = Tally(None, "geo.txt", None, [Try(day, 0, could_guess=False)])
    assert [each.standing for each in readiness_of(outline, [tried], day).sections] == ["weak"]


async def test_sections_and_documents_of_one_name_are_kept_apart(stage):
    twins = [{"course": "bio"}, {"course": "bio", "section": "Plants > Energy"}, {"course": "art"}]
    stage.library.passages = [PASSAGES[0].model_copy(update={"id": f"p{at}"} | each) for at, each in enumerate(twins)]
    await stage.answer(1, "a")
    assert await stage.standings() == ["weak", "untested", "untested"]


async def test_what_should_i_review_gives_the_due_cards_and_the_weak_topics(stage):
    assert "no cards" in (await stage.made()).text
    await stage.answer(1, "a")
    overview = await stage.made()
    assert overview.text.startswith("1 card is due today.")
    assert "## Due today\n\n- What makes ATP?" in overview.text
    assert "## Weak\n\n- Energy (cells.md): 0 of 1 right" in overview.text
    assert "Mitochondria" not in overview.text
