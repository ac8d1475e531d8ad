"""The tutor: does it find the answer, and does it own up where the material has none?"""

from typing import Annotated

from pydantic import BaseModel, Field

from evaluation.data import Folder
from evaluation.figures import Figure
from evaluation.scoring import OPENING_WORDS, opens_with_answer
from evaluation.session import Session
from studybus.contracts.events import Finished
from studybus.contracts.tasks import Phrase


class Question(BaseModel):
    question: Phrase


class Answered(Question):
    answers: Annotated[list[Phrase], Field(min_length=1)]


class Answers:
    def __init__(self, folder: Folder) -> None:
        self._articles = folder.documents("retrieval")
        self._answered = folder.rows("retrieval/questions.jsonl", Answered)
        self._off_topic = folder.rows("retrieval/offtopic.jsonl", Question, optional=True)
        self._unanswerable = folder.rows("retrieval/unanswerable.jsonl", Question, optional=True)
        self.requests = len(self._answered) + len(self._off_topic) + len(self._unanswerable)

    async def measure(self, session: Session) -> list[Figure]:
        learner = await session.shelve(*self._articles)

        async def ask(row: Question) -> Finished:
            return await session.run(learner, "tutor", topic=row.question)

        found = [
            any(opens_with_answer(artifact.text, row.answers) for artifact in end.artifacts)
            for row, end in zip(self._answered, await session.each(self._answered, ask), strict=True)
        ]
        owned_up = [_owns_up(end) for end in await session.each(self._off_topic, ask)]
        answered_anyway = [not _owns_up(end) for end in await session.each(self._unanswerable, ask)]
        return [
            *Figure.share(f"Answer in the first {OPENING_WORDS} words", found, at_least=0.92),
            *Figure.share("Off-topic questions declined or marked unsourced", owned_up, at_least=0.9),
            *Figure.share("Unanswerable questions answered all the same", answered_anyway),
        ]


def _owns_up(end: Finished) -> bool:
    return end.status == "declined" or any(artifact.verdict.status == "unsourced" for artifact in end.artifacts)
