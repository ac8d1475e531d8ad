import pytest

from studybus.contracts.tasks import BUILT_IN_TASKS
from tests.router.bench import Bench, echo, steps_of


@pytest.mark.parametrize(
    ("before", "text", "step"),
    [
        ("explain tides", "Quiz me on what you just explained", ("quiz", {"topic": "tides"})),
        ("explain tides", "now quiz me", ("quiz", {"topic": "tides"})),
        ("explain tides", "quiz me on everything", ("quiz", {})),
        ("explain tides", "make me a study plan", ("planner", {})),
        ("explain tides", "explain that with an analogy", ("tutor", {"topic": "tides", "approach": "analogy"})),
        ("explain tides", "why do they happen?", ("tutor", {"topic": "why do they happen? (tides)"})),
        ("explain tides", "why is the sky blue?", ("tutor", {"topic": "why is the sky blue?"})),
        (
            "explain tides",
            "how is that different from waves?",
            ("tutor", {"topic": "how is tides different from waves?"}),
        ),
        ("what's the difference between tides and waves?", "quiz me on it", ("quiz", {"topic": "tides and waves"})),
        (
            "explain tides",
            "summarise it in 3 bullet points",
            ("analyst", {"topic": "tides", "style": "key-points", "length": "brief"}),
        ),
        ("quiz me on tides", "3 more but harder", ("quiz", {"topic": "tides", "count": 3, "difficulty": "hard"})),
        ("3 questions on tides", "same for waves", ("quiz", {"topic": "waves", "count": 3})),
        ("summarise tides", "shorter", ("analyst", {"topic": "tides", "style": "summary", "length": "brief"})),
    ],
)
async def test_a_follow_up_takes_what_it_leaves_unsaid_from_the_thread(before, text, step):
    async with Bench() as bench:
        await bench.say(before)
        await bench.say("thanks")
        assert await bench.route(text) == [step]


async def test_only_a_follow_up_is_shown_the_thread():
    async with Bench() as bench:
        ends = [await bench.say(text) for text in ("explain tides", "explain that again", "explain waves")]
    assert [end.steps[0].options.history for end in ends] == [False, True, False]


@pytest.mark.parametrize(("answer", "date"), [("3 April", "2027-04-03"), ("the first one", "2027-03-04")])
async def test_an_ambiguous_date_gets_a_question_and_the_answer_runs_the_request(answer, date):
    async with Bench() as bench:
        asked = await bench.say("my exam is on 3/4, make a plan with 2 hours a day, then quiz me")
        assert (asked.status, asked.error.code, asked.artifacts) == ("declined", "needs_input", [])
        end = await bench.say(answer)
        assert steps_of(end) == [("planner", {"hours_per_day": 2, "exam_date": date}), ("quiz", {})]
        assert await bench.route("make a plan", thread="later") == [("planner", {"exam_date": date})]


async def test_a_new_request_is_not_taken_for_an_answer():
    async with Bench() as bench:
        assert "has passed" in (await bench.say("plan for my exam on 20 October")).error.message
        assert await bench.route("explain what happened on 4 November") == [
            ("tutor", {"topic": "what happened on 4 November"})
        ]


async def test_too_little_time_is_asked_about_and_not_raised_in_silence():
    async with Bench() as bench:
        assert "30 minutes" in (await bench.say("make a plan, 10 minutes a day")).error.message
        assert await bench.route("yes") == [("planner", {"hours_per_day": 0.5})]


async def test_a_follow_up_on_pasted_text_gets_all_of_it_over_the_bus(bus):
    pasted = " ".join(f"Sentence {number} is about the sea." for number in range(400))
    await bus.serve_with_core(*map(echo, BUILT_IN_TASKS))
    first = await bus.client.ask(f"Summarise this: {pasted}")
    again = await bus.client.ask("make it shorter", thread=first.thread)
    assert steps_of(again) == [("analyst", {"style": "summary", "length": "brief", "content": pasted})]


@pytest.mark.parametrize(
    ("first", "topic"), [("explain tides", "tides"), ("explain tides (physics)", "tides (physics)")]
)
async def test_a_quiz_after_a_follow_up_question_is_on_the_subject(first, topic):
    async with Bench() as bench:
        await bench.say(first)
        if "(" not in first:
            assert "Quiz me on tides" in (await bench.say("why do they happen?")).suggestions
        assert await bench.route("quiz me on this") == [("quiz", {"topic": topic})]


async def test_a_tutor_that_borrows_the_topic_is_shown_what_was_said():
    async with Bench() as bench:
        await bench.say("explain tides")
        assert (await bench.say("give me an example")).steps[0].options.history
