"""The tutor: does it find the answer, and does it own up where the material has none?"""

from typing import Annotated

from pydantic import BaseModel, Field

from evaluation.data import Folder
from evaluation.figures import Figure
from evaluation.scoring import OPENING_WORDS, opens_with_answer
from evaluation.session import Session
from studybus.contracts.artifacts import Explanation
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
            opens_with_answer(given_answer(end), row.answers)
            for row, end in zip(self._answered, await session.each(self._answered, ask), strict=True)
        ]
        unanswerable = [not given_answer(end) for end in await session.each(self._unanswerable, ask)]
        off_topic = [not given_answer(end) for end in await session.each(self._off_topic, ask)]
        return [
            *Figure.share(f"Answer in the first {OPENING_WORDS} words", found, at_least=0.8),
            *Figure.share("Unanswerable questions given no answer", unanswerable, at_least=0.6),
            *Figure.share("Off-topic questions given no answer", off_topic, at_least=0.95),
        ]


def given_answer(end: Finished) -> str:
    """Empty where the tutor declines, doubts, or owns that it speaks from general knowledge."""
    made = end.artifacts[0] if end.artifacts else None
    return made.text if isinstance(made, Explanation) and made.answered and made.verdict.status != "unsourced" else ""
