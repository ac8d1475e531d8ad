from pydantic import BaseModel, Field

from studybus import Agent, Artifact, Context, Declined, Outcome, Prompt, Reply


class MnemonicTask(BaseModel):
    topic: str = Field(description="The items to remember, in order, with commas between")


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
        initials = [item.strip()[0].upper() for item in task.topic.split(",") if item.strip()]
        if len(initials) < 2:
            raise Declined("Which items do you want to remember? Put commas between them.", code="needs_input")
        text = f"Remember the initials **{'-'.join(initials)}**."
        if ctx.engine != "offline":
            text = await ctx.model.text(Prompt(system="Write one vivid mnemonic for this list.", user=task.topic))
        return Reply(Artifact(kind="mnemonic", title="Mnemonic", text=text, engine=ctx.engine))
