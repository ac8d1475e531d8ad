"""The planner. Code makes the calendar. A model, where there is one, reads what was meant and words the plan."""

import asyncio
from contextlib import suppress

from studybus.agents.context import Context
from studybus.agents.outcomes import Continue, Outcome, Reply
from studybus.agents.writer import Writer
from studybus.contracts.agenda import Agenda
from studybus.contracts.artifacts import Artifact, Plan
from studybus.contracts.checking import Draft, Review
from studybus.contracts.history import CHANGE_FACTS
from studybus.contracts.records import Record, derived_id
from studybus.contracts.tasks import PlannerTask
from studybus.errors import Declined, ModelUnavailable
from studybus.text.exam_dates import ExamSaid
from studybus.tools.loop import Answer, ToolUser
from studybus_services.planner import offline, replies, store
from studybus_services.planner.basis import Basis
from studybus_services.planner.drafts import apart, computed_draft
from studybus_services.planner.markdown import duration
from studybus_services.planner.material import Material, Sources
from studybus_services.planner.model import advice, reading
from studybus_services.planner.orders import PlannerOrders, decide
from studybus_services.planner.refitting import time_of
from studybus_services.planner.service import PlanKeeper, agenda_of
from studybus_services.planner.situation import Situation
from studybus_services.planner.wishes import Ask, Wishes, with_fields


class _Asked(Record):
    redo: bool


