"""The researcher: coordinate, research, write, review, and at most one more round. Each stage is a hop."""

from studybus.agents.context import Context
from studybus.agents.outcomes import Continue, Outcome
from studybus.agents.writer import Writer, WriterSettings, affordable_calls
from studybus.contracts.artifacts import Report
from studybus.contracts.checking import Draft, Review
from studybus.contracts.tasks import ResearcherTask
from studybus.errors import Declined, Failed, ModelUnavailable
from studybus.text.quotes import without_markers
from studybus_services.researcher import searching
from studybus_services.researcher.markdown import one_line
from studybus_services.researcher.model.findings import find_with_model
from studybus_services.researcher.model.report import write_report
from studybus_services.researcher.model.subtasks import coordinate
from studybus_services.researcher.notebook import Finding, Notebook, Rework, Subtask
from studybus_services.researcher.offline.findings import find_offline
from studybus_services.researcher.offline.report import arrange
from studybus_services.researcher.offline.subtasks import coordinate_offline

_FOLLOW_UPS = 2
_MOST_NOTES = 12


class Researcher(Writer[ResearcherTask]):
    name = "researcher"
    task = ResearcherTask
    description = (
        "Researches a question across the learner's material, and the web where that is set up, and writes a report "
        "or a short brief with sources. For requests to research, investigate or gather evidence."
    )

    async def write(self, ctx: Context, task: ResearcherTask) -> Outcome:
        return Continue(self.research, saved=await coordinate(ctx, task))

    async def write_offline(self, ctx: Context, task: ResearcherTask) -> Outcome:
        return Continue(self.research, saved=await coordinate_offline(ctx, task))

    async def research(self, ctx: Context, task: ResearcherTask) -> Outcome:
        notebook = ctx.saved(Notebook)
        notebook = await searching.research(ctx, task, notebook, find_offline if notebook.offline else find_with_model)
        if not notebook.findings and (notebook.offline or task.topic is None):
            raise Declined("Your material has no statements on this that a report could quote. Add fuller notes.")
        return Continue(self.compose, saved=notebook)

    async def compose(self, ctx: Context, task: ResearcherTask) -> Outcome:
        notebook = ctx.saved(Notebook)
        if notebook.offline:
            return self.submit(arrange(task, notebook))
        if notebook.rework is None:
            return self.submit(await write_report(ctx, task, notebook))
        try:
            draft = await write_report(ctx, task, notebook)
        except Failed:
            return await self.finish(ctx, task, notebook.rework.first)
        # However many revisions the settings allow other writers, this round is the last.
        return self.submit(draft, ctx.settings.group(WriterSettings).max_revisions)

    async def revise(self, ctx: Context, task: ResearcherTask, draft: Draft, review: Review) -> Outcome | None:
        if not isinstance(review.artifact, Report):
            return None
        faults = [f"{fault.message} “{fault.quote}”" if fault.quote else fault.message for fault in review.faults]
        notes = [one_line(note, 400) for note in (*faults, *review.suggestions)][:_MOST_NOTES]
        notebook = Notebook(
            findings=[Finding(source=source, subtask=_FOLLOW_UPS + at) for at, source in enumerate(draft.sources)],
            notices=draft.artifact.notices,
            rework=Rework(first=review.artifact, draft=without_markers(draft.artifact.text), notes=notes),
        )
        gaps = [one_line(gap, 200) for gap in (*review.suggestions, *review.unsupported_claims)][:_FOLLOW_UPS]
        if not (review.needs_more_research and gaps and affordable_calls(ctx) >= len(gaps) + 2):
            return Continue(self.compose, saved=notebook) if review.faults else None
        subtasks = [Subtask(title=gap, query=f"{one_line(task.topic or '', 150)} {gap}".strip()) for gap in gaps]
        return Continue(self.research, saved=notebook.model_copy(update={"subtasks": subtasks}))

    async def on_model_unavailable(self, ctx: Context, task: ResearcherTask, error: ModelUnavailable) -> Outcome:
        try:
            notebook = await coordinate_offline(ctx, task)
        except Declined:
            raise error from None
        notice = f"{error.message} This was made offline, by quoting the sources."
        return Continue(self.research, saved=notebook.noting([notice]))
