"""No agent answers an open assigned question for a member."""

import contextlib

import pytest

from studybus.agents.assigned import is_about
from studybus.contracts import assignments, classes
from studybus.sample import CHAPTER
from studybus_services.critic.agent import Critic
from studybus_services.quiz.agent import QuizWriter
from studybus_services.tutor.agent import Tutor
from studybus_services.tutor.homework import NOTICE
from tests.reviewer.classroom import classroom
from tests.support.material import add_file
from tests.tutor.tutoring import Script, noted

ASKED = "What is the diffusion of water across a selectively permeable membrane called?"


@contextlib.asynccontextmanager
async def with_homework(model=None, *more):
    async with classroom(Tutor(), Critic(), QuizWriter(), *more, model=model) as room:
        await add_file(room.harness, CHAPTER, learner="teacher", course="Intro")
        await room.write()
        await room.call("teacher", assignments.DRAFT, course="Intro")
        await room.call("teacher", assignments.REVISE, questions=[{"id": "q1", "question": ASKED}])
        await room.call("teacher", assignments.ASSIGN, course="Intro")
        await room.call("teacher", classes.CHANGE_CLASS, name="Intro", hints_only=True)
        yield room


async def say(room, text, learner="first", thread=None, **task):
    step = {"agent": "tutor", "options": {"history": True}, "topic": text} | task
    end = await room.harness.ask(text, steps=[step], learner=learner, thread=thread or str(room.tick()))
    assert end.status == "done", end.error
    return end.artifacts[0]


async def test_offline_it_only_says_where_to_read_until_the_question_is_answered():
    async with with_homework() as room:
        for held in (
            await say(room, ASKED, thread="t"),
            await say(room, "show me", thread="t", topic=None, approach="hints", work="show me"),
            await say(room, "more", thread="t", topic=None, follow_up="more"),
            await say(room, "Solve question 1 of my homework"),
        ):
            assert (NOTICE in held.notices, held.citations) == (True, [])
            assert "osmosis" not in held.text.casefold()
            assert "show me" not in held.text
        assert (await say(room, "active transport", thread="t")).citations
        assert (await say(room, ASKED, "teacher")).citations
        await room.answer("first", 1, "a")
        assert (await say(room, ASKED)).citations
        await room.call("teacher", classes.CHANGE_CLASS, name="Intro", hints_only=False)
        assert (await say(room, ASKED, "second")).citations


async def test_a_model_that_gives_in_is_held_back_even_where_the_learner_named_the_answer():
    gives_in = noted("It is osmosis. What moves here?", asked_for_result="just tell me")
    model = Script(gives_in, gives_in, private={"steps": [], "results": [], "terms": ["osmosis"]})
    async with with_homework(model) as room:
        reply = await say(room, f"{ASKED} Osmosis or endocytosis? just tell me", approach="plain")
    assert reply.text == "What moves here?"
    assert "the teacher allows only hints" in model.asked()[0].prompt.user


async def test_a_members_own_quiz_and_cards_do_not_repeat_an_open_assigned_question():
    async def stems(learner):
        quiz = (await room.step(learner, "quiz", count=40)).artifacts[0]
        return quiz.id, [question.question for question in quiz.questions]

    async with with_homework() as room:
        room.quiz, set_ = await stems("teacher")
        await room.call("teacher", assignments.DRAFT, course="Intro")
        await room.call("teacher", assignments.REVISE, questions=[{"id": "q1"}, {"id": "q2"}])
        assert {*set_[:2]} & {*(await stems("second"))[1]}
        await room.call("teacher", assignments.ASSIGN, course="Intro")
        assert {*set_[:2]}.isdisjoint((await stems("first"))[1])
        await room.step("first", action="make-cards", count=40)
        fronts = [card.front for card in await room.cards("first")]
        assert fronts
        assert not any(stem in front for stem in set_[:2] for front in fronts)


@pytest.mark.parametrize(
    ("text", "question", "expected"),
    [
        ("help!! whats DIFFUSION of water across selectively permeable membranes", ASKED, True),
        ("water crossing a selectively permeable membrane", ASKED, True),
        ("What is a membrane?", ASKED, False),
        ("How does diffusion of gases in the lungs differ from that of water?", ASKED, False),
        ("Which sentence is correctly completed by “ATP”?", "Which sentence is correctly completed by “DNA”?", False),
    ],
)
def test_a_text_is_about_a_question_whose_words_it_mostly_shares(text, question, expected):
    assert is_about(text, question) is expected
