"""Grading a written answer with a model. The model reports findings; code checks them and gives the grade."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from studybus.agents.context import Context
from studybus.contracts.reviewing import Grade
from studybus.text.quotes import find_quote
from studybus_services.reviewer import markdown
from studybus_services.reviewer.asked import Asked
from studybus_services.reviewer.sources import sources_of

REPLY_TOKENS = 3000


class Point(BaseModel):
    expected_words: str = Field(description="The words of the expected answer that make this point, copied exactly")
    learner_words: str = Field(description="The words of the learner's answer on it, copied exactly; empty if none")
    finding: Literal["stated", "missing", "contradicted"]


class Mistake(BaseModel):
    learner_words: str = Field(description="The false claim, copied exactly from the learner's answer")
    source_words: str = Field(description="The words of a source that show it to be false, copied exactly")


class Findings(BaseModel):
    points: list[Point]
    mistakes: list[Mistake]


async def grade(ctx: Context, asked: Asked, answer: str) -> Grade:
    values = {"question": asked.question, "expected": asked.expected, "answer": answer}
    sources = await sources_of(ctx, asked.citations)
    sources = ctx.model.fit(sources, ctx.prompt("grade", sources=[], **values), REPLY_TOKENS)
    prompt = ctx.prompt("grade", sources=sources, **values)
    findings = await ctx.model.structured(prompt, Findings, role="check", max_tokens=REPLY_TOKENS)
    judged = judge(findings, asked, answer, [source.text for source in sources])
    return markdown.explained(judged.model_copy(update={"engine": ctx.engine, "citations": list(asked.citations)}))


def judge(findings: Findings, asked: Asked, answer: str, sources: Sequence[str]) -> Grade:
    """Nothing counts, for the learner or against, without words that stand in their answer and in the source."""
    missing, mistakes, stated = [], [], 0
    traceable = bool(findings.points)
    for point in findings.points:
        expected, said = find_quote(point.expected_words, asked.expected), find_quote(point.learner_words, answer)
        if expected is None or (point.finding != "missing" and said is None):
            traceable = False
        elif point.finding == "stated":
            stated += 1
        elif point.finding == "missing":
            missing.append(expected)
        else:
            mistakes.append(f"You wrote “{said}”, but the answer is “{expected}”.")
    for mistake in findings.mistakes:
        said = find_quote(mistake.learner_words, answer)
        against = next(filter(None, (find_quote(mistake.source_words, text) for text in sources)), None)
        if said and against:
            mistakes.append(f"You wrote “{said}”, but the source says “{against}”.")
    if not traceable:
        notice = "The model's findings could not be traced to your words and the expected answer, so they are not used."
        return Grade(title=markdown.GRADE_TITLE, outcome="ungraded", expected=asked.expected, notices=[notice])
    return Grade(
        title=markdown.GRADE_TITLE,
        outcome="incorrect" if not stated else "partial" if missing or mistakes else "correct",
        expected=asked.expected,
        missing=missing,
        mistakes=mistakes,
    )
