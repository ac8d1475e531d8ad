"""The tutor."""

from studybus.agents.context import Context
from studybus.agents.outcomes import Outcome
from studybus.agents.writer import Writer
from studybus.contracts.checking import Draft, Review
from studybus.contracts.tasks import TutorTask
from studybus_services.tutor import explaining, offline


class Tutor(Writer[TutorTask]):
    name = "tutor"
    task = TutorTask
    description = (
        "Explains a concept or answers a question about a subject, with examples, analogies and citations. "
        "Can go step by step, be technical, or give only hints."
    )

    async def write(self, ctx: Context, task: TutorTask) -> Draft | Outcome:
        material = await explaining.find_material(ctx, task)
        from_material = await explaining.explain(ctx, task, material)
        return from_material or await explaining.explain_from_knowledge(ctx, task, material)

    async def revise(self, ctx: Context, task: TutorTask, draft: Draft, review: Review) -> Draft | None:
        return await explaining.revise(ctx, task, draft, review.faults)

    async def write_offline(self, ctx: Context, task: TutorTask) -> Draft:
        return await offline.quote(ctx, task)
