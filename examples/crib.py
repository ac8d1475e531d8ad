from pydantic import BaseModel

from studybus import Artifact, Context, Declined, Draft, Prompt, Writer


class CribTask(BaseModel):
    topic: str


class Crib(Artifact):
    kind: str = "crib"
    documents: list[str]


class CribWriter(Writer[CribTask]):
    name = "crib"
    task = CribTask
    description = "Writes a crib: the few lines on a topic to read just before an exam."
    examples = ("Write me a crib on osmosis", "I need a crib for the French Revolution")

    async def write(self, ctx: Context, task: CribTask) -> Draft:
        passages = (await ctx.library.gather(task.topic, max_words=300)).passages
        if not passages:
            raise Declined(f"Your material says nothing on {task.topic}.")
        text = "\n\n".join(f"{passage.text} [{number}]" for number, passage in enumerate(passages, 1))
        if ctx.engine != "offline":
            text = await ctx.model.text(Prompt(system="Cut this to five lines. Keep each line's [n].", user=text))
        documents = sorted({passage.document for passage in passages})
        return Draft(artifact=Crib(title=f"Crib: {task.topic}", text=text, documents=documents), sources=passages)
