"""What the learner's earlier quizzes asked."""

import re
from collections.abc import Collection, Sequence

from studybus.agents.assigned import is_about, open_questions
from studybus.agents.context import Context
from studybus.contracts.artifacts import Quiz, QuizQuestion
from studybus.contracts.history import LIST_ARTIFACTS, ArtifactQuery
from studybus.text.quotes import fold
from studybus.text.words import terms

QUIZZES_REMEMBERED = 100


class Earlier:
    def __init__(self, quizzes: Sequence[Quiz], assigned: Sequence[str] = ()) -> None:
        self._assigned = assigned
        self._quizzes = quizzes
        self.questions = [question for quiz in quizzes for question in quiz.questions]
        """The newest first."""
        self._stems = {wording(stem) for stem in (*(each.question for each in self.questions), *assigned)}
        self._keys = {tuple(terms(question.key)) for question in self.questions}
        self.citations = cited = [citation for question in self.questions for citation in question.citations]
        self._quotes = {citation.quote for citation in cited}
        self.passages = {citation.passage for citation in cited}

    @classmethod
    async def load(cls, ctx: Context) -> "Earlier":
        stored = await ctx.call(LIST_ARTIFACTS, ArtifactQuery(kind="quiz", limit=QUIZZES_REMEMBERED))
        quizzes = [each.artifact for each in stored.artifacts if isinstance(each.artifact, Quiz)]
        return cls(quizzes, [each.question for each in await open_questions(ctx)])

    def is_assigned(self, stem: str) -> bool:
        """Whether a teacher has set this, or nearly this, and it is still open. A quiz would give its key away."""
        return any(is_about(stem, question) for question in self._assigned)

    def asked(self, stem: str) -> bool:
        return wording(stem) in self._stems

    def quoted(self, quote: str) -> bool:
        return quote in self._quotes

    def answered_with(self, key: str) -> bool:
        return tuple(terms(key)) in self._keys

    def about(self, title: str, passages: Collection[str]) -> list[QuizQuestion]:
        """Those drawn from these passages or, where there are none, from a quiz of this title."""
        if not passages:
            return [
                question for quiz in self._quizzes if fold(quiz.title) == fold(title) for question in quiz.questions
            ]
        return [each for each in self.questions if any(citation.passage in passages for citation in each.citations)]


def wording(text: str) -> str:
    """The same for two texts that differ only in case, spacing or closing punctuation."""
    return re.sub(r"[\s.?!。？]+$", "", fold(text))
