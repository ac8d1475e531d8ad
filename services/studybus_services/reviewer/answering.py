"""The reviewer's calls about a quiz: answering, marking, and sitting a timed exam."""

import contextlib
import datetime as dt
from collections.abc import Callable
from typing import TypeVar
from zoneinfo import ZoneInfo

import sqlalchemy as sa

from studybus.agents.service import Service, answers
from studybus.contracts import reviewing
from studybus.contracts.artifacts import Quiz, QuizQuestion
from studybus.contracts.history import GET_ARTIFACT, ById
from studybus.contracts.library import GET_PASSAGES, PassageIds
from studybus.contracts.records import Nothing
from studybus.errors import Invalid, NotFound, Unavailable
from studybus.storage.database import lock
from studybus_services.reviewer import papers
from studybus_services.reviewer.assignments import access, scripts, sitting, store, views
from studybus_services.reviewer.assignments.store import Kept
from studybus_services.reviewer.card_text import CardText, card_text_of
from studybus_services.reviewer.deck import Deck
from studybus_services.reviewer.exams import WAIT_SECONDS
from studybus_services.reviewer.marking import Mark, Response, mark, response_to
from studybus_services.reviewer.marksheet import Marksheet, question_of
from studybus_services.reviewer.outdated import with_warnings
from studybus_services.reviewer.papers import Paper

Value = TypeVar("Value")


