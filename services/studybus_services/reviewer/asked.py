"""A question that is to be graded, whether a quiz or a card holds it."""

from collections.abc import Sequence
from dataclasses import dataclass

from studybus.contracts.artifacts import Citation, QuizQuestion


@dataclass(frozen=True)
class Asked:
    question: str
    expected: str
    citations: Sequence[Citation] = ()
    wrong_options: Sequence[str] = ()
    typed: QuizQuestion | None = None
    """The question itself, unless it is a choice or the learner's own card."""

    @property
    def remark(self) -> str:
        """What its writer says of the answer, such as that it was not worked out."""
        return self.typed.explanation if self.typed else ""
