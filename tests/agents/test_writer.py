import pytest

from studybus.agents.agent import Agent
from studybus.agents.outcomes import Reply
from studybus.agents.writer import Writer
from studybus.contracts.artifacts import Artifact, Explanation, Issue, Verdict
from studybus.contracts.checking import Draft, Review
from studybus.contracts.tasks import TutorTask
from studybus.errors import Failed, ModelRejected
from studybus.models.engine import AttemptFailed, Prompt
from studybus.testing import Harness, ScriptedModel
from studybus_services.critic.agent import Critic
from tests.critic.reviewing import careful, passage


class Essayist(Writer[TutorTask]):
    name, description, task = "essayist", "Writes", TutorTask

    async def write(self, ctx, task):
        text = await ctx.model.text(Prompt("Write.", task.topic))
        return Draft(artifact=Explanation(title="Essay", text=text, engine=ctx.engine))

    async def write_offline(self, ctx, task):
        return Draft(artifact=Explanation(title="Essay", text="quoted"))

    async def revise(self, ctx, task, draft, review):
        return await self.write(ctx, task)


class NeverSatisfied(Agent[Draft]):
    name, description, task = "critic", "Objects", Draft

    async def handle(self, ctx, draft):
        faults = [Issue(type="unsupported", message="No.")]
        artifact = draft.artifact.model_copy(update={"verdict": Verdict(status="flagged", issues=faults)})
        return Reply(data=Review(artifact=artifact, faults=faults))


class Broken(NeverSatisfied):
    async def handle(self, ctx, draft):
        raise Failed("Out of order.")


async def essay(model, critic=NeverSatisfied):
    async with Harness(Essayist(), critic(), model=model) as harness:
        return await harness.run("essayist", topic="tides")


async def test_revision_stops_after_one_round():
    end = await essay(ScriptedModel("first", "second", "third"))
    assert [(made.text, made.verdict.status) for made in end.artifacts] == [("second", "flagged")]
    assert end.usage.model_calls == 2


async def test_the_first_draft_stands_when_the_revision_fails():
    end = await essay(ScriptedModel("first", otherwise=AttemptFailed("overloaded")))
    assert [(made.text, made.verdict.status) for made in end.artifacts] == [("first", "flagged")]


async def test_an_unavailable_model_gives_an_offline_draft_that_says_so():
    (made,) = (await essay(ScriptedModel(otherwise=AttemptFailed("overloaded")))).artifacts
    assert made.engine == "offline"
    assert "offline" in made.notices[0]


async def test_a_wrong_key_is_an_error_and_no_fallback():
    end = await essay(ScriptedModel(ModelRejected("The key is wrong.")))
    assert (end.status, end.error.code, end.artifacts) == ("failed", "model_rejected", [])


async def test_a_failed_check_leaves_the_draft_unchecked():
    (made,) = (await essay(ScriptedModel("first"), critic=Broken)).artifacts
    assert made.verdict.status == "unchecked"


class Note(Artifact):
    kind: str = "note"
    colour: str


class Noter(Writer[TutorTask]):
    """As docs/extending.md describes one: no engine, no citations and no `write_offline`."""

    name, description, task = "noter", "Notes", TutorTask

    async def write(self, ctx, task):
        sources = [passage("Ice floats."), passage("Tides turn twice a day. The Moon pulls the sea.", 2)]
        text = await ctx.model.text(Prompt("Write.", "Go.")) if task.topic == "reworded" else task.topic
        return Draft(artifact=Note(title="Tides", text=text, colour="blue"), sources=sources)


@pytest.mark.parametrize(
    ("topic", "model", "status", "cited"),
    [
        ("Tides turn twice a day. The Moon pulls the sea. [2]", None, "verified", 2),
        ("Tides turn twice a day. [2] The Sun pulls the sea. [2]", None, "flagged", 1),
        ("reworded", ScriptedModel("Twice a day the tides turn. [2]", otherwise=careful), "verified", 1),
    ],
)
async def test_a_plain_writers_markers_become_citations_and_its_own_fields_stay(topic, model, status, cited):
    async with Harness(Noter(), Critic(), model=model) as harness:
        (made,) = (await harness.run("noter", topic=topic)).artifacts
    assert (made.verdict.status, [each.passage for each in made.citations]) == (status, ["p2"] * cited)
    assert made.colour == "blue"


async def test_a_writer_that_needs_a_model_says_so_offline():
    async with Harness(Noter(), Critic()) as harness:
        end = await harness.run("noter", topic="reworded")
    assert (end.status, end.error.message) == ("declined", "noter needs a language model.")
