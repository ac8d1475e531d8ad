"""Laying a report out."""

from collections.abc import Sequence

from studybus.contracts.artifacts import Citation, Report, ReportSection
from studybus.contracts.tasks import ResearcherTask
from studybus.text.quotes import without_markers
from studybus.text.words import count_words
from studybus_services.researcher.notebook import BRIEF_WORDS

INSIGHTS = "Insights"


def make_report(
    task: ResearcherTask,
    summary: str,
    sections: Sequence[ReportSection],
    insights: Sequence[str],
    *,
    engine: str,
    notices: Sequence[str],
    citations: Sequence[Citation] = (),
) -> Report:
    blocks = [summary, *(f"## {section.title}\n\n{section.text}" for section in sections)]
    if insights:
        blocks += [f"## {INSIGHTS}", "\n".join(f"- {insight}" for insight in insights)]
    text = "\n\n".join(blocks)
    if task.form == "brief" and length_of(text) < BRIEF_WORDS[0]:
        notices = [*notices, f"This brief is under {BRIEF_WORDS[0]} words, as too little was found to say more."]
    return Report(
        title=f"{task.form.capitalize()}: {one_line(task.topic or 'your material', 120)}",
        text=text,
        summary=summary,
        sections=list(sections),
        insights=list(insights),
        engine=engine,
        notices=list(notices),
        citations=list(citations),
    )


def length_of(text: str) -> int:
    return count_words(without_markers(text).replace("## ", "").replace("\n- ", "\n"))


def is_overlong(task: ResearcherTask, report: Report) -> bool:
    """Counted with its markers, so that a brief is within its length however it is counted."""
    return task.form == "brief" and count_words(report.text) > BRIEF_WORDS[1]


def one_line(text: str, most: int) -> str:
    line = " ".join(text.split()).lstrip("# ")
    return line if len(line) <= most else f"{line[: most - 1].rsplit(' ', 1)[0]}…"
