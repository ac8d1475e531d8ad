"""A question that might be asked, with what is needed to choose among many."""

from dataclasses import dataclass
from functools import cached_property

from studybus.contracts.artifacts import QuizQuestion
from studybus.contracts.parts import Part
from studybus.text.words import terms
from studybus_services.quiz.offline.stems import Stem

TELLING_SHARE = 0.5


@dataclass(frozen=True, eq=False)
class Candidate:
    question: QuizQuestion
    part: Part
    quality: float
    """Up to 1: the chance that a teacher would use it."""
    stem: Stem | None = None
    """Where it tests a term."""
    asks_for_term: bool = False

    @cached_property
    def shown(self) -> frozenset[str]:
        """The words that the learner sees, but for the wrong options."""
        key = self.question.key if self.question.form == "choice" and not self.asks_for_term else ""
        return frozenset(terms(f"{self.question.question} {key}"))

    def clashes(self, other: "Candidate") -> bool:
        """Whether the two ask the same, or one gives the other away."""
        mine, theirs = self.part, other.part
        overlap = mine.passage == theirs.passage and mine.start < theirs.end and theirs.start < mine.end
        if self.question.question == other.question.question:
            return True
        if not (self.stem and other.stem):
            return overlap and not (mine.kind == "row" and self.question.form == other.question.form == "written")
        is_one_term = bool(self.stem.entry.names & other.stem.entry.names)
        return is_one_term or self._answers(other.stem, overlap) or other._answers(self.stem, overlap)

    def _answers(self, stem: Stem, overlap: bool) -> bool:
        """Whether it shows the other's term beside the words that the learner must connect with it."""
        clues = stem.clues - stem.entry.words
        is_telling = overlap or len(clues & self.shown) >= max(2, TELLING_SHARE * len(clues))
        return stem.entry.words <= self.shown and is_telling
