"""A class's assigned work: `bus.assignments`. Members answer it through `bus.study`, like any quiz."""

import datetime as dt
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal
from zoneinfo import ZoneInfo

from studybus.client.validating import ValidatingCaller
from studybus.contracts import assignments as calls
from studybus.contracts.assignments import AssignedQuiz, ClassReport, QuestionEdit
from studybus.contracts.classes import CHANGE_CLASS, Class
from studybus.contracts.reviewing import Assignment
from studybus.errors import Invalid, NotFound, Unavailable
from studybus.time_zones import local_zone

if TYPE_CHECKING:
    from studybus.client.client import Client

_YEARS_AHEAD = 5


class Assignments(ValidatingCaller):
    """`course` is a class's name or id. What is the teacher's to do fails for a member with `teacher_only`."""

    def __init__(self, client: "Client") -> None:
        self._client = client

    async def all(self, course: str | None = None) -> list[Assignment]:
        """The soonest due first. A teacher's include drafts and withdrawn ones."""
        return (await self._call(calls.LIST_ASSIGNMENTS, course=course)).assignments

    async def get(self, quiz: str) -> AssignedQuiz:
        """A member gets only the keys that they have earned."""
        return await self._call(calls.GET_ASSIGNMENT, quiz=quiz)

    async def find(self, quiz: str) -> AssignedQuiz | None:
        """For an id that may be any artifact's."""
        try:
            return await self.get(quiz)
        except (NotFound, Invalid, Unavailable):
            return None

    async def draft(self, course: str, quiz: str) -> AssignedQuiz:
        """Copies a quiz of the teacher's to the class, to be edited. No member sees it yet."""
        return await self._call(calls.DRAFT, course=course, quiz=quiz)

    async def revise(
        self,
        quiz: str,
        questions: Sequence[QuestionEdit | Mapping[str, Any]] | None = None,
        *,
        title: str | None = None,
        version: str | None = None,
    ) -> AssignedQuiz:
        """`questions` in their new order, each by its `id` and with the fields that change. The rest are dropped.

        With the `version` that was read, it fails with `stale` if the assignment has changed since.
        """
        return await self._call(calls.REVISE, quiz=quiz, questions=questions, title=title, version=version)

    async def assign(
        self, course: str, quiz: str, *, due: dt.date | None = None, timezone: str | None = None
    ) -> Assignment:
        """Hands it out, or changes when it is due. A date with no time means the end of that day in `timezone`."""
        if due is not None:
            _check_year(due)
            due = due if isinstance(due, dt.datetime) else dt.datetime.combine(due, dt.time(23, 59, 59))
            due = due if due.tzinfo else due.replace(tzinfo=ZoneInfo(timezone or local_zone() or "UTC"))
        return await self._call(calls.ASSIGN, course=course, quiz=quiz, due=due)

    async def withdraw(self, quiz: str) -> Assignment:
        """Members lose it and keep their cards. If it is assigned again, their answers count again."""
        return await self._call(calls.WITHDRAW_ASSIGNMENT, quiz=quiz)

    async def delete(self, quiz: str) -> None:
        """A draft, or one that is withdrawn."""
        await self._call(calls.DELETE_ASSIGNMENT, quiz=quiz)

    async def rule(self, quiz: str, number: int, outcome: Literal["upheld", "rejected"], note: str = "") -> None:
        """`upheld` withdraws the question for everyone and for good, whether or not anyone has disputed it."""
        await self._call(calls.RULE, quiz=quiz, number=number, outcome=outcome, note=note)

    async def mark(self, quiz: str, number: int, member: str, marks: float) -> None:
        """Marks a member's typed answer, in place of any marks that it had."""
        await self._call(calls.MARK_MEMBER, quiz=quiz, number=number, member=member, marks=marks)

    async def report(self, course: str, quiz: str | None = None) -> ClassReport:
        return await self._call(calls.CLASS_REPORT, course=course, quiz=quiz)

    async def gradebook(self, course: str, quiz: str | None = None) -> bytes:
        """CSV, with the mark by which Excel knows it for UTF-8."""
        return (await self._call(calls.GRADEBOOK, course=course, quiz=quiz)).csv.encode("utf-8-sig")

    async def set_exam(self, course: str, date: dt.date | None, *, timezone: str | None = None) -> Class:
        """The day of the class's exam, for every member's plans, cards and readiness. None takes it away."""
        if date is not None:
            _check_year(date)
            if date < dt.datetime.now(ZoneInfo(timezone or local_zone() or "UTC")).date():
                raise Invalid("That day has passed already.")
        return await self._call(CHANGE_CLASS, name=course, exam_date=date, no_exam_date=date is None)

    async def set_hints_only(self, course: str, hints_only: bool = True) -> Class:
        """Whether the tutor gives members only hints on assigned questions that they have yet to answer."""
        return await self._call(CHANGE_CLASS, name=course, hints_only=hints_only)


def _check_year(date: dt.date) -> None:
    if abs(date.year - dt.datetime.now(dt.UTC).year) > _YEARS_AHEAD:
        raise Invalid(f"The year {date.year} is too far from now. Check the date.")
