from pydantic import BaseModel, Field

from studybus import Agent, Artifact, Context, Outcome, Prompt, Reply


class MnemonicTask(BaseModel):
    topic: str = Field(description="The items to remember, in order")


class Mnemonic(Agent[MnemonicTask]):
    name = "mnemonic"
    task = MnemonicTask
    description = "Makes up a mnemonic for remembering a list in order."
    examples = (
        "Make a mnemonic for Mercury, Venus, Earth, Mars",
        "Give me a mnemonic for the cranial nerves",
        "I need a memory trick for kingdom, phylum, class, order",
    )

    async def handle(self, ctx: Context, task: MnemonicTask) -> Outcome:
        letters = "-".join(item.strip()[0].upper() for item in task.topic.split(",") if item.strip())
        text = f"Remember the initials **{letters}**."
        if ctx.engine != "offline":
            text = await ctx.model.text(Prompt(system="Write one vivid mnemonic for this list.", user=task.topic))
        return Reply(Artifact(kind="mnemonic", title="Mnemonic", text=text, engine=ctx.engine))
