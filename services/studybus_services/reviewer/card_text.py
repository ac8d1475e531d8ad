"""What a card says, and how a quiz's question becomes one."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from studybus.contracts.artifacts import Citation, QuizQuestion
from studybus.contracts.records import derived_id
from studybus.text.grammar import is_english
from studybus.text.quotes import fold

_GAP = re.compile(r"(?:\\?_){3,}")
_LEANS_ON_OPTIONS = re.compile(
    r"\b(?:(?:of|among) (?:the following|these)|the following|options?|choices?|statements?|except|true or false)\b"
    r"|^which sentence\b|\bwhich\b.*\b(?:not|least|true|false)\b|\b(?-i:NOT)\b",
    re.IGNORECASE,
)
_TITLE = re.compile(r"[^“”?]{1,60}\. (?=Which of these (?:is described as|best describes) “)")
_DESCRIBED = re.compile(r"Which of these is described as (“.+”)\?")
_ON_A_TERM = re.compile(r"Which (?!.*\b(?i:not|least|except|false|incorrect)\b)[^“”]+(“[^“”]{1,60}”)[^“”]*\?")


@dataclass(frozen=True)
class CardText:
    id: str
    front: str
    back: str
    course: str | None = None
    citations: Sequence[Citation] = ()
    question: QuizQuestion | None = None
    """Unless it is a choice."""
    old_front: str = ""
    """With the options, as release 0.1.0 wrote it."""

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
    source = question.citations[0] if question.citations else None
    basis = (source.document, fold(source.quote)) if source else (course, fold(question.question))
    # A calculation is one card whatever its numbers.
    name = derived_id(*basis, fold(question.calculation.formula if question.calculation else question.key))
    if question.form != "choice":
        return CardText(name, question.question, back_of(question), course, question.citations, question)
    listed = question.question + "\n\n" + "\n".join(f"- {option}" for option in sorted(question.options, key=fold))
    return CardText(name, _without_options(question), back_of(question), course, question.citations, None, listed)


def back_of(question: QuizQuestion) -> str:
    """A key that is a sentence with a gap is only of use beside its options."""
    return f"{'' if _GAP.search(question.key) else question.key}\n\n{question.explanation}".strip()


def _without_options(question: QuizQuestion) -> str:
    """A stem that needs its options gives way to the source's sentence with a gap, or else asks for the reason."""
    titled = _TITLE.match(question.question)
    title = titled[0] if titled else ""
    return title + _alone(question, question.question.removeprefix(title))


def _alone(question: QuizQuestion, stem: str) -> str:
    leans = _LEANS_ON_OPTIONS.search(re.sub(r"“[^”]*”|\"[^\"]*\"", "", stem))
    if _GAP.search(stem) or (not leans and is_english(stem)):
        return stem
    if described := _DESCRIBED.fullmatch(stem):
        return f"What is described as {described[1]}?"
    # Where the options were statements about a term, a gap would swallow most of the sentence.
    if (about := _ON_A_TERM.fullmatch(stem)) and len(question.key.split()) > len(about[1].split()):
        return f"What does your material say of {about[1]}?"
    key = re.compile(rf"(?<!\w){re.escape(question.key.rstrip('.'))}(?!\w)", re.IGNORECASE)
    for citation in question.citations:
        gapped, gaps = key.subn("_____", " ".join(citation.quote.split()))
        if gaps and len(gapped.split()) > max(len(question.key.split()), 2):
            return gapped
    return f"Explain why “{question.key}” is the right answer to this:\n\n{stem}" if leans else stem
