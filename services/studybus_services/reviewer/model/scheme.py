"""Marking a written answer by its mark scheme. The model reports on each point; code adds up the marks."""

from typing import Literal

from pydantic import BaseModel, Field

from studybus.agents.context import Context
from studybus.contracts.artifacts import MarkPoint, QuizQuestion
from studybus.contracts.reviewing import Grade
from studybus.text.quotes import find_quote
from studybus_services.reviewer import markdown

REPLY_TOKENS = 3000


class PointFinding(BaseModel):
    number: int = Field(description="The point's number in the scheme")
    learner_words: str = Field(description="One unbroken stretch of the learner's answer on it; empty if none")
    reason: str = Field(description="One short sentence to the learner: how their meaning compares with the point")
    finding: Literal["stated", "partly", "missing", "contradicted"]


class SchemeFindings(BaseModel):
    points: list[PointFinding]


def scheme_of(question: QuizQuestion) -> list[MarkPoint]:
    return question.scheme or [MarkPoint(point=question.key, marks=question.marks)]


async def grade(ctx: Context, question: QuizQuestion, answer: str) -> Grade:
    scheme = "\n".join(
        f"{number}. {point.point}" + (f" (The source: “{point.quote}”)" if point.quote else "")
        for number, point in enumerate(scheme_of(question), 1)
    )
    prompt = ctx.prompt("mark", question=question.question, expected=question.key, scheme=scheme, answer=answer)
    findings = await ctx.model.structured(prompt, SchemeFindings, role="check", max_tokens=REPLY_TOKENS)
    judged = judge(findings, question, answer)
    return markdown.explained(judged.model_copy(update={"engine": ctx.engine, "citations": question.citations}))


def judge(findings: SchemeFindings, question: QuizQuestion, answer: str) -> Grade:
    """No mark is given without words that stand in the learner's answer. A point partly made earns half."""
    scheme, by_number = scheme_of(question), {each.number: each for each in findings.points}
    grade = Grade(title=markdown.GRADE_TITLE, outcome="ungraded", expected=question.key, out_of=question.marks)
    earned, missing, mistakes = 0.0, [], []
    for number, point in enumerate(scheme, 1):
        found = by_number.get(number)
        said = found and find_quote(found.learner_words, answer)
        if found is None or (found.finding in ("stated", "partly") and not said):
            notice = "The model's findings could not be traced to your words and the mark scheme, so they are not used."
            return grade.model_copy(update={"notices": [notice], "scheme": scheme})
        earned += point.marks * {"stated": 1, "partly": 0.5}.get(found.finding, 0)
        if found.finding == "contradicted" and said:
            mistakes.append(f"You wrote “{said}”, but a full answer needs this: {point.point}")
        elif found.finding != "stated":
            missing.append(point.point + (f" ({found.reason})" if found.finding == "partly" else ""))
    share = earned / max(sum(point.marks for point in scheme), 1)
    outcome = "correct" if share >= 1 else "partial" if share else "incorrect"
    marks = round(share * question.marks, 2)
    return grade.model_copy(update={"outcome": outcome, "marks": marks, "missing": missing, "mistakes": mistakes})
