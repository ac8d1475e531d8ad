"""What a card says, and how a quiz's question becomes one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from studybus.contracts.artifacts import Citation, QuizQuestion
from studybus.contracts.records import derived_id
from studybus.text.quotes import fold

_GAP = re.compile(r"(?:\\?_){3,}")
_OPEN_QUESTION = re.compile(r"\b(?:what|who|whom|when|where|why|how|which term)\b", re.IGNORECASE)
_LEANS_ON_OPTIONS = re.compile(
    r"\b(?:following|these|below|above|options?|choices?|statements?|examples?|not|except|least|best|true|false)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class CardText:
    id: str
    front: str
    back: str
    course: str | None = None
    citations: Sequence[Citation] = ()

    @property
    def place(self) -> dict[str, str | None]:
        """By name and not by id or version, so that progress outlives the replacing of a document."""
        source = self.citations[0] if self.citations else None
        return {
            "course": self.course,
            "document": source.document if source else None,
            "section": source.section if source else None,
        }


def fingerprint(front: str) -> str:
    return derived_id(" ".join(front.casefold().split()))


def card_text_of(question: QuizQuestion, course: str | None) -> CardText:
    """The same key from the same words of the source is one card, however a model words the question."""
    front = question.question
    if not _stands_alone(front):
        # Sorted, so that a reshuffled question gives the same front.
        front += "\n\n" + "\n".join(f"- {option}" for option in sorted(question.options, key=fold))
    source = question.citations[0] if question.citations else None
    basis = (source.document, fold(source.quote)) if source else (course, fold(question.question))
    back = f"{question.key}\n\n{question.explanation}".strip()
    return CardText(derived_id(*basis, fold(question.key)), front, back, course, question.citations)


def _stands_alone(stem: str) -> bool:
    # When in doubt, as in any language but English, the options stay: the card is then easier, but never unanswerable.
    asked = re.sub(r"“[^”]*”|\"[^\"]*\"", "", stem)
    return bool(_GAP.search(stem) or (_OPEN_QUESTION.search(asked) and not _LEANS_ON_OPTIONS.search(asked)))
