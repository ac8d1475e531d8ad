"""The third stage: a model writes the report, and sees nothing but the findings."""

from contextlib import suppress

from pydantic import BaseModel

from studybus.agents.context import Context
from studybus.agents.writer import affordable_calls
from studybus.contracts.artifacts import Report, ReportSection
from studybus.contracts.checking import Draft
from studybus.contracts.library import Passage
from studybus.contracts.tasks import ResearcherTask
from studybus.errors import ContextTooSmall, ModelUnavailable, UnusableReply
from studybus.text.sentences import sentence_spans
from studybus.text.words import count_words
from studybus_services.researcher.markdown import INSIGHTS, is_overlong, length_of, make_report, one_line
from studybus_services.researcher.notebook import BRIEF_CLAIMS, BRIEF_WORDS, MOST_SUBTASKS, Notebook, in_turns

_REPLY_TOKENS = 3500
_MOST_INSIGHTS = 4
_UNSOURCED = "Nothing on this was found in your sources, so this is the model's general knowledge."


class Section(BaseModel):
    title: str
    text: str


class Writing(BaseModel):
    summary: str
    sections: list[Section]
    insights: list[str]


async def write_report(ctx: Context, task: ResearcherTask, notebook: Notebook) -> Draft:
    rework = notebook.rework
    values = {
        "question": task.topic or ctx.snippet("whole_course"),
        "request": (ctx.request.text or "")[:300],
        "form": ctx.snippet(task.form),
        "outline": "\n".join(f"- {title}" for title in _outline(notebook)),
        "draft": rework.draft[: ctx.model.context_tokens // 2] if rework else "",
        "notes": "\n".join(f"- {note}" for note in rework.notes) if rework else "",
    }
    name = "write" if notebook.findings else "write_unsourced"
    sources = ctx.model.fit(_claims(task, notebook), ctx.prompt(name, sources=[], **values), _REPLY_TOKENS)
    if notebook.findings and not sources:
        raise ContextTooSmall("The model's context is too small for a report.")
    notices = notebook.notices if sources else [*notebook.notices, _UNSOURCED]

    async def written() -> Report:
        writing = await ctx.model.structured(
            ctx.prompt(name, sources=sources, **values), Writing, max_tokens=_REPLY_TOKENS
        )
        return _laid_out(ctx, task, writing, notices)

    report = await written()
    misses_length = is_overlong(task, report) or (task.form == "brief" and length_of(report.text) < BRIEF_WORDS[0])
    if misses_length and affordable_calls(ctx) > 2:
        values["notes"] += f"\n- {ctx.snippet('wrong_length')} {length_of(report.text)}."
        with suppress(ModelUnavailable):
            report = await written()
    while is_overlong(task, report) and (shorter := _shortened(task, report)):
        report = shorter
    return Draft(artifact=report, sources=sources, framing=[report.title, INSIGHTS])


def _outline(notebook: Notebook) -> list[str]:
    if notebook.rework:
        return []
    researched = {finding.subtask for finding in notebook.findings}
    return [subtask.title for number, subtask in enumerate(notebook.subtasks) if number in researched]


def _claims(task: ResearcherTask, notebook: Notebook) -> list[Passage]:
    sources = [finding.source for finding in in_turns(notebook.findings)]
    return sources[:BRIEF_CLAIMS] if task.form == "brief" else sources


def _laid_out(ctx: Context, task: ResearcherTask, writing: Writing, notices: list[str]) -> Report:
    sections = [
        ReportSection(title=one_line(section.title, 120), text=section.text.strip())
        for section in writing.sections
        if section.title.strip() and section.text.strip()
    ]
    if not sections or not writing.summary.strip():
        raise UnusableReply("The model's report had no summary or no sections.")
    insights = [" ".join(insight.split()) for insight in writing.insights if insight.strip()][:_MOST_INSIGHTS]
    summary = writing.summary.strip()
    return make_report(task, summary, sections[:MOST_SUBTASKS], insights, engine=ctx.engine, notices=notices)


def _shortened(task: ResearcherTask, report: Report) -> Report | None:
    """Without the last sentence of its longest part, or else without its last insight."""
    parts = [report.summary, *(section.text for section in report.sections)]
    insights = report.insights
    if cuttable := [at for at, part in enumerate(parts) if len(sentence_spans(part)) > 1]:
        longest = max(cuttable, key=lambda at: count_words(parts[at]))
        parts[longest] = parts[longest][: sentence_spans(parts[longest])[-2][1]]
    elif len(insights) > 1:
        insights = insights[:-1]
    else:
        return None
    sections = [
        ReportSection(title=each.title, text=text) for each, text in zip(report.sections, parts[1:], strict=True)
    ]
    return make_report(task, parts[0], sections, insights, engine=report.engine, notices=report.notices)
