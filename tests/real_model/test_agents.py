"""Every agent through a real, very small model. What is asserted must hold whatever the model writes."""

import os
from importlib.metadata import entry_points
from pathlib import Path

import pytest

from studybus.contracts.events import Delta
from studybus.models.choice import engine_for
from studybus.settings import Settings
from studybus.testing import Harness
from studybus.text.quotes import UNSUPPORTED_MARK, find_quote
from tests.models.notes import NOTES
from tests.real_model.witness import Witness
from tests.support.material import KEYWORDS_ONLY, add_text

pytestmark = [pytest.mark.real_model, pytest.mark.timeout(1800)]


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
    # Even a bounded reply can pass its limit, where the model writes signs that take a token each.
    assert all("does not support tools" in each or "length limit" in each for each in engine.failures)
    assert b"truncating input" not in log.read_bytes()[logged:]


def running(*agents):
    return pytest.mark.parametrize("harness", [agents], indirect=True, ids=[agents[0]])


def made(finished):
    assert finished.status == "done", finished.error
    (artifact,) = finished.artifacts
    print(artifact.engine, artifact.verdict.status, artifact.notices, artifact.text, sep="\n")
    for citation in artifact.citations:
        assert " ".join(citation.quote.split()) in " ".join(NOTES.split())
    if artifact.verdict.status == "verified":
        assert all(each.citations for each in getattr(artifact, "questions", [artifact]))
        assert UNSUPPORTED_MARK not in artifact.text
    return artifact


def streamed(harness):
    return len([event for event in harness.events if isinstance(event, Delta)]) > 1


def is_broken(written):
    options = {option.strip().casefold() for option in (written["correct"], *written["distractors"])}
    return len(options - {""}) != 4 or not find_quote(written["quote"].strip().strip('"“”…'), NOTES)


@running("quiz")
async def test_the_models_broken_questions_do_not_reach_the_learner(harness):
    quiz = made(await harness.run("quiz", topic="tides", count=3))
    written = [question for reply in harness.engine.said("write") for question in reply["questions"]]
    assert any(map(is_broken, written)), "The model wrote nothing broken, so this shows nothing."
    assert quiz.questions
    if quiz.engine == "offline":
        assert any("no question that passed" in notice for notice in quiz.notices)
    else:
        sound = {each["question"].strip() for each in written if not is_broken(each)}
        assert {question.question for question in quiz.questions} <= sound


@running("analyst")
async def test_the_analysts_summary_is_the_models_and_is_checked(harness):
    summary = made(await harness.run("analyst", topic="tides", length="brief"))
    assert summary.engine == "openai"
    assert harness.engine.said("check")


@running("chat")
async def test_the_chat_streams_a_reply_though_the_model_takes_no_tools(harness):
    reply = made(await harness.run("chat", message="I am nervous about tomorrow. Say one kind sentence."))
    assert any("does not support tools" in each for each in harness.engine.failures)
    assert (reply.engine, reply.verdict.status) == ("openai", "unsourced")
    assert streamed(harness)


@running("reviewer", "quiz")
async def test_a_grade_stands_only_on_words_of_the_expected_answer(harness):
    engine, harness.engine = harness.engine, None
    quiz = made(await harness.run("quiz", topic="tides", count=1))
    harness.engine = engine
    grade = made(await harness.run("reviewer", action="grade", quiz=quiz.id, number=1, answer="Bananas are yellow."))
    (findings,) = engine.said("check")
    traced = [find_quote(point["expected_words"], grade.expected) for point in findings["points"]]
    assert grade.outcome == "ungraded" or (traced and all(traced))


@running("reviewer", "quiz")
async def test_a_grade_stands_only_on_the_scheme_and_the_learners_words(harness):
    engine, harness.engine = harness.engine, None
    quiz = made(await harness.run("quiz", topic="tides", count=1, forms=["written"]))
    harness.engine = engine
    answer = "Bananas are yellow."
    grade = made(await harness.run("reviewer", action="grade", quiz=quiz.id, number=1, answer=answer))
    (findings,) = engine.said("check")
    earning = [each for each in findings["points"] if each["number"] == 1 and each["finding"] in ("stated", "partly")]
    assert not grade.marks or any(find_quote(each["learner_words"], answer) for each in earning)
    assert grade.outcome == "ungraded" or any(each["number"] == 1 for each in findings["points"])


@running("researcher")
async def test_a_report_quotes_only_the_notes_whatever_the_model_found(harness):
    report = made(await harness.run("researcher", topic="spring tides", form="brief"))
    assert "subtasks" in harness.engine.said("write")[0]
    assert report.sections
    assert report.engine == "openai" or any("made offline" in notice for notice in report.notices)


@running("router", "tutor", "quiz")
async def test_the_router_gives_steps_that_exist(harness):
    finished = await harness.ask("Could you explain spring tides to me?", dry_run=True)
    assert harness.engine.said("route")
    assert finished.status == "done", finished.error
    assert finished.steps
    assert {step.agent for step in finished.steps} <= {"tutor", "quiz"}


@running("tutor")
async def test_the_tutor_streams_and_is_checked(harness):
    explanation = made(await harness.run("tutor", topic="What is a neap tide?"))
    assert explanation.engine == "openai"
    assert streamed(harness)
    assert harness.engine.said("check")


@running("planner")
async def test_the_plan_fits_its_days(harness):
    plan = made(await harness.run("planner", topic="tides", days=2, hours_per_day=0.5))
    assert harness.engine.said("write")
    assert plan.tasks
    for day in {task.date for task in plan.tasks}:
        assert sum(task.minutes for task in plan.tasks if task.date == day) <= 30
