"""The benchmarks' agents. They do no work of their own, so that the runtime is what is measured."""

from pydantic import BaseModel

from benchmarks.runtime import job
from studybus import Agent, Continue, Delegate, Reply
from studybus.contracts.checking import Draft, Review


class Text(BaseModel):
    text: str = ""
    hops: int = 0


class Author(Agent[Text]):
    """Like a `Writer`, it saves its draft while that is checked."""

    name, description, task, may_delegate_to = "author", "Drafts", Text, ("checker",)

    async def handle(self, ctx, task):
        draft = Draft.model_validate(await job.write(ctx.request.id))
        return Delegate("checker", draft, then=self.checked, saved=draft)

    async def checked(self, ctx, task):
        return Reply(ctx.result.read(Review).artifact)


class Checker(Agent[Draft]):
    name, description, task, routable = "checker", "Checks", Draft, False

    async def handle(self, ctx, task):
        return Reply(data=Review(artifact=await job.check(ctx.request.id, task.artifact.text)))


class Runner(Agent[Text]):
    """Hands off to itself `hops` times."""

    name, description, task = "runner", "Runs", Text

    async def handle(self, ctx, task):
        return Continue(self.handle) if ctx.hop <= task.hops else Reply()
