"""From a learner's words, through the real router, to the question that they point at."""

import pytest

from studybus.contracts import assignments, reviewing
from studybus.text.pointers import find_pointer
from studybus_services.tutor.homework import NOTICE
from tests.router.bench import WarmRouter, echo
from tests.tutor.test_homework import ASKED, with_homework

EXAM = "Mock exam: cells and membranes"


def routed():
    return with_homework(None, WarmRouter(), echo("analyst"), echo("chat"), echo("planner"))


async def say(room, text, thread=None, learner="first"):
    end = await room.harness.ask(text, learner=learner, thread=thread or str(room.tick()))
    assert [step.agent for step in end.steps] == ["tutor"], text
    return end


def is_a_hint(end):
    (reply,) = end.artifacts
    return NOTICE in reply.notices and "osmosis" not in reply.text.casefold() and end.suggestions == ["Another hint"]


async def test_what_follows_a_hint_on_an_assigned_question_is_a_hint_until_it_is_answered():
    async with routed() as room:
        for thread, opening in enumerate((ASKED, "help with Q1 on the quiz please")):
            for text in (opening, "Make flashcards on that", "Give me the key points of that", "Another hint"):
                assert is_a_hint(await say(room, text, f"t{thread}")), text
        assert await room.cards("first") == []
        await room.answer("first", 1, "a")
        end = await room.harness.ask("Give me the key points of that", learner="first", thread="t0")
        assert [step.agent for step in end.steps] == ["analyst"]


async def test_a_number_is_looked_up_in_the_work_that_is_named_and_an_exam_stays_closed():
    async with routed() as room:
        await room.write(minutes=30)
        await room.call("teacher", assignments.DRAFT, course="Intro")
        await room.call("teacher", assignments.REVISE, title=EXAM)
        await room.call("teacher", assignments.ASSIGN, course="Intro")
        assert is_a_hint(await say(room, "Can you help with question 1 of the quiz?"))
        assert "no question 6" in (await say(room, "Can you help with question 6 of the quiz?")).error.message
        assert (await say(room, "help with question 1", "which")).error.code == "needs_input"
        for text, thread in (
            (EXAM, "which"),
            (f"What is the answer to question 3 of {EXAM}?", None),
            ("help with question 1 of the mock exam", None),
            ("help me with question 1 of the exam", None),
        ):
            assert f"“{EXAM}” is an exam" in (await say(room, text, thread)).error.message
        assert {each.progress for each in await room.listed("first") if each.minutes} == {"not-started"}
        await room.answer("first", 1, "a")
        assert "is an exam" in (await say(room, "explain question 1 of the exam")).error.message
        await room.call("first", reviewing.HAND_IN)
        assert "The answer is" in (await say(room, "explain question 1 of the exam")).artifacts[0].text


async def test_a_learners_own_quiz_gets_a_hint_and_then_the_key():
    async with routed() as room:
        (quiz,) = (await room.harness.ask("give me 3 questions", learner="teacher", thread="t")).artifacts
        (hint,) = (await say(room, "Can you help with question 2 of the quiz?", "t", "teacher")).artifacts
        assert ("Where to read" in hint.text, NOTICE in hint.notices) == (True, False)
        await say(room, f"help with question 1 of {quiz.title}", "u", "teacher")
        (step,) = (await room.harness.ask("key points of that", learner="teacher", thread="u")).steps
        assert step.task["topic"][:20] == quiz.questions[0].question[:20]
        room.quiz = quiz.id
        await room.answer("teacher", 2, "a")
        for text in ("why is question 2 wrong?", "help with the second question of the quiz"):
            assert "The answer is" in (await say(room, text, "t", "teacher")).artifacts[0].text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("stuck on Q6 on the quiz", (6, "quiz")),
        ("homework question twelve", (12, "homework")),
        ("in my mock exam, what is number 4 after?", (4, "mock")),
        ("the 2nd question of last week's test", (2, "test")),
        ("question 3?", (3, None)),
        ("give me 6 questions", None),
        ("a 10 question 30 minute exam", None),
        ("five more like question 3", None),
        ("ask each question one at a time", None),
        ("quiz me on coenzyme Q10", None),
        ("test me on atomic number 6", None),
    ],
)
def test_what_plainly_points_at_a_question(text, expected):
    found = find_pointer(text)
    assert ((found.number, found.kind) if found and found.is_plain else None) == expected
