"""Quizzes on notes that stand under titles."""

import re

from studybus_services.quiz.offline import titles
from studybus_services.reviewer.card_text import card_text_of
from tests.quiz.quizzing import quiz_on
from tests.support.plain_notes import TREES

UNDER = {title: notes for title, *notes in (each.splitlines() for each in TREES.strip().split("\n\n"))}


async def test_a_meaning_is_asked_under_its_title_and_its_card_keeps_that():
    questions = [each for each in (await quiz_on(TREES, count=4)).questions if "do your notes say" not in each.question]
    assert len(questions) >= 3
    assert all(each.question.startswith("Cures. ") for each in questions)
    assert all(card_text_of(each, None).front.startswith("Cures. ") for each in questions)
    assert not any("of these" in card_text_of(each, None).front for each in questions)


async def test_notes_that_define_nothing_are_asked_by_title_and_all_through():
    quiz = await quiz_on(TREES.partition("\n\nCures")[0], count=4)
    assert len({each.key for each in quiz.questions}) == 4
    assert titles.NOTICE in quiz.notices
    for each in quiz.questions:
        assert re.search("“(.+)”", each.question)[1] in UNDER[each.key]


async def test_a_quiz_on_one_title_does_not_have_that_title_for_its_key():
    (question,) = (await quiz_on(TREES, topic="yew")).questions
    assert [each for each in question.options if each in UNDER["Yew"]] == [question.key]


async def test_where_written_questions_will_do_none_asks_for_a_title():
    quiz = await quiz_on(TREES, count=12, forms=["choice", "written"])
    assert [each.question for each in quiz.questions if titles.ASKS in each.question] == []