class Planner(PlanKeeper, Writer[PlannerTask], ToolUser[PlannerTask]):
    task = PlannerTask
    description = (
        "Makes a dated study plan, schedule or revision timetable up to an exam, and shows, changes, redoes or drops "
        "it. Keeps the learner's exam dates, daily time and days off, and says when an exam is."
    )
    may_delegate_to = ("analyst",)
    answer_shape = advice.Wording

    async def handle(self, ctx: Context, task: PlannerTask) -> Outcome:
        sources, zone = _sources(self, ctx), ctx.request.timezone
        plans = await self.db.read(store.current, sources.learner, ctx.now, zone)
        stored = await agenda_of(sources, ctx.now)
        now = Situation(ctx.today, ctx.request.course, stored, plans, await sources.documents(), sources)
        wishes = await self._read(ctx, task, now)
        asked = wishes.exams[0] if len(wishes.exams) == 1 else ExamSaid(wishes.subject)
        if wishes.asks == "exam-date":
            return Reply(await replies.date_reply(now, asked))
        if wishes.asks == "exam-scope":
            return Reply(await replies.scope_reply(now, asked))
        meant = {kept.plan.id for kept in now.plans_about(asked.subject or task.topic or "")}
        if wishes.asks == "see-plan" or (wishes.asks == "what-next" and meant and not wishes.changes_terms):
            plans = await self.up_to_date(sources, ctx.now, zone)
            shown = [kept for kept in plans if kept.plan.id in meant] or plans
            return Reply(replies.plan_reply(shown, wishes.shown_days, ctx.today))
        orders = await decide(now, stored, wishes, task, ctx.artifact_id)
        return Continue(self.carry_out, saved=_Asked(redo=wishes.asks == "redo"), updates=[orders])

    async def carry_out(self, ctx: Context, task: PlannerTask) -> Outcome:
        orders, sources, zone = ctx.state(PlannerOrders), _sources(self, ctx), ctx.request.timezone
        if task.message is not None:
            await ctx.call(CHANGE_FACTS, orders.facts)  # What they told of themselves holds, even if no plan comes.
        if orders.new:
            return await super().handle(ctx, task)
        said, before = orders.said, await self.db.read(store.current, sources.learner, ctx.now, zone)
        if orders.drop:
            dropped = await self.db.write(store.drop, sources.learner, orders.drop, ctx.artifact_id, ctx.now)
            said = [*said, f"I have dropped “{dropped.title}”. Your cards and results stay."]
        after = await self.refit_all(sources, ctx.now, zone, orders.edits)
        return Reply(replies.change_reply(said, before, after, ctx.today, redo=ctx.saved(_Asked).redo))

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

    async def write_offline(self, ctx: Context, task: PlannerTask) -> Draft | Outcome:
        if not ctx.state(PlannerOrders).new:
            return await self.handle(ctx, task)  # It was in flight from a release that made no orders.
        return await self._compute(ctx, task, may_outline=False)

    async def revise(self, ctx: Context, task: PlannerTask, draft: Draft, review: Review) -> Draft | None:
        if not review.unsupported_claims:
            return None  # Only the wording is the model's to mend.
        prompt = advice.prompt_for(ctx, draft, review.faults)
        reply = await ctx.model.structured(prompt, advice.Wording, max_tokens=advice.REPLY_TOKENS)
        return advice.worded(ctx, draft, reply)

    async def finish(self, ctx: Context, task: PlannerTask, artifact: Artifact) -> Outcome:
        """A step has one artifact, so the plans for any further exams are only stored."""
        orders, sources = ctx.state(PlannerOrders), _sources(self, ctx)
        made = [apart(artifact.model_copy(update={"id": ctx.artifact_id}))]
        for at, (basis, kind) in enumerate(zip(orders.new[1:], orders.kinds[1:], strict=True)):
            draft = await asyncio.to_thread(computed_draft, basis, await sources.material(basis, kind), ctx.today, [])
            made.append(apart(draft.artifact.model_copy(update={"id": derived_id(ctx.artifact_id, at)})))
        plans = await self.db.read(store.current, sources.learner, ctx.now)
        series = {basis.series for _, basis in made}
        others = [(kept.plan, kept.basis) for kept in plans if kept.basis.series not in series]
        notices = [*made[0][0].notices, *_beside(ctx, made, others)]
        made[0] = made[0][0].model_copy(update={"notices": notices}), made[0][1]
        if task.message is None:
            await ctx.call(CHANGE_FACTS, orders.facts)
        for plan, basis in made:
            kept = store.Kept(plan=plan, basis=basis, timezone=ctx.request.timezone, updated=ctx.now, fitted=ctx.today)
            await self.db.write(store.add, sources.learner, kept)
        if others:
            await self.refit_all(sources, ctx.now, ctx.request.timezone, orders.edits)
        return Reply(made[0][0])

    async def _read(self, ctx: Context, task: PlannerTask, now: Situation) -> Wishes:
        if task.message is None:
            asks: Ask = "redo" if offline.asks_again(ctx.request.text or "") else "make"
            return with_fields(Wishes(asks), task, dates_too=True)
        wishes = None
        if ctx.engine != "offline":
            sections = await now.sources.outline(ctx.request.course, None)
            with suppress(ModelUnavailable):
                wishes = await reading.read(ctx, task.message, now.agenda, now.plans, sections)
        wishes = wishes or offline.read(task.message, ctx.today, ctx.turns)
        return with_fields(wishes, task, dates_too=ctx.request.steps is not None)

    async def _compute(self, ctx: Context, task: PlannerTask, *, may_outline: bool) -> Draft:
        orders, sources = ctx.state(PlannerOrders), _sources(self, ctx)
        basis, notices = orders.new[0], list(orders.said)
        material = await sources.material(basis.model_copy(update={"syllabus": []}), orders.kinds[0])
        if material.sections:
            basis = basis.model_copy(update={"syllabus": []})
            if material.readiness is None:
                notices.append("Your quiz results could not be fetched. A later refit will take them into account.")
        elif may_outline and basis.topic is not None:
            basis = basis.model_copy(update={"syllabus": basis.syllabus or await advice.syllabus(ctx, basis)})
            material = Material(basis.syllabus, library=material.library)
            notices.append("Your material does not cover this, so the topics come from general knowledge.")
        else:
            lack = ctx.library.lacks(basis.topic, empty=not await ctx.library.outline())
            kept = orders.said if task.message is not None else []
            raise Declined(" ".join([lack.message, *kept]))
        return await asyncio.to_thread(computed_draft, basis, material, ctx.today, notices)


def _sources(planner: Planner, ctx: Context) -> Sources:
    return Sources.patient(planner.host, ctx.request.learner, ctx.waiting)


def _beside(ctx: Context, made: list[tuple[Plan, Basis]], others: list[tuple[Plan, Basis]]) -> list[str]:
    lines = [f"I also made “{plan.title}”, with {time_of(basis, ctx.today)}." for plan, basis in made[1:]]
    if others:
        lines.append(f"You also follow {', '.join(f'“{plan.title}”' for plan, _ in others)}.")
    if lines and (total := (made[0][1].time or Agenda()).minutes):
        lines.append(f"Your plans share your {duration(total)} a day, and a nearer exam gets more of it.")
    elif lines:
        together = duration(sum(basis.minutes for _, basis in (*made, *others)))
        lines.append(f"Together they take up to {together} a day. Tell me your daily time, and they will share it.")
    return [" ".join(lines)] if lines else []
