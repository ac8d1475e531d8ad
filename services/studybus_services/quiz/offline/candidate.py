"""A question that might be asked, with what is needed to choose among many."""

from dataclasses import dataclass
from functools import cached_property

from studybus.contracts.artifacts import QuizQuestion
from studybus.contracts.parts import Row, Slice
from studybus.text.words import terms
from studybus_services.quiz.offline.glossary import Entry

TELLING_SHARE = 0.4
SOUND = 0.5


@dataclass(frozen=True, eq=False)
class Candidate:
    question: QuizQuestion
    part: Slice
    quality: float
    """Up to 1: the chance that a teacher would use it."""
    entry: Entry | None = None
    """The term that it tests."""
    clues: frozenset[str] = frozenset()
    """The words that the learner must connect with that term."""
    asks_for_term: bool = False

    @cached_property
    def shown(self) -> frozenset[str]:
        """The words that the learner sees, but for the wrong options."""
        key = self.question.key if self.question.form == "choice" and not self.asks_for_term else ""
        return frozenset(terms(f"{self.question.question} {key}"))

    def clashes(self, other: "Candidate") -> bool:
        """Whether the two ask the same, or one gives the other away."""
        same_term = self.entry and other.entry and self.entry.is_like(other.entry)
        if same_term and self.question.form == other.question.form == "choice" and self.entry is not other.entry:
            # Questions that name like terms may ask different things of them.
            same_term = self.asks_for_term or other.asks_for_term
        same_term = same_term or self.question.question == other.question.question
        mine, theirs = self.part, other.part
        same_words = mine.passage == theirs.passage and mine.start < theirs.end and theirs.start < mine.end
        # Two meanings may be cut from one sentence, as long as neither question shows the other's.
        apart = self.entry and other.entry and not self.names(other) and not other.names(self)
        are_cells = isinstance(mine, Row) and not self.entry and self.question.form == other.question.form == "written"
        apart = apart or are_cells
        return bool(same_term or (same_words and not apart)) or self._answers(other) or other._answers(self)

    def names(self, other: "Candidate") -> bool:
        return other.entry is not None and other.entry.words <= self.shown

    def _answers(self, other: "Candidate") -> bool:
        clues = other.clues - (other.entry.words if other.entry else set())
        return self.names(other) and len(clues & self.shown) >= max(2, TELLING_SHARE * len(clues))
