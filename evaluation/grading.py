"""Written answers: does marking by a scheme agree with the labels?"""

from typing import Literal

from pydantic import BaseModel, Field

from evaluation.data import Folder
from evaluation.figures import Figure
from evaluation.session import Session
from studybus.agents.agent import Agent
from studybus.agents.context import Context
from studybus.agents.outcomes import Outcome, Reply
from studybus.contracts.artifacts import MarkPoint, Quiz, QuizQuestion
from studybus.contracts.records import Input
from studybus.testing import Harness
from studybus_services.reviewer.agent import Reviewer


class Row(BaseModel):
    question: str = Field(min_length=1)
    reference: str = Field(min_length=1)
    answer: str = Field(min_length=1, max_length=4000)
    label: Literal["correct", "incorrect", "contradictory"]


class _Question(Input):
    question: str
    reference: str


class _Setter(Agent[_Question]):
    """Sets a row as a written question, with its reference as the scheme's one point."""

    name, description, task = "setter", "", _Question

    async def handle(self, ctx: Context, task: _Question) -> Outcome:
        written = {"form": "written", "expected": task.reference, "scheme": [MarkPoint(point=task.reference)]}
        blank = QuizQuestion(id="q", question=task.question, options=[], answer_index=-1, explanation="")
        return Reply(Quiz(title="Written", questions=[blank.model_copy(update=written)]))


class Grading:
    def __init__(self, folder: Folder) -> None:
        self._rows = folder.rows("grading/answers.jsonl", Row)
        self.requests = len(self._rows)

    async def measure(self, session: Session) -> list[Figure]:
        if session.harness.engine is None:
            session.notices["Without a model the learner marks written answers, so there is nothing to measure."] += 1
            return []
        async with session.beside(Reviewer(), _Setter()) as harness:
            outcomes = await session.each(self._rows, lambda row: _outcome(session, harness, row))
        marked = list(zip(self._rows, outcomes, strict=True))
        agreed = [made != "ungraded" and (made == "correct") == (row.label == "correct") for row, made in marked]
        passed = [made == "correct" for row, made in marked if row.label != "correct"]
        return [
            *Figure.share("Full marks given or withheld as labelled", agreed, at_least=0.8),
            *Figure.share("Wrong answers given full marks", passed),
            *Figure.share("Left ungraded", [made == "ungraded" for made in outcomes]),
        ]


async def _outcome(session: Session, harness: Harness, row: Row) -> str:
    [quiz] = (await harness.run("setter", question=row.question, reference=row.reference)).artifacts
    end = session.noted(await harness.run("reviewer", action="grade", quiz=quiz.id, number=1, answer=row.answer))
    return str(end.artifacts[0].model_dump()["outcome"]) if end.artifacts else "ungraded"
