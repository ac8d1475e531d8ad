"""What code can tell of a quiz's questions, whoever wrote them."""

from collections.abc import Sequence

from studybus.contracts.artifacts import Issue, Quiz, QuizQuestion, Verdict
from studybus.contracts.library import Passage
from studybus.text.questions import question_fault, repeats
from studybus.text.words import terms
from studybus_services.critic.evidence import source_of
from studybus_services.critic.figures import has_figures, missing_figures, number_fault

NONE_PASSED = "No question passed its checks."


def keeping(quiz: Quiz, kept: Sequence[QuizQuestion], verdict: Verdict) -> Quiz:
    """The quiz with only `kept`. Its `text` would still show the others, so the writer must lay it out again."""
    if len(kept) == len(quiz.questions):
        return quiz.model_copy(update={"verdict": verdict})
    citations = [each for each in quiz.citations if any(each in question.citations for question in kept)]
    return quiz.model_copy(update={"questions": list(kept), "citations": citations, "text": "", "verdict": verdict})


def code_checks(quiz: Quiz, sources: Sequence[Passage]) -> tuple[list[QuizQuestion], list[Issue]]:
    kept: list[QuizQuestion] = []
    faults, by_model = [], quiz.engine != "offline"
    for question in quiz.questions:
        fault = question_fault(question, by_model=by_model) or _evidence_fault(question, sources, by_model)
        if fault is None and repeats(question, kept):
            fault = Issue(type="duplicate_question", message="It repeats an earlier question.", quote=question.question)
        if fault:
            faults.append(fault)
        else:
            kept.append(question)
    return kept, faults


def _evidence_fault(question: QuizQuestion, sources: Sequence[Passage], by_model: bool) -> Issue | None:
    if by_model and not sources and not question.citations:
        return None
    cited = [source_of(citation, sources) for citation in question.citations]
    if not cited or not all(cited):
        message = "Its quotation is not in the sources." if cited else "It cites no source."
        return Issue(type="quote_not_found", message=message, quote=question.question)
    evidence = "\n".join(f"{source.section or ''}\n{source.text}" for source in cited if source)
    # Where the question gives numbers, its answer may be worked out from them.
    if not has_figures(question.question) and (missing := missing_figures(question.key, evidence)):
        return number_fault(missing, question.question)
    key = set(terms(question.key))
    if not by_model and 2 * len(key.intersection(terms(evidence))) < len(key) + bool(key):
        return Issue(type="wrong_key", message="The key is not in the cited passage.", quote=question.question)
    return None
