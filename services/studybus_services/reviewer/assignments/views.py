"""An assignment as its teacher sees it, and as a member does. No other code gives a member its questions."""

import datetime as dt

from studybus.contracts.artifacts import QuizQuestion
from studybus.contracts.assignments import AssignedQuiz, OpenQuestion
from studybus.contracts.reviewing import Assignment
from studybus.exports.markdown import printed
from studybus_services.reviewer.assignments.editing import edited_numbers
from studybus_services.reviewer.assignments.scripts import Script
from studybus_services.reviewer.assignments.store import Kept

_NOT_STARTED = "The questions are shown once you start the exam."


def listed(kept: Kept, course: str, now: dt.datetime, script: Script | None = None) -> Assignment:
    """Without a script, for the teacher."""
    work = script.work(kept).model_dump(exclude={"quiz"}) if script else {}
    is_past = kept.due is not None and kept.due < now
    return Assignment(
        course=course,
        class_id=kept.class_id,
        quiz=kept.quiz,
        title=kept.paper.title,
        state=kept.state,
        questions=len(kept.paper.questions),
        minutes=kept.paper.minutes,
        created=kept.created,
        due=kept.due,
        overdue=is_past and script is not None and work["progress"] != "done",
        rulings=script.rulings if script else [],
        **work,
    )


def for_teacher(kept: Kept, course: str, now: dt.datetime, *, editable: bool) -> AssignedQuiz:
    present = {question.id for question in kept.paper.questions}
    return AssignedQuiz(
        assignment=listed(kept, course, now),
        quiz=kept.paper,
        edited=edited_numbers(kept.paper, kept.original),
        dropped=[question for question in kept.original.questions if question.id not in present],
        editable=editable,
        version=kept.version,
    )


def for_member(kept: Kept, course: str, now: dt.datetime, script: Script) -> AssignedQuiz:
    paper, earned = kept.paper, script.shown(kept)
    if paper.minutes and not script.clock_started:
        questions, text = [_covered(question) for question in paper.questions], _NOT_STARTED
    else:
        questions = [each if at in earned else each.without_key() for at, each in enumerate(paper.questions, 1)]
        text = printed(questions)
    return AssignedQuiz(
        assignment=listed(kept, course, now, script),
        quiz=paper.model_copy(update={"questions": questions, "text": text}),
        edited=edited_numbers(paper, kept.original),
    )


def open_questions(kept: Kept, script: Script) -> list[OpenQuestion]:
    closed, visible = {*script.shown(kept), *kept.upheld}, script.clock_started or not kept.paper.minutes
    return [
        OpenQuestion(quiz=kept.quiz, title=kept.paper.title, number=number, question=each.question, visible=visible)
        for number, each in enumerate(kept.paper.questions, 1)
        if number not in closed
    ]


def _covered(question: QuizQuestion) -> QuizQuestion:
    return question.without_key().model_copy(update={"question": "", "options": []})
