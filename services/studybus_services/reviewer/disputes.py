"""From the critic's second look at a question to a ruling."""

from typing import Literal

from studybus.agents.quoting import escaped
from studybus.contracts.artifacts import Quiz, QuizQuestion, Verdict
from studybus.contracts.checking import Review
from studybus.contracts.reviewing import Answered, QuizState, Ruling
from studybus_services.reviewer.markdown import quoted, told

Decision = Literal["upheld", "rejected", "undecided"]
_OBJECTION_UNREAD = "Without a model, the options were compared with your material's words, but no objection was read."


def outcome_of(review: Review | None) -> Decision:
    if review is None or not isinstance(review.artifact, Quiz):
        return "undecided"
    if not review.artifact.questions:
        return "upheld"
    return "undecided" if review.artifact.verdict.status == "unchecked" else "rejected"


def ruling(
    state: QuizState, number: int, question: QuizQuestion, outcome: Decision, review: Review | None, engine: str
) -> Ruling:
    opening = {
        "upheld": f"**Upheld.** Question {number} is withdrawn: it counts in neither your score nor your readiness, "
        "and what it did to your cards is undone.",
        "rejected": f"**Not upheld.** On a second look, the key to question {number} stands: {question.key}",
        "undecided": f"**Undecided.** Question {number} could not be judged again, so nothing has changed. "
        f"Its key is: {question.key}",
    }
    if review and review.answer_is_right:
        answer = next((each for each in state.answers if each.number == number), None)
        opening["rejected"] = f"{_on_a_right_answer(question, answer)} The key stays: {question.key}"
    issues = [*review.faults, *review.artifact.verdict.issues] if review else []
    reasons = [review.reason] if review and review.reason else dict.fromkeys(issue.message for issue in issues)
    reason = " ".join(reasons)
    unquoted = not any(citation.quote in reason for citation in question.citations)
    source = quoted(question.citations) if unquoted and outcome != "upheld" else ""
    score = f"Your score is {told(state.score)}." if state.score.answered else ""
    unread = engine == "offline" and outcome == "rejected"
    return Ruling(
        title=f"Dispute of question {number}",
        text="\n\n".join(filter(None, (opening[outcome], escaped(reason), source, score))),
        engine=engine,
        citations=question.citations,
        verdict=review.artifact.verdict if review and outcome == "rejected" else Verdict(),
        notices=[_OBJECTION_UNREAD] if unread else [],
        quiz=state.quiz,
        number=number,
        outcome=outcome,
        score=state.score,
    )


def _on_a_right_answer(question: QuizQuestion, recorded: Answered | None) -> str:
    """The model may agree with an answer that code does not let it mark: an amount, or one that is not on record."""
    if recorded and recorded.correct:
        return "**Your answer is right,** and has its marks."
    may_claim = recorded is not None and question.form == "numeric"
    claim = " You can give yourself the marks in the quiz." * may_claim
    return f"**That seems to say what the key says,** but your mark has not changed.{claim}"
