"""The class's results, by question, by section and by member."""

import datetime as dt
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from studybus.contracts.artifacts import QuizQuestion
from studybus.contracts.assignments import (
    ClassReport,
    MemberResult,
    Objection,
    QuestionResult,
    WrittenAnswer,
    WrongAnswer,
)
from studybus.contracts.reviewing import SectionMarks
from studybus.text.quotes import fold
from studybus_services.reviewer.assignments import scripts, views
from studybus_services.reviewer.assignments.scripts import Answer, Scripts
from studybus_services.reviewer.assignments.store import Kept
from studybus_services.reviewer.tables import objections

Place = tuple[str | None, str | None]


@dataclass(frozen=True)
class Results:
    assigned: Sequence[Kept]
    names: Mapping[str, str]
    """Of the members, by learner."""
    scripts: Scripts
    disputes: list[Objection]

    def questions(self) -> Iterator[tuple[Kept, int, QuizQuestion, dict[str, Answer]]]:
        """Each with its number, and the members' answers to it."""
        for kept in self.assigned:
            shown = {learner: self.scripts[learner, kept.quiz].shown(kept) for learner in self.names}
            for number, question in enumerate(kept.paper.questions, 1):
                yield kept, number, question, {who: each[number] for who, each in shown.items() if number in each}


def read(connection: sa.Connection, assigned: Sequence[Kept], names: Mapping[str, str]) -> Results:
    quizzes = [kept.quiz for kept in assigned]
    ours = (objections.c.learner.in_(list(names)), objections.c.quiz.in_(quizzes), objections.c.waiting)
    waiting = sa.select(*(objections.c[name] for name in ("quiz", "number", "learner", "answer", "reason")))
    rows = connection.execute(waiting.where(*ours).order_by(*objections.primary_key)).mappings()
    disputes = [Objection.model_validate({**row, "name": names[row["learner"]]}) for row in rows]
    return Results(assigned, names, scripts.read(connection, list(names), quizzes), disputes)


def report(results: Results, course: str, now: dt.datetime, *, all_written: bool) -> ClassReport:
    by_place = _marks_by_place(results)
    sections = [
        SectionMarks(
            document=document,
            section=section,
            marks=round(sum(marks for marks, _ in members.values()), 2),
            out_of=sum(out_of for _, out_of in members.values()),
        )
        for (document, section), members in by_place.items()
    ]
    sections.sort(key=lambda each: each.marks / each.out_of if each.out_of else 2)
    members = [
        MemberResult(
            learner=learner,
            name=name,
            work=[results.scripts[learner, kept.quiz].work(kept) for kept in results.assigned],
            sections=[by_place[each.document, each.section].get(learner) for each in sections],
        )
        for learner, name in results.names.items()
    ]
    return ClassReport(
        assignments=[views.listed(kept, course, now) for kept in results.assigned],
        questions=[_result(*each) for each in results.questions()],
        sections=sections,
        members=members,
        disputes=results.disputes,
        written=[each for each in _written(results) if all_written or each.marks is None],
    )


def waiting(results: Results) -> dict[str, dict[str, int]]:
    """By quiz, how much waits for the teacher."""
    disputes = Counter(each.quiz for each in results.disputes)
    to_mark = Counter(each.quiz for each in _written(results) if each.marks is None)
    return {quiz: {"disputes": disputes[quiz], "to_mark": to_mark[quiz]} for quiz in disputes | to_mark}


def _marks_by_place(results: Results) -> dict[Place, dict[str, tuple[float, int]]]:
    """A blank may only mean that time ran out, so it says nothing of a section."""
    places = defaultdict[Place, dict[str, tuple[float, int]]](dict)
    for kept, number, question, answers in results.questions():
        if number in kept.upheld:
            continue
        members = places[next(((each.document, each.section) for each in question.citations), (None, None))]
        for learner, answer in answers.items():
            if answer.share is not None and not answer.response.is_blank:
                marks, out_of = members.get(learner, (0, 0))
                members[learner] = round(marks + answer.share * question.marks, 2), out_of + question.marks
    return places


def _result(kept: Kept, number: int, question: QuizQuestion, answers: Mapping[str, Answer]) -> QuestionResult:
    given = [answer for answer in answers.values() if not answer.response.is_blank]
    shares = [each.share for each in given if each.share is not None]
    wrong = [each.response.text(question) for each in given if each.share == 0]
    # Options may differ by case alone, where typed answers that do are the same.
    alike = [text if question.options else fold(text) for text in wrong]
    commonest = (
        WrongAnswer(answer=wrong[alike.index(text)], members=count) for text, count in Counter(alike).most_common(1)
    )
    return QuestionResult(
        quiz=kept.quiz,
        number=number,
        question=question.question,
        form=question.form,
        key=question.key,
        answered=len(given),
        correct=shares.count(1),
        partly=sum(0 < share < 1 for share in shares),
        blank=len(answers) - len(given),
        unmarked=len(given) - len(shares),
        share=sum(shares) / len(shares) if shares else None,
        commonest_wrong=next(commonest, None),
        withdrawn=number in kept.upheld,
    )


def _written(results: Results) -> Iterator[WrittenAnswer]:
    for kept, number, question, answers in results.questions():
        for learner, answer in answers.items():
            if question.form == "written" and answer.response.given and number not in kept.upheld:
                yield WrittenAnswer(
                    quiz=kept.quiz,
                    number=number,
                    learner=learner,
                    name=results.names[learner],
                    answer=answer.response.given,
                    marks=None if answer.share is None else round(answer.share * question.marks, 2),
                    out_of=question.marks,
                )
