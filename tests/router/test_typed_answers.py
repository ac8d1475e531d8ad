"""Letters typed in a quiz's thread."""

import pytest

from studybus.contracts import reviewing
from studybus.testing import Harness
from studybus_services.critic.agent import Critic
from studybus_services.library.service import Library
from studybus_services.quiz.agent import QuizWriter
from studybus_services.reviewer.agent import Reviewer
from tests.reviewer.test_with_real_agents import NOTES
from tests.router.bench import Bench, WarmRouter
from tests.support.material import KEYWORDS_ONLY, add_text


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
    ],
)
async def test_letters_are_marked_only_where_it_is_plain_what_they_answer(messages, chosen, asks):
    async with Harness(WarmRouter(), Reviewer(), Library(), QuizWriter(), Critic(), settings=KEYWORDS_ONLY) as harness:
        await add_text(harness, "cells.md", NOTES)
        [quiz] = (await harness.ask(steps=[{"agent": "quiz", "count": 3}], thread="t")).artifacts
        for message in messages:
            end = await harness.ask(message, thread="t")
        state = await harness.call(reviewing.QUIZ_STATE, "me", reviewing.QuizRef(quiz=quiz.id))
    assert {each.number: each.chosen_index for each in state.answers} == chosen
    assert asks in end.error.message if asks else end.artifacts[-1].title.startswith("Question ")


async def test_a_letter_outside_a_quiz_is_no_answer():
    async with Bench() as bench:
        await bench.say("explain tides")
        assert "grade" not in [task.get("action") for _, task in await bench.route("1 a")]
