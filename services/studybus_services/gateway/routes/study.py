"""Quiz answers, cards and readiness. A dispute or a written answer is a request to the reviewer."""

from typing import Annotated

from fastapi import APIRouter, Path, Query, Request
from pydantic import Field
from starlette.responses import Response

from studybus.card_files.found import MOST_BYTES, TOO_LARGE
from studybus.client.study import Today
from studybus.contracts.records import Course, Id, Input
from studybus.contracts.reviewing import Card, Cards, Grade, Graded, Imported, QuizState, Rating, Readiness, Text
from studybus_services.gateway.bodies import whole_body
from studybus_services.gateway.downloads import download
from studybus_services.gateway.state import Bus, InCourse, InZone, State

router = APIRouter(tags=["study"])
_UPLOAD_SECONDS = 600
_FILE = {"required": True, "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}


class Repeatable(Input):
    attempt: Id | None = Field(default=None, description="Sent again with the same one, it counts once")


class Choice(Repeatable):
    choice: Text = Field(description="A letter, which always means a position, an option's text, or a typed answer")


class Typed(Repeatable):
    answer: Text


class Marks(Input):
    marks: float = Field(ge=0)


class Recall(Repeatable):
    rating: Rating


class OwnCard(Input):
    front: Text
    back: Text
    course: Course | None = None


class CardChange(Input):
    front: Text | None = None
    back: Text | None = None
    suspended: bool | None = None


@router.get("/quizzes/{quiz}")
async def get_quiz_state(quiz: Id, bus: Bus) -> QuizState:
    """The answers so far to a quiz artifact."""
    return await bus.study.quiz_state(quiz)


@router.post("/quizzes/{quiz}/answers/{number}")
async def answer_question(
    quiz: Id, number: Annotated[int, Path(ge=1, le=1000)], body: Choice, bus: Bus, timezone: InZone = None
) -> Graded:
    return await bus.study.answer(quiz, number, body.choice, attempt=body.attempt, timezone=timezone)


@router.post("/quizzes/{quiz}/open")
async def open_quiz(quiz: Id, bus: Bus, timezone: InZone = None) -> QuizState:
    """Starts a timed exam's clock, unless it runs already."""
    return await bus.study.open_quiz(quiz, timezone=timezone)


@router.post("/quizzes/{quiz}/hand-in")
async def hand_in(quiz: Id, bus: Bus, timezone: InZone = None) -> QuizState:
    return await bus.study.hand_in(quiz, timezone=timezone)


@router.post("/quizzes/{quiz}/marking")
async def mark_written(quiz: Id, bus: Bus, timezone: InZone = None) -> QuizState:
    """Has the model mark the written answers that wait."""
    return await bus.study.mark_written(quiz, timezone=timezone)


@router.post("/quizzes/{quiz}/answers/{number}/marks")
async def mark_own(
    quiz: Id, number: Annotated[int, Path(ge=1, le=1000)], body: Marks, bus: Bus, timezone: InZone = None
) -> QuizState:
    """The learner's own marks for a written answer."""
    return await bus.study.mark_own(quiz, number, body.marks, timezone=timezone)


@router.post("/cards/import", openapi_extra={"requestBody": _FILE})
async def import_cards(
    request: Request, bus: Bus, state: State, course: InCourse = None, timezone: InZone = None
) -> Imported:
    """The body is an Anki package, or two columns of text."""
    with state.uploads.held_by(bus.learner):
        content = await whole_body(request, MOST_BYTES, TOO_LARGE, _UPLOAD_SECONDS)
        return await bus.study.import_cards(content, course=course, timezone=timezone)


@router.get("/cards/cram")
async def cram(bus: Bus, topic: Annotated[str | None, Query(max_length=400)] = None, course: InCourse = None) -> Cards:
    cards = await bus.study.cram(topic, course=course)
    return Cards(cards=cards, total=len(cards))


@router.get("/cards")
async def list_cards(bus: Bus, due: bool = False, course: InCourse = None, timezone: InZone = None) -> Cards:
    cards = await bus.study.cards(due=due, course=course, timezone=timezone)
    return Cards(cards=cards, total=len(cards))


@router.post("/cards")
async def add_card(body: OwnCard, bus: Bus, timezone: InZone = None) -> Card:
    return await bus.study.add_card(body.front, body.back, course=body.course, timezone=timezone)


@router.patch("/cards/{card}")
async def edit_card(card: Id, body: CardChange, bus: Bus) -> Card:
    edited = await bus.study.edit_card(card, front=body.front, back=body.back)
    return edited if body.suspended is None else await bus.study.suspend_card(card, body.suspended)


@router.delete("/cards/{card}", status_code=204)
async def delete_card(card: Id, bus: Bus) -> None:
    await bus.study.delete_card(card)


@router.post("/cards/{card}/reviews")
async def review_card(card: Id, body: Recall, bus: Bus, timezone: InZone = None) -> Card:
    return await bus.study.review_card(card, body.rating, attempt=body.attempt, timezone=timezone)


@router.post("/cards/{card}/answers")
async def answer_card(card: Id, body: Typed, bus: Bus, state: State, timezone: InZone = None) -> Grade:
    """Grades a typed answer, which counts as the card's review unless it is `ungraded`."""
    found = await bus.study.card(card)
    state.requests.spend(bus.learner)
    return await bus.study.written_answer(body.answer, card=found.id, attempt=body.attempt, timezone=timezone)


@router.get("/readiness")
async def get_readiness(bus: Bus, course: InCourse = None, timezone: InZone = None) -> Readiness:
    return await bus.study.readiness(course, timezone=timezone)


@router.get("/today")
async def get_today(bus: Bus, course: InCourse = None, timezone: InZone = None) -> Today:
    return await bus.study.today(course, timezone=timezone)


@router.get("/exports/anki", response_class=Response)
async def export_anki(bus: Bus, course: InCourse = None) -> Response:
    return download(await bus.study.anki(course), "studybus.apkg", "application/octet-stream")
