"""The loop that every writer shares: draft, check, revise once, check again."""

import contextlib
from abc import abstractmethod

from pydantic import Field

from studybus.agents.agent import Agent, Task
from studybus.agents.context import Context
from studybus.agents.outcomes import Delegate, Outcome, Reply
from studybus.contracts.artifacts import Artifact, Issue, Plan, Quiz, Verdict
from studybus.contracts.checking import CRITIC, Draft, Review
from studybus.contracts.records import Record
from studybus.errors import Declined, Failed, ModelUnavailable, NoModel
from studybus.models.caps import CapReached
from studybus.models.model import RetrySettings
from studybus.settings import SettingsGroup


class WriterSettings(SettingsGroup):
    max_revisions: int = Field(default=1, ge=0)


def affordable_calls(ctx: Context) -> int:
    """How many model calls can be made without breaking the request's limit, even if each needs every retry."""
    return ctx.model.calls_left // max(1, ctx.settings.group(RetrySettings).model_attempts)


class Submitted(Record):
    draft: Draft
    revisions: int


class Writer(Agent[Task]):
    """Work that needs several hops returns an outcome from `write` or `revise`, and ends in `self.submit`."""

    @abstractmethod
    async def write(self, ctx: Context, task: Task) -> Draft | Outcome:
        """Draft with the model. The artifact's `engine` is `ctx.engine`, unless it is set."""

    async def write_offline(self, ctx: Context, task: Task) -> Draft | Outcome:
        """Draft from the material alone. Also runs when the model stays unavailable.

        By default it is `write`, which serves offline as long as it calls no model.
        """
        if ctx.engine == "offline":
            with contextlib.suppress(NoModel):
                return await self.write(ctx, task)
        raise Declined(f"{self.name} needs a language model.", code="model_unavailable")

    async def revise(self, ctx: Context, task: Task, draft: Draft, review: Review) -> Draft | Outcome | None:
        """Mend `review.faults` with the model, or return None to let the draft stand as reviewed."""
        return None

    async def finish(self, ctx: Context, task: Task, artifact: Artifact) -> Outcome:
        """The checked artifact comes from a stored message, so effects keyed by `ctx.artifact_id` belong here."""
        return Reply(artifact)

    def submit(self, draft: Draft, revisions: int = 0) -> Delegate:
        """Send a draft to the critic, saying how many revisions led to it."""
        # As plain data, so that the fields of a user's own kind of artifact travel too.
        draft = Draft.model_validate({**dict(draft), "artifact": draft.artifact.model_dump()})
        return Delegate(CRITIC, draft, then=self.reviewed, saved=Submitted(draft=draft, revisions=revisions))

    async def handle(self, ctx: Context, task: Task) -> Outcome:
        calls_left = ctx.model.calls_left
        written = await (self.write_offline if ctx.engine == "offline" else self.write)(ctx, task)
        if not isinstance(written, Draft):
            return written
        return self.submit(_by_model(ctx, written) if ctx.model.calls_left < calls_left else written)

    async def on_model_unavailable(self, ctx: Context, task: Task, error: ModelUnavailable) -> Outcome:
        try:
            written = await self.write_offline(ctx, task)
        except Declined as declined:
            if declined.code == "needs_input":
                raise
            if isinstance(error, CapReached):  # It lasts for hours, so say what can be done meanwhile.
                raise Declined(f"{error.message} {declined.message}", code=error.code) from None
            raise error from None
        if not isinstance(written, Draft):
            return written
        notices = [*written.artifact.notices, f"{error.message} This was made offline, from your material alone."]
        artifact = written.artifact.model_copy(update={"notices": notices})
        return self.submit(written.model_copy(update={"artifact": artifact}))

    async def reviewed(self, ctx: Context, task: Task) -> Outcome:
        submitted = ctx.saved(Submitted)
        draft = submitted.draft
        if ctx.result.error:
            issue = Issue(type="not_reviewed", message=f"The check could not be made. {ctx.result.error.message}")
            unchecked = draft.artifact.model_copy(update={"verdict": Verdict(issues=[issue])})
            return await self.finish(ctx, task, unchecked)
        review = ctx.result.read(Review)
        may_revise = submitted.revisions < ctx.settings.group(WriterSettings).max_revisions
        wanting = draft.artifact.engine != "offline" and (review.faults or review.needs_more_research)
        # A revision that could not be checked in turn is worth less than this draft with its faults marked.
        if may_revise and wanting and affordable_calls(ctx) >= 2:
            try:
                revised = await self.revise(ctx, task, draft, review)
            except (Failed, Declined):
                revised = None  # The first draft stands, with its faults marked.
            if isinstance(revised, Draft):
                revised = _by_model(ctx, revised).model_copy(update={"passed": review.passed})
                return self.submit(revised, submitted.revisions + 1)
            if revised is not None:
                return revised
        return await self.finish(ctx, task, review.artifact)


def _by_model(ctx: Context, draft: Draft) -> Draft:
    """Prose that names no engine and brings no citations is the model's, and could never pass as quotation."""
    artifact = draft.artifact
    if "engine" in artifact.model_fields_set or artifact.citations or isinstance(artifact, Plan | Quiz):
        return draft
    return draft.model_copy(update={"artifact": artifact.model_copy(update={"engine": ctx.engine})})
