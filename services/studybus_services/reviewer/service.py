"""The reviewer's short calls: grading, cards and readiness."""

import contextlib
import datetime as dt
from collections.abc import Callable
from typing import TypeVar
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from studybus.agents.service import Service, answers
from studybus.contracts import reviewing
from studybus.contracts.artifacts import Quiz, QuizQuestion
from studybus.contracts.courses import Move, follow_call
from studybus.contracts.history import GET_ARTIFACT, ById, StoredArtifact
from studybus.contracts.lessons import RECENT_MISTAKES, RECORD_LESSON_ANSWER, LessonAnswer, MistakeQuery, Mistakes
from studybus.contracts.library import GET_PASSAGES, OUTLINE, OutlineQuery, PassageIds
from studybus.contracts.records import Nothing
from studybus.errors import Invalid, NotFound, Unavailable
from studybus.storage.database import lock
from studybus_services.reviewer import lessons
from studybus_services.reviewer.card_text import CardText, card_text_of
from studybus_services.reviewer.choices import chosen_index
from studybus_services.reviewer.deck import Deck
from studybus_services.reviewer.exams import WAIT_SECONDS, Fitting, ask_for_exams, fit_deck
from studybus_services.reviewer.following import follow
from studybus_services.reviewer.marksheet import Marksheet, question_of
from studybus_services.reviewer.mistakes import mistakes_of, wrong_tries
from studybus_services.reviewer.readiness import readiness_of, tallies
from studybus_services.reviewer.tables import TABLES

Value = TypeVar("Value")


class ReviewService(Service):
    name = "reviewer"
    tables = TABLES

    def __init__(self, clock: Callable[[], dt.datetime] = lambda: dt.datetime.now(dt.UTC)) -> None:
        self._clock = clock

    @answers(reviewing.ANSWER)
    async def answer(self, learner: str, attempt: reviewing.Attempt) -> reviewing.Graded:
        stored = await self.host.call(GET_ARTIFACT, learner, ById(id=attempt.quiz))
        quiz, number = quiz_in(stored), attempt.number
        question = question_of(quiz, number)
        chosen = chosen_index(attempt.choice, question.options)
        correct = chosen == question.answer_index
        [text] = await self.card_texts(learner, [question], stored.course)
        return await self.change(
            learner,
            attempt.timezone,
            lambda deck: Marksheet(deck, quiz).record(number, text, attempt.attempt, correct=correct, chosen=chosen),
        )

    @answers(reviewing.QUIZ_STATE)
    async def quiz_state(self, learner: str, asked: reviewing.QuizRef) -> reviewing.QuizState:
        quiz = quiz_in(await self.host.call(GET_ARTIFACT, learner, ById(id=asked.quiz)))
        return await self.look(learner, "UTC", lambda deck: Marksheet(deck, quiz).state())

    @answers(reviewing.LIST_CARDS)
    async def list_cards(self, learner: str, query: reviewing.CardQuery) -> reviewing.Cards:
        if not query.offset:
            await self.fit(learner, query.timezone)
        return await self.look(learner, query.timezone, lambda deck: deck.page(query))

    @answers(reviewing.GET_CARD)
    async def get_card(self, learner: str, card: reviewing.CardRef) -> reviewing.Card:
        return await self.look(learner, card.timezone, lambda deck: deck.card(card.id))

    @answers(reviewing.ADD_CARD)
    async def add_card(self, learner: str, new: reviewing.NewCard) -> reviewing.Card:
        return await self.change(learner, new.timezone, lambda deck: deck.add_by_hand(new))

    @answers(reviewing.EDIT_CARD)
    async def edit_card(self, learner: str, edit: reviewing.CardEdit) -> reviewing.Card:
        return await self.change(learner, edit.timezone, lambda deck: deck.edit(edit))

    @answers(reviewing.DELETE_CARD)
    async def delete_card(self, learner: str, card: reviewing.CardRef) -> Nothing:
        await self.change(learner, card.timezone, lambda deck: deck.delete(card.id))
        return Nothing()

    @answers(reviewing.REVIEW_CARD)
    async def review_card(self, learner: str, review: reviewing.CardReview) -> reviewing.Card:
        await self.fit(learner, review.timezone)
        return await self.change(
            learner, review.timezone, lambda deck: deck.review(review.id, review.rating, review.attempt)
        )

    @answers(reviewing.READINESS)
    async def readiness(self, learner: str, query: reviewing.ReadinessQuery) -> reviewing.Readiness:
        outline = await self.host.call(OUTLINE, learner, OutlineQuery(course=query.course))
        return readiness_of(outline.sections, await self.db.read(tallies, learner))

    @answers(RECORD_LESSON_ANSWER)
    async def lesson_answer(self, learner: str, given: LessonAnswer) -> Nothing:
        [text] = await self.card_texts(learner, [lessons.as_question(given)], given.course)
        await self.change(learner, given.timezone, lambda deck: lessons.record(deck, given, text))
        return Nothing()

    @answers(RECENT_MISTAKES)
    async def recent_mistakes(self, learner: str, query: MistakeQuery) -> Mistakes:
        rows, quizzes = await self.db.read(wrong_tries, learner, query), {}
        for name in {row.quiz for row in rows if row.quiz}:
            with contextlib.suppress(NotFound):
                quizzes[name] = (await self.host.call(GET_ARTIFACT, learner, ById(id=name))).artifact
        return mistakes_of(rows, quizzes)

    @answers(follow_call("reviewer"))
    async def follow(self, learner: str, move: Move) -> Nothing:
        await self.db.write(follow, learner, move)
        return Nothing()

    async def fit(self, learner: str, zone: str) -> Fitting:
        news = await ask_for_exams(self.host, learner)
        return await self.db.write(fit_deck, learner, self._now(zone).date(), news)

    async def card_texts(self, learner: str, questions: list[QuizQuestion], course: str | None) -> list[CardText]:
        """A quiz over every course gives each card the course of its source, where the library can say."""
        sources = [question.citations[0].passage if question.citations else None for question in questions]
        courses: dict[str | None, str | None] = {}
        if course is None and any(sources):
            with contextlib.suppress(Unavailable):
                wanted = PassageIds(ids=[source for source in sources if source])
                found = await self.host.call(GET_PASSAGES, learner, wanted, wait_seconds=WAIT_SECONDS)
                courses = {passage.id: passage.course for passage in found.passages}
        return [
            card_text_of(each, courses.get(source, course)) for each, source in zip(questions, sources, strict=True)
        ]

    async def change(self, learner: str, zone: str, work: Callable[[Deck], Value]) -> Value:
        def alone(connection: sa.Connection) -> Value:
            lock(connection, f"reviewer/{learner}")
            return work(Deck(connection, learner, self._now(zone)))

        return await self.db.write(alone)

    async def look(self, learner: str, zone: str, work: Callable[[Deck], Value]) -> Value:
        return await self.db.read(lambda connection: work(Deck(connection, learner, self._now(zone))))

    def _now(self, zone: str) -> dt.datetime:
        return self._clock().astimezone(ZoneInfo(zone))


def quiz_in(stored: StoredArtifact) -> Quiz:
    if not isinstance(stored.artifact, Quiz):
        raise Invalid(f"{stored.artifact.id} is not a quiz: its kind is {stored.artifact.kind}.")
    return stored.artifact
