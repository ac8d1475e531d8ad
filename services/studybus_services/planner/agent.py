"""The planner. Code makes the calendar; a model, where there is one, only words it."""

from studybus.agents.context import Context
from studybus.agents.outcomes import Outcome, Reply
from studybus.agents.writer import Writer
from studybus.contracts.artifacts import Artifact
from studybus.contracts.checking import Draft, Review
from studybus.contracts.tasks import PlannerTask
from studybus.tools.loop import Answer, ToolUser
from studybus_services.planner import store
from studybus_services.planner.drafts import apart, computed_draft, terms_of
from studybus_services.planner.model import advice
from studybus_services.planner.service import PlanKeeper


class Planner(PlanKeeper, Writer[PlannerTask], ToolUser[PlannerTask]):
    task = PlannerTask
    description = (
        "Makes a dated study plan, schedule or revision timetable up to an exam or over some days, within the "
        "learner's daily time. Also redoes a plan after missed days."
    )
    may_delegate_to = ("analyst",)
    answer_shape = advice.Wording

    async def write(self, ctx: Context, task: PlannerTask) -> Outcome:
        draft = await self._compute(ctx, task, may_outline=True)
        return await self.use_tools(
            ctx,
            task,
            advice.prompt_for(ctx, draft),
            then=self.worded,
            sources=draft.sources,
            saved=draft,
            max_tokens=advice.REPLY_TOKENS,
            max_calls=1 if draft.sources else 0,  # With no material, the analyst has nothing to read.
        )

    async def worded(self, ctx: Context, task: PlannerTask, answer: Answer) -> Outcome:
        draft = answer.saved(Draft).model_copy(update={"sources": answer.sources})
        return self.submit(advice.worded(ctx, draft, advice.Wording.model_validate_json(answer.text)))

    async def write_offline(self, ctx: Context, task: PlannerTask) -> Draft:
        return await self._compute(ctx, task, may_outline=False)

    async def revise(self, ctx: Context, task: PlannerTask, draft: Draft, review: Review) -> Draft | None:
        if not review.unsupported_claims:
            return None  # Only the wording is the model's to mend.
        prompt = advice.prompt_for(ctx, draft, review.faults)
        reply = await ctx.model.structured(prompt, advice.Wording, max_tokens=advice.REPLY_TOKENS)
        return advice.worded(ctx, draft, reply)

    async def finish(self, ctx: Context, task: PlannerTask, artifact: Artifact) -> Outcome:
        plan, basis = apart(artifact.model_copy(update={"id": ctx.artifact_id}))
        kept = store.Kept(plan=plan, basis=basis, timezone=ctx.request.timezone, updated=ctx.now, fitted=ctx.today)
        await self.db.write(store.add, ctx.request.learner, kept)
        return Reply(plan)

    async def _compute(self, ctx: Context, task: PlannerTask, *, may_outline: bool) -> Draft:
        learner = ctx.request.learner
        basis, notices = terms_of(ctx, task, await self.db.read(store.current, learner, ctx.now))
        if sections := await ctx.library.outline(basis.topic):
            readiness = await self.readiness(learner, basis.course)
            if readiness is None:
                notices.append("Your quiz results could not be fetched. A later refit will take them into account.")
            return await computed_draft(ctx, basis.model_copy(update={"syllabus": []}), sections, readiness, notices)
        if not may_outline or basis.topic is None:
            raise ctx.library.lacks(basis.topic, empty=not await ctx.library.outline())
        syllabus = basis.syllabus or await advice.syllabus(ctx, basis)
        notices.append("Your material does not cover this, so the topics come from general knowledge.")
        return await computed_draft(ctx, basis.model_copy(update={"syllabus": syllabus}), syllabus, None, notices)
