"""Answers typed in a quiz's thread."""

import contextlib

import pytest

from studybus.contracts import reviewing
from studybus.testing import Harness
from studybus_services.critic.agent import Critic
from studybus_services.library.service import Library
from studybus_services.quiz.agent import QuizWriter
from studybus_services.reviewer.agent import Reviewer
from studybus_services.router.typed_answers import _option_named
from studybus_services.tutor.agent import Tutor
from tests.reviewer.stage import QUESTIONS
from tests.reviewer.test_with_real_agents import NOTES
from tests.router.bench import Bench, WarmRouter
from tests.support.material import KEYWORDS_ONLY, add_text


@contextlib.asynccontextmanager
async def quizzed(**task):
    services = (WarmRouter(), Reviewer(), Library(), QuizWriter(), Tutor(), Critic())
    async with Harness(*services, settings=KEYWORDS_ONLY) as harness:
        await add_text(harness, "cells.md", NOTES)
        yield harness, (await harness.ask(steps=[{"agent": "quiz", "count": 3, **task}], thread="t")).artifacts[0]


@pytest.mark.parametrize(
    ("messages", "chosen", "asks"),
    [
        (["2 D"], {2: 3}, None),
        (["1a, q3: b and question 2 is C."], {1: 0, 2: 2, 3: 1}, None),
        (["b a d"], {1: 1, 2: 0, 3: 3}, None),
        (["1) a", "3. (b)", "c"], {1: 0, 2: 2, 3: 1}, None),
        (["D"], {}, "Which question"),
        (["D", "3 D"], {3: 3}, None),
        (["1 a 1 b"], {}, "Which question"),
        (["1 a b"], {}, "Which question"),
        (["1 a, 9 b"], {}, "no question 9"),
        (["i think 3 is C", "1 a", "I think it's d"], {1: 0, 2: 3, 3: 2}, None),
        (["for 3 i think its A"], {3: 0}, None),
        (["hint for 2", "2 b"], {2: 1}, None),
        (["i dont know q2", "3 idk"], {2: None, 3: None}, None),
        (["1 a, 2 idk and 3 b"], {1: 0, 2: None, 3: 1}, None),
        (["1a 2b 3 not sure really"], {}, "Nothing was marked"),
        (["no idea"], {}, "Which question"),
        (["1 a 2 b", "I don’t know."], {1: 0, 2: 1, 3: None}, None),
    ],
)
async def test_letters_are_marked_only_where_it_is_plain_what_they_answer(messages, chosen, asks):
    async with quizzed() as (harness, quiz):
        for message in messages:
            end = await harness.ask(message, thread="t")
        state = await harness.call(reviewing.QUIZ_STATE, "me", reviewing.QuizRef(quiz=quiz.id))
    assert {each.number: each.chosen_index for each in state.answers} == chosen
    assert asks in end.error.message if asks else end.artifacts[-1].title.startswith("Question ")


@pytest.mark.parametrize("form", ["choice", "cloze"])
@pytest.mark.parametrize(
    "message", ["1 {}, 2 {}, 3 {}", "q1: {}\nq2: {}\nq3: {}", "1 is {}; 2 is {} and 3 is {} i think"]
)
async def test_several_answers_in_words_are_each_marked(form, message):
    async with quizzed(forms=[form]) as (harness, quiz):
        await harness.ask(message.format(*(each.key for each in quiz.questions)), thread="t")
        state = await harness.call(reviewing.QUIZ_STATE, "me", reviewing.QuizRef(quiz=quiz.id))
    assert [each.correct for each in state.answers] == [True] * 3


async def test_a_number_within_an_answer_answers_no_other_question():
    async with quizzed(forms=["cloze"]) as (harness, quiz):
        await harness.ask("1 is type 1 and 2 fibres", thread="t")
        state = await harness.call(reviewing.QUIZ_STATE, "me", reviewing.QuizRef(quiz=quiz.id))
    assert [each.given for each in state.answers] == ["type 1 and 2 fibres"]


async def test_a_letter_outside_a_quiz_is_no_answer():
    async with Bench() as bench:
        await bench.say("explain tides")
        assert "grade" not in [task.get("action") for _, task in await bench.route("1 a")]


@pytest.mark.parametrize("asked", ["hint for 2", "can I have a hint for question 2"])
async def test_a_hint_by_number_is_on_that_question(asked):
    async with quizzed(topic="organelles") as (harness, quiz):
        [hint] = (await harness.ask(asked, thread="t")).artifacts
    assert hint.title[:30] == quiz.questions[1].question[:30]


@pytest.mark.parametrize("form", ["choice", "cloze"])
@pytest.mark.parametrize(
    ("message", "is_marked"),
    [
        ("2 {}", True),
        ("i think 2 is the {}s", True),
        ("Q2: {}", True),
        ("number 2 is {}", True),
        ("is 2 the {}?", False),
        ("2 more questions on the {}", False),
        ("2 {} questions", False),
        ("2. what is a {}", False),
        ("2 is hard", False),
        ("{}", False),
    ],
)
async def test_words_are_marked_unless_they_may_be_a_request(form, message, is_marked):
    async with quizzed(forms=[form]) as (harness, quiz):
        end = await harness.ask(message.format(quiz.questions[1].key), thread="t")
        state = await harness.call(reviewing.QUIZ_STATE, "me", reviewing.QuizRef(quiz=quiz.id))
    assert [(each.number, each.correct) for each in state.answers] == [(2, True)] * is_marked
    assert not is_marked or end.artifacts[0].text.endswith("Your score so far is 1 of 1.")


@pytest.mark.parametrize(("message", "asks"), [("{}", "For which question"), ("2 spindle fibre", "none of question 2")])
async def test_a_likely_answer_that_cannot_be_marked_is_asked_about_and_not_explained(message, asks):
    async with quizzed() as (harness, quiz):
        end = await harness.ask(message.format(quiz.questions[1].options[0]), thread="t")
    assert (end.error.code, asks in end.error.message) == ("needs_input", True)


@pytest.mark.parametrize(
    ("given", "letter"),
    [
        ("the efferent nerves", "A"),
        ("efferant nerve", "A"),
        ("afferent nerve", None),
        ("meiosis II", None),
        ("5", None),
        ("-5", "C"),
    ],
)
def test_a_slip_is_forgiven_but_not_another_term_or_amount(given, letter):
    options = ["Efferent nerve", "Meiosis I", "-5", "Spindle"]
    assert _option_named(given, QUESTIONS[0].model_copy(update={"options": options})) == letter


@pytest.mark.parametrize("form", ["choice", "cloze", "written"])
async def test_not_knowing_is_a_wrong_answer_that_shows_the_key(form):
    async with quizzed(forms=[form]) as (harness, quiz):
        attempt = reviewing.Attempt(quiz=quiz.id, number=1, choice="I don't know", attempt="a")
        graded = await harness.call(reviewing.ANSWER, "me", attempt)
        [grade] = (await harness.ask("2 no idea", thread="t")).artifacts
        cards = (await harness.call(reviewing.LIST_CARDS, "me", reviewing.CardQuery())).cards
    assert (graded.correct, graded.answer) == (False, quiz.questions[0].key)
    assert (grade.outcome, grade.expected, len(cards)) == ("incorrect", quiz.questions[1].key, 2)
