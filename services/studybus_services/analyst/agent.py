"""The analyst: a summary, key points, an analysis, study notes or a formula sheet, of material of any length."""

import asyncio

from studybus.agents.context import Context
from studybus.agents.outcomes import Continue, Outcome
from studybus.agents.writer import Writer
from studybus.contracts.checking import Draft, Review
from studybus.contracts.tasks import AnalystTask
from studybus_services.analyst.lengths import noting_length
from studybus_services.analyst.material import length_for, read, title_for
from studybus_services.analyst.model import summary
from studybus_services.analyst.model.repairs import repair
from studybus_services.analyst.offline.summary import extract


class Analyst(Writer[AnalystTask]):
    name = "analyst"
    description = (
        "Condenses a topic, a document, the whole course or pasted text into a summary, key points, a deep analysis, "
        "study notes or a formula sheet. Choose it when the learner wants material shortened or analysed rather than "
        "taught."
    )
    examples = ("Summarise chapter 3", "Give me the key points on mitosis", "Make study notes from my slides")
    task = AnalystTask

    async def write(self, ctx: Context, task: AnalystTask) -> Outcome:
        return self._go_on(await summary.write(ctx, task))

    async def read_on(self, ctx: Context, task: AnalystTask) -> Outcome:
        return self._go_on(await summary.read_on(ctx, task, await read(ctx, task), ctx.saved(summary.Reading)))

    async def write_offline(self, ctx: Context, task: AnalystTask) -> Draft:
        material = await read(ctx, task)
        if not material.passages:
            raise ctx.library.lacks(task.topic, empty=material.empty)
        length = length_for(task, material.passages, ctx.request.text)
        title = title_for(task, material.passages, ctx.request.course)
        parts = await ctx.library.parts(material.passages)
        draft = await asyncio.to_thread(extract, task, material, parts, length, title)
        return noting_length(draft, task, length, "There was too little to draw on")

    async def revise(self, ctx: Context, task: AnalystTask, draft: Draft, review: Review) -> Draft | None:
        return await repair(ctx, task, draft, review)

    def _go_on(self, written: Draft | summary.Reading) -> Outcome:
        return self.submit(written) if isinstance(written, Draft) else Continue(self.read_on, saved=written)
