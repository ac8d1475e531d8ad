from studybus.agents.agent import Agent
from studybus.agents.outcomes import Reply
from studybus.agents.writer import Writer
from studybus.contracts.artifacts import Explanation, Issue, Verdict
from studybus.contracts.checking import Draft, Review
from studybus.contracts.tasks import TutorTask
from studybus.errors import Failed, ModelRejected
from studybus.models.engine import AttemptFailed, Prompt
from studybus.testing import Harness, ScriptedModel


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
