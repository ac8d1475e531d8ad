"""A report arranged from the findings' own words."""

from collections.abc import Sequence

from studybus.agents.quoting import escaped
from studybus.contracts.artifacts import Citation, ReportSection
from studybus.contracts.checking import Draft
from studybus.contracts.tasks import ResearcherTask
from studybus.exports.markdown import literal
from studybus_services.researcher.markdown import INSIGHTS, is_overlong, make_report
from studybus_services.researcher.notebook import BRIEF_CLAIMS, Finding, Notebook, by_subtask, in_turns
from studybus_services.researcher.themes import title_from

_SUMMARY, _INSIGHTS = 3, 3


def arrange(task: ResearcherTask, notebook: Notebook) -> Draft:
    """Each finding is used once: in the summary, in a section or as an insight."""
    left = in_turns(notebook.findings)
    brief = task.form == "brief"

    def take(wanted: Sequence[Finding], most: int) -> list[Finding]:
        """One at most from each subtask, and never its last."""
        taken: list[Finding] = []
        for finding in wanted:
            spare = sum(other.subtask == finding.subtask for other in left) > 1
            if spare and len(taken) < most and all(other.subtask != finding.subtask for other in taken):
                taken.append(finding)
                left.remove(finding)
        return taken

    openers = sorted(left, key=lambda each: (not each.defines_topic, _place(each)[1:] != (0, 0)))
    summary = take(openers, 1 if brief else _SUMMARY) or [left.pop(0)]
    insights = take([each for each in left if each.is_insight], 1 if brief else _INSIGHTS) or take(left[::-1], 1)
    body = in_turns(left)[: BRIEF_CLAIMS - len(summary) - len(insights)] if brief else left
    draft = _draft(task, notebook, summary, body, insights)
    while len(body) > 2 and is_overlong(task, draft.artifact):  # type: ignore[arg-type]
        body = body[:-1]
        draft = _draft(task, notebook, summary, body, insights)
    return draft


def _draft(
    task: ResearcherTask, notebook: Notebook, summary: list[Finding], body: list[Finding], insights: list[Finding]
) -> Draft:
    citations: list[Citation] = []

    def quoted(finding: Finding) -> str:
        citations.append(finding.source.cite(finding.source.text))
        return f"{escaped(finding.text or finding.source.text)} [{len(citations)}]"

    def set_out(findings: Sequence[Finding]) -> str:
        return "\n\n".join("- " * (each.labels is not None) + quoted(each) for each in findings)

    opening = set_out(summary)
    sections = []
    for number, findings in by_subtask(body).items():
        text = set_out(sorted(findings, key=_place))
        subtask = notebook.subtasks[number]
        title = literal(title_from(subtask.themes, text) or subtask.title)
        sections.append(ReportSection(title=title, text=text, citations=citations[-len(findings) :]))
    closing = [quoted(finding) for finding in insights]
    report = make_report(
        task, opening, sections, closing, engine="offline", notices=notebook.notices, citations=citations
    )
    framing = [report.title, INSIGHTS, *(section.title for section in sections)]
    used = [*summary, *body, *insights]
    framing += [label for each in used for label in each.labels or () if label]
    return Draft(artifact=report, sources=[each.source for each in used], framing=framing)


def _place(finding: Finding) -> tuple[str, int, int]:
    source = finding.source
    return f"{source.url is not None} {source.document}", source.position, finding.offset