class Answering(Service):
    def __init__(self, clock: Callable[[], dt.datetime] = lambda: dt.datetime.now(dt.UTC)) -> None:
        self._clock = clock

    @answers(reviewing.ANSWER)
    async def answer(self, learner: str, attempt: reviewing.Attempt) -> reviewing.Graded:
        paper, number, zone = await self.paper(learner, attempt.quiz), attempt.number, attempt.timezone
        quiz, question = paper.quiz, question_of(paper.quiz, number)
        response = response_to(question, attempt.choice)
        earned = None if quiz.minutes else await mark(self.host, learner, paper.course, question, response)
        if earned is None or (question.form == "written" and number in await self._unmarked(learner, quiz)):
            return await self.change(
                learner, zone, lambda deck: Marksheet(deck, quiz).hold(number, response, attempt.attempt)
            )
        [text] = await self.card_texts(learner, [question], paper.course)
        graded = await self.change(
            learner, zone, lambda deck: Marksheet(deck, quiz).record(number, text, attempt.attempt, response, earned)
        )
        return (await with_warnings(self.host, learner, [graded]))[0]

    @answers(reviewing.MARK_OWN)
    async def mark_own(self, learner: str, own: reviewing.OwnMark) -> reviewing.QuizState:
        paper, number = await self.paper(learner, own.quiz), own.number
        question = question_of(paper.quiz, number)
        if paper.assignment:
            raise Invalid("This is assigned work, so your teacher marks it.")
        if own.marks > question.marks:
            raise Invalid(f"Question {number} is marked out of {question.marks}.")
        [text] = await self.card_texts(learner, [question], paper.course)

        def record(deck: Deck) -> reviewing.QuizState:
            sheet = Marksheet(deck, paper.quiz)
            state = sheet.state()
            if state.is_hidden:
                raise Invalid("Hand the exam in first. Its mark scheme is shown then.")
            if response := sheet.unmarked().get(number):
                sheet.record(number, text, "own", response, Mark(own.marks / question.marks, "You marked this."))
            elif any(sheet.is_in_doubt(each) for each in state.answers if each.number == number):
                sheet.claim(number, text, Mark(own.marks / question.marks, "You marked this."))
            elif not any(each.number == number and each.marks == own.marks for each in state.answers):
                raise Invalid(
                    f"Question {number} has no answer that waits for your mark. If it was marked wrongly, dispute it."
                )
            return sheet.state()

        return await self.change(learner, own.timezone, record)

    @answers(reviewing.QUIZ_STATE)
    async def quiz_state(self, learner: str, asked: reviewing.QuizRef) -> reviewing.QuizState:
        return await self.state_of(learner, await self.paper(learner, asked.quiz))

    @answers(reviewing.SEAL)
    async def seal(self, learner: str, exam: reviewing.Sealed) -> Nothing:
        await self.change(learner, "UTC", lambda deck: papers.seal(deck, exam.quiz, exam.course))
        return Nothing()

    @answers(reviewing.FORGET_EXAM)
    async def forget_exam(self, learner: str, exam: reviewing.QuizRef) -> Nothing:
        await self.collect_overdue(learner)
        await self.change(learner, "UTC", lambda deck: papers.forget(deck, exam.quiz))
        return Nothing()

    @answers(reviewing.OPEN_QUIZ)
    async def open_quiz(self, learner: str, asked: reviewing.Sitting) -> reviewing.QuizState:
        paper = await self.paper(learner, asked.quiz)
        await self.change(learner, asked.timezone, lambda deck: papers.start(deck, paper.quiz))
        return await self.state_of(learner, paper)

    @answers(reviewing.HAND_IN)
    async def hand_in(self, learner: str, asked: reviewing.Sitting) -> reviewing.QuizState:
        paper = await self.paper(learner, asked.quiz)
        if not paper.quiz.minutes:
            raise Invalid("That quiz is not timed, so there is nothing to hand in: each answer is marked at once.")
        await self._collect(learner, paper, asked.timezone)
        return await self.state_of(learner, paper)

    async def paper(self, learner: str, name: str) -> Paper:
        if (kept := await self.db.read(store.find, name)) and kept.learner != learner:
            kept, found = await access.class_of(self.host, learner, kept)
            kept = await self.seated(learner, kept, found.name)
            return Paper(kept.paper, found.name, assignment=kept)
        try:
            stored = await self.host.call(GET_ARTIFACT, learner, ById(id=name))
        except NotFound:
            raise NotFound(store.GONE) from None
        if not isinstance(quiz := stored.artifact, Quiz):
            raise Invalid(f"That is not a quiz: its kind is {quiz.kind}.")
        if not quiz.minutes:
            return Paper(quiz, stored.course)
        await self.collect_overdue(learner)
        if paper := await self.look(learner, "UTC", lambda deck: papers.sealed(deck, name)):
            return paper
        if not all(question.key for question in quiz.questions):
            raise NotFound("This exam's answers are no longer kept. Ask for a new one.")
        await self.seal(learner, reviewing.Sealed(quiz=quiz, course=stored.course))  # Another agent's exam.
        return Paper(quiz, stored.course)

    async def seated(self, member: str, kept: Kept, course: str) -> Kept:
        """The assignment as it stands once the member has opened it, after which its questions cannot change."""

        def seat(connection: sa.Connection) -> Kept:
            latest = store.locked(connection, kept.quiz)
            if latest.state != "assigned":
                raise NotFound(store.GONE)
            lock(connection, f"reviewer/{member}")
            sitting.seat(Deck(connection, member, self._now("UTC")), latest, course)
            return latest

        if kept.paper.minutes:
            await self.collect_overdue(member)
        is_seated = await self.look(member, "UTC", lambda deck: sitting.is_seated(deck, kept))
        return kept if is_seated else await self.db.write(seat)

    async def state_of(self, learner: str, paper: Paper) -> reviewing.QuizState:
        def state(deck: Deck) -> reviewing.QuizState:
            more: dict[str, object] = {"model_marks": self.host.engine is not None}
            if kept := paper.assignment:
                script = scripts.read(deck.connection, [learner], [kept.quiz])[learner, kept.quiz]
                more["assignment"] = views.listed(kept, paper.course or "", deck.now, script)
            return Marksheet(deck, paper.quiz).state().model_copy(update=more)

        found = await self.look(learner, "UTC", state)
        return found.model_copy(update={"answers": await with_warnings(self.host, learner, found.answers)})

    async def collect_overdue(self, learner: str) -> None:
        """The clock needs no timer: whatever could show an exam's result comes through here first."""
        for paper in await self.look(learner, "UTC", papers.out_of_time):
            await self._collect(learner, paper, paper.timezone)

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

    async def _unmarked(self, learner: str, quiz: Quiz) -> dict[int, Response]:
        return await self.look(learner, "UTC", lambda deck: Marksheet(deck, quiz).unmarked())

    async def _collect(self, learner: str, paper: Paper, zone: str) -> None:
        quiz = paper.quiz
        texts = await self.card_texts(learner, quiz.questions, paper.course)
        marked = {
            number: (response, await mark(self.host, learner, paper.course, question_of(quiz, number), response))
            for number, response in (await self._unmarked(learner, quiz)).items()
        }
        if not await self.change(learner, zone, lambda deck: Marksheet(deck, quiz).hand_in(texts, marked)):
            await self._collect(learner, paper, zone)

    def _now(self, zone: str) -> dt.datetime:
        return self._clock().astimezone(ZoneInfo(zone))
