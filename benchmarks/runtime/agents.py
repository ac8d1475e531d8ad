"""The benchmarks' agents. They do no work of their own, so that the runtime is what is measured."""

from pydantic import BaseModel

from studybus import Agent, Artifact, Continue, Delegate, Reply

TEXT = "Water crosses the membrane toward the stronger solution. " * 18


async def instant_model(_prompt):
    return TEXT


class Text(BaseModel):
    text: str = ""
    hops: int = 0


class Author(Agent[Text]):
    name, description, task, may_delegate_to = "author", "Drafts", Text, ("checker",)

    async def handle(self, ctx, task):
        return Delegate("checker", Text(text=await instant_model(task.text)), then=self.checked)

    async def checked(self, ctx, task):
        return Reply(Artifact(kind="note", title="Note", text=ctx.result.read(Text).text))


class Checker(Agent[Text]):
    name, description, task = "checker", "Checks", Text

    async def handle(self, ctx, task):
        return Reply(data=Text(text=await instant_model(task.text)))


class Runner(Agent[Text]):
    """Hands off to itself `hops` times."""

    name, description, task = "runner", "Runs", Text

    async def handle(self, ctx, task):
        return Continue(self.handle) if ctx.hop <= task.hops else Reply()
