"""The router: it plans a request's steps, and runs again after each."""

from studybus.agents.agent import Agent
from studybus.agents.context import Context
from studybus.agents.outcomes import Finish, Outcome, RunStep
from studybus.contracts.envelope import ROUTER
from studybus.contracts.records import Nothing, Record
from studybus.contracts.requests import Step
from studybus_services.router.steps import check_steps


class _Progress(Record):
    done: list[Step] = []
    remaining: list[Step] = []


class Router(Agent[Nothing]):
    name = ROUTER
    description = "Turns a request into steps, and picks the next agent after each."
    task = Nothing
    routable = False

    async def handle(self, ctx: Context, task: Nothing) -> Outcome:
        steps = ctx.request.steps or [Step(agent="chat")]
        check_steps(steps, await ctx.catalogue(), ctx.limits.steps)
        if ctx.request.dry_run:
            return Finish(steps=steps)
        return self._go_on(_Progress(remaining=steps))

    async def after_step(self, ctx: Context, task: Nothing) -> Outcome:
        progress = ctx.saved(_Progress)
        if ctx.result.error:
            return Finish("declined" if ctx.result.declined else "failed", error=ctx.result.error)
        return self._go_on(progress)

    def _go_on(self, progress: _Progress) -> Outcome:
        if not progress.remaining:
            return Finish(steps=progress.done)
        step, *rest = progress.remaining
        return RunStep(step, then=self.after_step, saved=_Progress(done=[*progress.done, step], remaining=rest))
