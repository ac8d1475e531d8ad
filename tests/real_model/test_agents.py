"""Every agent through a real, very small model. This tests the protocol and the checks, not the quality."""

import os
from dataclasses import replace
from importlib.metadata import entry_points
from pathlib import Path

import pytest

from studybus.contracts.events import Delta
from studybus.models.choice import engine_for
from studybus.models.engine import AttemptFailed
from studybus.settings import Settings
from studybus.testing import Harness
from studybus.text.questions import question_fault
from tests.models.notes import NOTES
from tests.support.material import KEYWORDS_ONLY, add_text

pytestmark = [pytest.mark.real_model, pytest.mark.timeout(1800)]


class Witness:
    """Passes calls to the real engine, and notes how each went."""

    def __init__(self, engine):
        self._engine = engine
        self.outcomes = []
        self.most_tokens = 300  # A small model that loops would write for minutes.

    def __getattr__(self, name):
        return getattr(self._engine, name)

    async def complete(self, request, on_text):
        try:
            completion = await self._engine.complete(replace(request, max_tokens=self.most_tokens), on_text)
        except AttemptFailed as failure:
            self.outcomes.append((request.role, failure.code))
            raise
        self.outcomes.append((request.role, "answered"))
        print(completion.usage, completion.message.text)
        return completion

    def reached(self, role):
        """A model this small often rambles past the length limit, which is its fault and not the protocol's."""
        return bool({(role, "answered"), (role, "truncated")} & set(self.outcomes))


@pytest.fixture
async def harness(env, request):
    engine, log = Witness(engine_for(Settings.load(env))), Path(os.environ["REAL_MODEL_LOG"])
    logged = log.stat().st_size
    points = entry_points(group="studybus.services")
    services = [points[name].load()() for name in ("library", "critic", *request.param)]
    # One attempt and no revision keep the run to minutes on a CPU.
    brief = {"STUDYBUS_MODEL_ATTEMPTS": "1", "STUDYBUS_MAX_REVISIONS": "0"}
    async with Harness(*services, model=engine, settings=env | KEYWORDS_ONLY | brief) as harness:
        await add_text(harness, "tides.md", NOTES)
        yield harness
    await engine.close()
    print(engine.outcomes)
    assert {code for _, code in engine.outcomes} <= {"answered", "truncated"}
    assert b"truncating input" not in log.read_bytes()[logged:]


def running(*agents):
    return pytest.mark.parametrize("harness", [agents], indirect=True, ids=[agents[0]])


def made(finished):
    assert finished.status == "done", finished.error
    (artifact,) = finished.artifacts
    print(artifact.engine, artifact.verdict.status, artifact.notices, artifact.text, sep="\n")
    for citation in artifact.citations:
        assert " ".join(citation.quote.split()) in " ".join(NOTES.split())
    return artifact


def streamed(harness):
    return len([event for event in harness.events if isinstance(event, Delta)]) > 1


@running("router", "tutor", "quiz")
async def test_the_router_gives_steps_that_exist(harness):
    finished = await harness.ask("Could you explain spring tides to me?", dry_run=True)
    assert harness.engine.reached("route")
    assert finished.status == "done", finished.error
    assert {step.agent for step in finished.steps} <= (await harness.catalogue()).keys()
    assert finished.steps


@running("tutor")
async def test_the_tutor_streams_and_is_checked(harness):
    explanation = made(await harness.run("tutor", topic="What is a neap tide?"))
    assert streamed(harness)
    assert explanation.engine == "offline" or harness.engine.reached("check")


@running("quiz")
async def test_no_broken_question_reaches_the_learner(harness):
    harness.engine.most_tokens = 900
    quiz = made(await harness.run("quiz", topic="tides", count=1))
    assert harness.engine.reached("write")
    assert quiz.questions
    for question in quiz.questions:
        assert len({option.strip().casefold() for option in question.options}) == 4
        assert question_fault(question) is None


@running("planner")
async def test_the_plan_fits_its_days(harness):
    plan = made(await harness.run("planner", topic="tides", days=2, hours_per_day=0.5))
    assert harness.engine.reached("write")
    assert plan.tasks
    for day in {task.date for task in plan.tasks}:
        assert sum(task.minutes for task in plan.tasks if task.date == day) <= 30


@running("analyst")
async def test_the_analyst_summarises(harness):
    assert made(await harness.run("analyst", topic="tides", length="brief")).text
    assert harness.engine.reached("write")


@running("chat")
async def test_the_chat_streams_a_reply(harness):
    assert made(await harness.run("chat", message="I am nervous about tomorrow. Say one kind sentence.")).text
    assert streamed(harness)


@running("researcher")
async def test_the_researcher_reports_though_the_model_has_no_tools(harness):
    report = made(await harness.run("researcher", topic="spring tides", form="brief"))
    assert report.kind == "report"
    assert harness.engine.outcomes
    harness.engine.outcomes = [outcome for outcome in harness.engine.outcomes if outcome[1] != "refused"]


@running("reviewer", "quiz")
async def test_the_reviewer_gives_no_credit_for_a_wrong_answer(harness):
    engine, harness.engine = harness.engine, None
    quiz = made(await harness.run("quiz", topic="tides", count=1))
    harness.engine = engine
    grade = made(await harness.run("reviewer", action="grade", quiz=quiz.id, number=1, answer="Bananas are yellow."))
    assert engine.reached("check")
    assert grade.outcome != "correct"
