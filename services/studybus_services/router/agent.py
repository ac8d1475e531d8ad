"""The router: it plans a request's steps, and runs again after each."""

from contextlib import suppress
from typing import TYPE_CHECKING

from studybus.agents.agent import Agent
from studybus.agents.context import Context
from studybus.agents.outcomes import Finish, Outcome, RunStep
from studybus.agents.routing import Routing, Stop
from studybus.contracts.envelope import ROUTER, Result
from studybus.contracts.history import Fact
from studybus.contracts.records import Nothing, Problem, Record
from studybus.contracts.requests import Step
from studybus.errors import Failed, ModelUnavailable
from studybus_services.router.custom import choose, load_function
from studybus_services.router.model.proposal import read_with_model
from studybus_services.router.set_questions import kept_to_hints, to_numbered_question
from studybus_services.router.steps import REVIEWER, TUTOR, Adjustment, Catalogue, check_steps, step_fault
from studybus_services.router.suggestions import suggest
from studybus_services.router.thread import recall
from studybus_services.router.typed_answers import marking
from studybus_services.router.wishes import Message, Plan, Reading, make_plan

if TYPE_CHECKING:
    from studybus_services.router.offline.classifier import Classifier


class _Progress(Record):
    done: list[Step] = []
    remaining: list[Step] = []
    facts: list[Fact] = []
    adjustments: list[Adjustment] = []


class Router(Agent[Nothing]):
    name = ROUTER
    description = "Turns a request into steps, and picks the next agent after each."
    task = Nothing
    routable = False

    async def start(self) -> None:
        self._function = load_function(self.host.settings)
        self._classifier: Classifier | None = None

    async def handle(self, ctx: Context, task: Nothing) -> Outcome:
        catalogue = await ctx.catalogue()
        steps, facts, adjustments = ctx.request.steps, list[Fact](), list[Adjustment]()
        if steps is None:
            plan = await self._read(ctx, catalogue)
            steps, facts = plan.steps, [] if ctx.request.dry_run else plan.facts
            adjustments = plan.adjustments
            if plan.question and len(steps) <= ctx.limits.steps:
                question = Problem(code="needs_input", message=plan.question)
                return Finish("declined", error=question, steps=steps, facts=facts)
        check_steps(steps, catalogue, ctx.limits.steps)
        if ctx.request.dry_run:
            return Finish(steps=steps)
        return await self._go_on(ctx, _Progress(remaining=steps, facts=facts, adjustments=adjustments), None)

    async def after_step(self, ctx: Context, task: Nothing) -> Outcome:
        return await self._go_on(ctx, ctx.saved(_Progress), ctx.result)

    async def _go_on(self, ctx: Context, progress: _Progress, last: Result | None) -> Outcome:
        step = await self._next_step(ctx, progress, last)
        if step is None:
            return await self._finish(ctx, progress, last)
        remaining = list(progress.remaining)
        if step in remaining:
            remaining.remove(step)
        saved = progress.model_copy(update={"done": [*progress.done, step], "remaining": remaining})
        notices = list(dict.fromkeys(each.notice for each in progress.adjustments if each.step == step))
        is_last = not remaining and self._function is None
        return RunStep(step, then=self.after_step, saved=saved, notices=notices, last=is_last)

    async def _next_step(self, ctx: Context, progress: _Progress, last: Result | None) -> Step | None:
        planned = None if last and last.error else next(iter(progress.remaining), None)
        if self._function is None:
            return planned
        routing = Routing(
            request=ctx.request, state=ctx.state, done=(*progress.done,), remaining=(*progress.remaining,), last=last
        )
        choice = await choose(self._function, routing)
        if isinstance(choice, Step) and (fault := step_fault(choice, await ctx.catalogue())):
            raise Failed(f"The routing function chose a step for {choice.agent}: {fault}.", code="misconfigured")
        return None if isinstance(choice, Stop) else choice or planned

    async def _finish(self, ctx: Context, progress: _Progress, last: Result | None) -> Finish:
        if last is None or last.error is None:
            suggestions = suggest(progress.done, last.artifact if last else None, await ctx.catalogue())
            return Finish(suggestions=suggestions, facts=progress.facts)
        # The steps that wait for the learner's answer are listed, so that the answer can run them.
        steps = [*progress.done, *progress.remaining] if last.error.code == "needs_input" else None
        return Finish("declined" if last.declined else "failed", error=last.error, steps=steps, facts=progress.facts)

    async def _read(self, ctx: Context, catalogue: Catalogue) -> Plan:
        """The offline reading serves where there is no model, or it fails, or its reply makes no sense."""
        cards = {name: card for name, card in sorted(catalogue.items()) if card.routable}
        reading = None if cards and ctx.request.text else Reading(Message(""), [])
        thread = await recall(ctx)
        if REVIEWER in cards and (answers := await marking(ctx, thread)):
            return answers
        if reading is None and ctx.engine != "offline":
            # The agent that gets the step tells the learner, if the model fails it too.
            with suppress(ModelUnavailable):
                reading = await read_with_model(ctx, cards, thread)
        offline = reading is None
        if reading is None:
            # Imported late, so that typed steps and a model's routing never pay for numpy.
            from studybus_services.router.offline.classifier import Classifier
            from studybus_services.router.offline.requests import read_offline

            self._classifier = self._classifier or Classifier()
            reading = await read_offline(ctx, list(cards.values()), thread, self._classifier)
        if tutor := cards.get(TUTOR):
            reading = to_numbered_question(ctx, reading, thread, tutor, offline=offline)
            reading = await kept_to_hints(ctx, reading, thread, tutor)
        return make_plan(ctx, reading, cards)
