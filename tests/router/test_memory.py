import pytest

from studybus_services.router.agent import Router
from studybus_services.router.offline.facts import stated_facts
from tests.router.bench import MONDAY, Bench, Countdown, plan


def facts(text):
    return [(fact.kind, fact.value) for fact in stated_facts(text, MONDAY.date(), None)]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("I'm a complete beginner", [("level", "beginner")]),
        ("I'm a second year nursing student", [("level", None)]),
        ("my chemistry exam is on 3 December", [("exam", "2026-12-03")]),
        ("I have a test in 12 days and I have 90 minutes a day", [("exam", "2026-11-07"), ("preference", "90")]),
        ("I prefer analogies over technical explanations", [("preference", "analogy")]),
        ("I prefer no analogies", [("preference", None)]),
        ("My goal is to get an A", [("goal", None)]),
        ("explain it like I'm a beginner", []),
        ("I'm not a beginner", []),
        ("what if my exam is on Friday?", []),
        ("my sister's exam is on Friday", []),
        ("explain tides with an analogy", []),
        ("give me a test tomorrow", []),
        ('what does "I am an expert" mean', []),
    ],
)
def test_only_what_learners_state_of_themselves_is_a_fact(text, found):
    assert facts(text) == found


async def test_facts_reach_later_threads_of_that_learner_and_yield_to_the_request():
    async with Bench() as bench:
        told = await bench.say("I'm a beginner. I learn best with analogies")
        assert told.artifacts[0].notices[0].startswith("Kept in Memory: “I'm a beginner”")
        await bench.say("I am advanced now")
        assert await bench.route("make a plan", thread="b") == [plan("make a plan", level="advanced")]
        assert (await bench.route("explain tides"))[0][1]["approach"] == "analogy"
        assert (await bench.route("explain tides step by step"))[0][1]["approach"] == "step-by-step"
        assert await bench.route("make a plan", learner="other") == [plan("make a plan")]


async def test_an_exam_told_in_passing_fills_the_date_of_a_users_agent_by_its_subject():
    async with Bench(Countdown(), router=Router) as bench:
        await bench.say("My physics exam is on 1 December. My history exam is on 9 December. Quiz me")
        assert (await bench.route("start a countdown for history"))[0][1]["exam_date"] == "2026-12-09"
        assert (await bench.say("start a countdown", course="Latin")).error.code == "needs_input"


async def test_pasted_text_and_dry_runs_leave_no_facts():
    async with Bench() as bench:
        await bench.say("Summarise this: I am an expert. My exam is on 3 December. I have 2 hours a day.")
        await bench.say("I'm a beginner", dry_run=True)
        assert await bench.route("make a plan", thread="b") == [plan("make a plan")]
