"""A class's assigned work. A member answers it at `/quizzes/{quiz}`, like any quiz."""

import datetime as dt
from typing import Annotated, Literal

from fastapi import APIRouter, Path, Query
from pydantic import AwareDatetime, Field
from starlette.responses import Response

from studybus.contracts.assignments import AssignedQuiz, Assignments, ClassReport, QuestionEdit, Remark, Title
from studybus.contracts.classes import Class
from studybus.contracts.records import Id, Input
from studybus.contracts.reviewing import Assignment
from studybus_services.gateway.downloads import download
from studybus_services.gateway.state import Bus, InCourse, InZone

router = APIRouter(tags=["assignments"])
Number = Annotated[int, Path(ge=1, le=1000)]
OneQuiz = Annotated[Id | None, Query(description="By default, all that is assigned")]


class WhichQuiz(Input):
    quiz: Id = Field(description="A quiz artifact of the teacher's, or a draft")


class HandingOut(WhichQuiz):
    due: AwareDatetime | None = None


class QuizChange(Input):
    title: Title | None = None
    questions: list[QuestionEdit] | None = Field(
        default=None, max_length=200, description="In their new order. One that is left out is dropped"
    )
    version: Id | None = Field(default=None, description="As it was read. If it has changed since: `stale`")


class TeachersRuling(Input):
    outcome: Literal["upheld", "rejected"]
    note: Remark = ""


class MembersMarks(Input):
    member: Id
    marks: float = Field(ge=0)


class ExamDay(Input):
    date: dt.date | None = Field(description="Null takes it away")


class HintsOnly(Input):
    hints_only: bool


@router.get("/assignments")
async def list_assignments(bus: Bus, course: InCourse = None) -> Assignments:
    return Assignments(assignments=await bus.assignments.all(course))


@router.get("/assignments/{quiz}")
async def get_assignment(quiz: Id, bus: Bus) -> AssignedQuiz:
    return await bus.assignments.get(quiz)


@router.patch("/assignments/{quiz}")
async def revise_assignment(quiz: Id, body: QuizChange, bus: Bus) -> AssignedQuiz:
    return await bus.assignments.revise(quiz, body.questions, title=body.title, version=body.version)


@router.delete("/assignments/{quiz}", status_code=204)
async def delete_assignment(quiz: Id, bus: Bus) -> None:
    """A draft, or one that is withdrawn."""
    await bus.assignments.delete(quiz)


@router.post("/assignments/{quiz}/withdrawal")
async def withdraw_assignment(quiz: Id, bus: Bus) -> Assignment:
    return await bus.assignments.withdraw(quiz)


@router.put("/assignments/{quiz}/questions/{number}/ruling", status_code=204)
async def rule_on_question(quiz: Id, number: Number, body: TeachersRuling, bus: Bus) -> None:
    """`upheld` withdraws the question for everyone, and for good."""
    await bus.assignments.rule(quiz, number, body.outcome, body.note)


@router.put("/assignments/{quiz}/questions/{number}/marks", status_code=204)
async def mark_member(quiz: Id, number: Number, body: MembersMarks, bus: Bus) -> None:
    await bus.assignments.mark(quiz, number, body.member, body.marks)


@router.post("/classes/{class_id}/drafts")
async def draft_assignment(class_id: Id, body: WhichQuiz, bus: Bus) -> AssignedQuiz:
    return await bus.assignments.draft(class_id, body.quiz)


@router.post("/classes/{class_id}/assignments")
async def assign_quiz(class_id: Id, body: HandingOut, bus: Bus) -> Assignment:
    """Hands it out, or changes when it is due."""
    return await bus.assignments.assign(class_id, body.quiz, due=body.due)


@router.get("/classes/{class_id}/report")
async def get_class_report(class_id: Id, bus: Bus, quiz: OneQuiz = None) -> ClassReport:
    return await bus.assignments.report(class_id, quiz)


@router.get("/classes/{class_id}/gradebook", response_class=Response)
async def export_gradebook(class_id: Id, bus: Bus, quiz: OneQuiz = None) -> Response:
    return download(await bus.assignments.gradebook(class_id, quiz), "gradebook.csv", "text/csv")


@router.put("/classes/{class_id}/exam")
async def set_class_exam(class_id: Id, body: ExamDay, bus: Bus, timezone: InZone = None) -> Class:
    return await bus.assignments.set_exam(class_id, body.date, timezone=timezone)


@router.put("/classes/{class_id}/hints")
async def set_hints_only(class_id: Id, body: HintsOnly, bus: Bus) -> Class:
    return await bus.assignments.set_hints_only(class_id, body.hints_only)
