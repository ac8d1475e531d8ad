"""A teacher's changes to the questions, and what the quiz may still claim after them."""

from collections.abc import Collection, Sequence

from studybus.contracts.artifacts import MarkPoint, Quiz, QuizQuestion, Verdict
from studybus.contracts.assignments import QuestionEdit, Revision
from studybus.errors import Invalid, NotFound
from studybus.exports.markdown import printed
from studybus_services.reviewer import amounts


def copy_of(quiz: Quiz, without: Collection[int]) -> Quiz:
    """With nothing but what a member may come to see. A question's own id is made from its key, so it gets another."""
    questions = [
        question.model_copy(update={"id": f"q{number}"})
        for number, question in enumerate(quiz.questions, 1)
        if number not in without
    ]
    if not questions:
        raise Invalid("That quiz has no question left. Ask for a new one.")
    fields = quiz.model_dump(include={"id", "title", "engine", "minutes"})
    verdict = Verdict(status=quiz.verdict.status, method=quiz.verdict.method)
    return Quiz(questions=questions, verdict=verdict, text=printed(questions), **fields)


def edited_numbers(paper: Quiz, original: Quiz) -> list[int]:
    return [number for number, question in enumerate(paper.questions, 1) if question not in original.questions]


def revised(paper: Quiz, original: Quiz, revision: Revision) -> Quiz:
    questions = paper.questions if revision.questions is None else _chosen(paper, original, revision.questions)
    paper = original.model_copy(
        update={"title": revision.title or paper.title, "questions": questions, "text": printed(questions)}
    )
    if not (numbers := edited_numbers(paper, original)):
        return paper
    which = f"Question {numbers[0]} was" if len(numbers) == 1 else f"Questions {', '.join(map(str, numbers))} were"
    notice = f"{which} edited by the teacher, and not checked against the material since."
    return paper.model_copy(update={"verdict": Verdict(), "notices": [notice]})


def _chosen(paper: Quiz, original: Quiz, edits: Sequence[QuestionEdit]) -> list[QuizQuestion]:
    known = {question.id: question for question in (*original.questions, *paper.questions)}
    if not edits:
        raise Invalid("A quiz needs at least one question.")
    if len({edit.id for edit in edits}) < len(edits):
        raise Invalid("A question can stand in a quiz only once.")
    if any(edit.id not in known for edit in edits):
        raise NotFound("One of those questions is not in this quiz. Open it again.")
    return [_edited(known[edit.id], edit) for edit in edits]


def _edited(question: QuizQuestion, edit: QuestionEdit) -> QuizQuestion:
    changed = question.model_copy(update=edit.model_dump(exclude_none=True))
    if changed == question:
        return question
    _check(changed, edit)
    if changed.key != question.key:
        # What explained or marked the old key would mislead beside the new one.
        explanation = "" if changed.explanation == question.explanation else changed.explanation
        scheme = [MarkPoint(point=changed.key, marks=changed.marks)] if changed.form == "written" else []
        changed = changed.model_copy(update={"explanation": explanation, "accepted": [], "scheme": scheme})
    if (changed.key, changed.question) != (question.key, question.question):
        changed = changed.model_copy(update={"calculation": None})  # It would set the old question again on a card.
    if changed.form == "numeric":
        amounts.amount_in(changed, changed.key)
    return changed


def _check(question: QuizQuestion, edit: QuestionEdit) -> None:
    if question.form != "choice":
        if edit.options is not None or edit.answer_index is not None:
            raise Invalid("That question has no options. Give its answer as text.")
    elif edit.expected is not None:
        raise Invalid("That question has options. Say which of them is right.")
    elif len({" ".join(option.split()) for option in question.options}) < len(question.options):
        raise Invalid("Two of the options are the same.")
    elif question.answer_index >= len(question.options):
        raise Invalid(f"The right option must be one of the {len(question.options)}.")
