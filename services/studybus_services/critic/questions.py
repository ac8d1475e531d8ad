"""What code can tell of a quiz's questions, whoever wrote them."""

from collections.abc import Sequence

from studybus.contracts.artifacts import Issue, Quiz, QuizQuestion, Verdict
from studybus.contracts.library import Passage
from studybus.text.questions import question_fault
from studybus.text.quotes import fold
from studybus.text.words import words
from studybus_services.critic.evidence import source_of

NONE_PASSED = "No question passed its checks."
_STANDS_IN = frozenset(("a", "an", "n", "the", "it", "they"))
"""What an option may have in place of the term that it describes, "a(n)" included."""


def keeping(quiz: Quiz, kept: Sequence[QuizQuestion], verdict: Verdict) -> Quiz:
    """The quiz with only `kept`. Its `text` would still show the others, so the writer must lay it out again."""
    if len(kept) == len(quiz.questions):
        return quiz.model_copy(update={"questions": list(kept), "verdict": verdict})
    citations = [each for each in quiz.citations if any(each in question.citations for question in kept)]
    return quiz.model_copy(update={"questions": list(kept), "citations": citations, "text": "", "verdict": verdict})


def code_checks(quiz: Quiz, sources: Sequence[Passage]) -> tuple[list[QuizQuestion], list[Issue]]:
    kept: dict[str, QuizQuestion] = {}
    faults, by_model = [], quiz.engine != "offline"
    for question in quiz.questions:
        fault = question_fault(question) or _evidence_fault(question, sources, by_model)
        if fault is None and fold(question.question) in kept:
            fault = Issue(type="duplicate_question", message="It repeats an earlier question.", quote=question.question)
        if fault:
            faults.append(fault)
        else:
            kept[fold(question.question)] = question
    return list(kept.values()), faults


def _evidence_fault(question: QuizQuestion, sources: Sequence[Passage], by_model: bool) -> Issue | None:
    if by_model and not sources and not question.citations:
        return None
    cited = [source_of(citation, sources) for citation in question.citations]
    quotes = {citation.quote for citation in question.citations}
    if not cited or not all(cited) or not all(point.quote in quotes for point in question.scheme):
        return Issue(type="quote_not_found", message="Its quotation is not in the sources.", quote=question.question)
    evidence = "\n".join(f"{source.section or ''}\n{source.text}" for source in cited if source)
    # A model may reason its way to a key that the source does not hold. Code only ever copies one.
    if not by_model and not set(words(question.key)) <= _STANDS_IN.union(words(evidence)):
        return Issue(type="wrong_key", message="The key is not in the cited passage.", quote=question.question)
    return None
