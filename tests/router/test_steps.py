import pytest
from pydantic import BaseModel

from studybus.contracts.artifacts import Explanation
from studybus.contracts.envelope import Limits
from studybus.contracts.requests import Step
from studybus.contracts.tasks import QuizTask
from studybus.errors import Declined, Failed
from studybus.testing import Harness, ScriptedModel
from studybus_services.router.agent import Router
from studybus_services.router.suggestions import suggest
from tests.router.bench import Bench, Echo, steps_of

CHAIN = [{"agent": "tutor", "topic": "tides"}, {"agent": "quiz"}, {"agent": "analyst"}]


class Rhyme(BaseModel):
    word: str


class Poet(Echo):
    name, task = "poet", Rhyme


async def test_typed_steps_run_in_order_without_the_model():
    model = ScriptedModel()
    async with Bench(model=model) as bench:
        end = await bench.ask(steps=CHAIN)
    assert [made.title for made in end.artifacts] == [step.agent for step in end.steps] == ["tutor", "quiz", "analyst"]
    assert (end.status, model.requests) == ("done", [])


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        ({"agent": "nobody"}, "no such agent"),
        ({"agent": "router"}, "takes no requests"),
        ({"agent": "quiz", "count": 99}, "count"),
        ({"agent": "poet"}, "'word' is a required"),
        ({"agent": "poet", "word": 3}, "word: 3"),
    ],
)
async def test_a_bad_step_is_refused_before_any_runs(step, cause):
    async with Bench(Poet()) as bench:
        end = await bench.ask(steps=[CHAIN[0], step])
    assert (end.status, end.error.code, end.artifacts) == ("failed", "invalid_request", [])
    assert cause in end.error.message


async def test_a_built_in_agent_needs_no_card_yet():
    async with Harness(Router()) as harness:
        end = await harness.ask(steps=CHAIN, dry_run=True)
    assert (end.status, len(end.steps), end.artifacts) == ("done", 3, [])


@pytest.mark.parametrize("asked", [{"steps": CHAIN}, {"text": "explain tides, quiz me, then summarise it"}])
async def test_too_many_steps_are_refused_at_once(asked):
    async with Bench(limits=Limits(steps=2)) as bench:
        end = await bench.ask(**asked)
    assert (end.error.code, end.artifacts) == ("budget_exceeded", [])


@pytest.mark.parametrize(("error", "status"), [(Declined("No."), "declined"), (Failed("Broke."), "failed")])
async def test_a_step_that_fails_ends_the_request_and_keeps_earlier_artifacts(error, status):
    class Refuser(Echo):
        name, task = "quiz", QuizTask

        async def handle(self, ctx, task):
            raise error

    async with Bench(Refuser()) as bench:
        end = await bench.ask(steps=CHAIN)
    assert (end.status, end.error.message) == (status, error.message)
    assert [made.title for made in end.artifacts] == ["tutor"]


@pytest.mark.parametrize("topic", ["tides", "supply and demand", "test anxiety", "plan, then act", "hard water", None])
@pytest.mark.parametrize("agent", ["tutor", "quiz", "planner", "analyst"])
async def test_suggestions_route_to_another_step_on_the_same_topic(agent, topic):
    by_first_words = {"Quiz me": "quiz", "Give me 5": "quiz", "Make flash": "reviewer", "Make me a": "planner"}
    by_first_words |= {"Give me the": "analyst", "Summarise": "analyst", "Explain": "tutor"}
    async with Bench() as bench:
        suggestions = (await bench.run(agent, topic=topic)).suggestions
        assert suggestions
        for suggestion in suggestions:
            ((routed, task),) = steps_of(await bench.ask(suggestion, dry_run=True))
            assert routed == next(name for start, name in by_first_words.items() if suggestion.startswith(start))
            assert task.get("topic") == topic


@pytest.mark.parametrize(("answered", "first"), [(True, "Quiz me on tides"), (False, "Quiz me on my notes")])
def test_nothing_is_suggested_on_a_subject_that_the_material_lacks(answered, first):
    reply = Explanation(title="Tides", text="…", engine="offline", answered=answered)
    assert suggest([Step(agent="tutor", topic="tides")], reply, {"quiz": None})[0] == first
