"""The tutor."""

from studybus.agents.context import Context
from studybus.agents.outcomes import Outcome
from studybus.agents.writer import Writer
from studybus.contracts.checking import Draft, Review
from studybus.contracts.tasks import TutorTask
from studybus.tools.loop import Answer, ToolUser
from studybus_services.tutor.model import teaching
from studybus_services.tutor.offline import explanation


class Tutor(Writer[TutorTask], ToolUser[TutorTask]):
    name = "tutor"
    task = TutorTask
    description = (
        "Explains a concept or answers a question about a subject, with examples, analogies and citations. "
        "Can go step by step, be technical, or give only hints."
    )
    may_delegate_to = ("researcher",)

    async def write(self, ctx: Context, task: TutorTask) -> Outcome:
        """The model teaches from the material, and may first ask the researcher for more."""
        material = await teaching.find_material(ctx, task)
        lesson = teaching.prepare(ctx, task, material.passages)
        return await self.use_tools(
            ctx,
            task,
            lesson.prompt,
            then=self.taught,
            earlier=lesson.earlier,
            sources=lesson.sources,
            notices=material.notices,
            max_tokens=teaching.REPLY_TOKENS,
            max_calls=1,
        )

    async def taught(self, ctx: Context, task: TutorTask, answer: Answer) -> Outcome:
        text, sources = answer.text, answer.sources
        if sources and teaching.declines(text):
            text, sources = await teaching.from_knowledge(ctx, task), []
        return self.submit(teaching.first_draft(ctx, task, text, sources, answer.notices))

    async def revise(self, ctx: Context, task: TutorTask, draft: Draft, review: Review) -> Draft | None:
        return await teaching.revise(ctx, task, draft, review.faults)

    async def write_offline(self, ctx: Context, task: TutorTask) -> Draft:
        return await explanation.quote(ctx, task)
