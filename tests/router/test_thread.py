import pytest

from studybus.contracts.tasks import BUILT_IN_TASKS
from studybus.errors import Declined
from studybus_services.router.agent import Router
from tests.router.bench import Bench, Countdown, Echo, echo, plan, steps_of

ESSAY = "The moon pulls on the sea. The water bulges on both sides of the earth."


@pytest.mark.parametrize(
    ("before", "text", "step"),
    [
        ("explain tides", "Quiz me on what you just explained", ("quiz", {"topic": "tides"})),
        ("explain tides", "now quiz me", ("quiz", {"topic": "tides"})),
        ("explain tides", "quiz me on everything", ("quiz", {})),
        ("explain tides", "make me a study plan", plan("make me a study plan")),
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
        ("how do springs add in series?", "and in parallel?", ("tutor", {"topic": "how do springs add in parallel"})),
        ("explain tides", "what about on a lake", ("tutor", {"topic": "tides on a lake"})),
        ("explain tides", "ok, carry on", ("tutor", {"topic": "tides", "follow_up": "more"})),
        ("explain tides", "got another example?", ("tutor", {"topic": "tides", "follow_up": "example"})),
        ("explain tides", "tell me more about waves", ("tutor", {"topic": "waves"})),
        ("quiz me on tides", "nah still lost", ("tutor", {"topic": "tides", "follow_up": "simpler"})),
        (
            "quiz me on tides",
            "why was the third one wrong",
            ("tutor", {"topic": "tides", "follow_up": "mistake", "number": 3}),
        ),
        (
            "quiz me on tides",
            "why is q2 wrong?? a neap is the weak one",
            ("tutor", {"topic": "tides", "follow_up": "mistake", "number": 2}),
        ),
        ("explain tides", "give me a mock exam", ("quiz", {"minutes": 30})),
        ("mark my essay", ESSAY, ("tutor", {"approach": "feedback", "work": ESSAY})),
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


async def test_the_subject_outlives_a_dispute_and_a_look_at_the_plan():
    async with Bench() as bench:
        await bench.say("quiz me on tides")
        await bench.ask(steps=[{"agent": "reviewer", "action": "dispute", "quiz": "q1", "number": 2}], thread="t")
        await bench.say("show my plan")
        assert await bench.route("again") == [("quiz", {"topic": "tides"})]
        assert await bench.route("tell me more") == [("tutor", {"topic": "tides", "follow_up": "more"})]


@pytest.mark.parametrize(
    ("opening", "approach"), [("give me a lesson on tides", "lesson"), ("a hint please: solve 3x = 12", "hints")]
)
async def test_a_lesson_or_hints_take_every_reply_until_the_learner_leaves(opening, approach):
    async with Bench() as bench:
        ((_, first),) = await bench.route(opening)
        assert first["approach"] == approach
        for reply in ("12 N?", "no idea", "yes", "a fixed ratio schedule", "just tell me the answer"):
            assert await bench.route(reply) == [("tutor", first | {"work": reply})]
        assert (await bench.route("what is a neap?"))[0][1]["approach"] == "plain"
        assert await bench.route("the moon") == [("tutor", first | {"work": "the moon"})]
        for thread, leaving in enumerate(("ok, let's stop", "quiz me on waves", "explain waves")):
            await bench.say(opening, thread=str(thread))
            await bench.say(leaving, thread=str(thread))
            assert "work" not in (await bench.route("the moon", thread=str(thread)))[0][1]


class AskingPlanner(Echo):
    name, task, folder = "planner", BUILT_IN_TASKS["planner"], staticmethod(echo("planner").folder)

    async def handle(self, ctx, task):
        if "\n" not in task.message:
            raise Declined("Do you mean 4 March or 3 April?", code="needs_input")
        return await super().handle(ctx, task)


@pytest.mark.parametrize(
    ("answer", "fields"), [("3 April", {"exam_date": "2027-04-03"}), ("the first one", {}), ("yes", {})]
)
async def test_the_answer_to_the_planners_question_runs_the_waiting_steps(answer, fields):
    text = "my exam is on 3/4, make a plan, then quiz me"
    async with Bench(AskingPlanner()) as bench:
        await bench.say(text)
        assert await bench.route(answer) == [plan(f"{text}\n{answer}", **fields), ("quiz", {})]
        await bench.say(text)
        assert await bench.route("explain the events of 4 November") == [
            ("tutor", {"topic": "the events of 4 November"})
        ]


async def test_a_users_agent_gets_a_date_in_the_learners_zone_and_an_ambiguous_one_is_asked_about():
    async with Bench(Countdown(), router=Router) as bench:
        late = {"received": "2026-10-27T03:00Z", "timezone": "America/Los_Angeles"}
        assert await bench.route("countdown to my exam in 12 days", **late) == [
            ("countdown", {"exam_date": "2026-11-07"})
        ]
        assert (await bench.say("start a countdown to my exam on 3/4")).error.code == "needs_input"
        assert await bench.route("3 April") == [("countdown", {"exam_date": "2027-04-03"})]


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


@pytest.mark.parametrize("text", ["why isnt there salt in rain", "what happened in 1536"])
async def test_a_question_with_words_of_its_own_is_no_follow_up(text):
    async with Bench() as bench:
        await bench.route("explain tides")
        assert await bench.route(text) == [("tutor", {"topic": text})]
