"""Answers, cards and readiness: `bus.study`."""

import asyncio
import datetime as dt
import os
import uuid
from typing import TYPE_CHECKING, Any, TypeVar
from zoneinfo import ZoneInfo

from studybus.client.validating import ValidatingCaller
from studybus.contracts import reviewing
from studybus.contracts.artifacts import Artifact, Quiz
from studybus.contracts.assignments import LIST_ASSIGNMENTS
from studybus.contracts.classes import LIST_CLASSES
from studybus.contracts.courses import course_key
from studybus.contracts.history import GET_ARTIFACT, ById
from studybus.contracts.planning import CURRENT_PLANS, CurrentPlan
from studybus.contracts.records import Problem, Record, derived_id
from studybus.contracts.reviewing import (
    Assignment,
    Card,
    Grade,
    Graded,
    Imported,
    QuizState,
    Rating,
    Readiness,
    Ruling,
    SectionReadiness,
)
from studybus.errors import Declined, Failed, NotFound
from studybus.time_zones import local_zone

if TYPE_CHECKING:
    from studybus.client.client import Client

ANSWERS_THREAD = "answers-"
Made = TypeVar("Made", bound=Artifact)
SECTIONS_A_SITTING = 3


class ClassExam(Record):
    """On the day that the teacher has set."""

    course: str
    date: dt.date
    days_left: int


class Today(Record):
    """One sitting."""

    cards: list[Card]
    plans: list[CurrentPlan]
    sections: list[SectionReadiness]
    """Those to ask about: the weakest, or untested ones where none is weak."""
    assignments: list[Assignment] = []
    """Those that the learner has yet to finish, the soonest due first."""
    exams: list[ClassExam] = []
    waiting: list[Assignment] = []
    """A teacher's, with disputes to rule on or answers to mark."""
    ruled: list[Assignment] = []
    """A member's, on which the teacher has ruled in the last week."""


class Study(ValidatingCaller):
    """Days are those of `timezone`, by default this machine's. A card's id may be cut to four characters or more."""

    def __init__(self, client: "Client") -> None:
        self._client = client

    async def answer(
        self, quiz: str, number: int, choice: str, *, attempt: str | None = None, timezone: str | None = None
    ) -> Graded:
        """`choice` is a letter, an option's text or a typed answer. With the same `attempt` again, it counts once.

        `correct` is None in a timed exam, and for a written answer, which `mark_written` or `mark_own` then marks.
        """
        fields = {"quiz": quiz, "number": number, "choice": choice, "attempt": attempt or uuid.uuid4().hex}
        return await self._call(reviewing.ANSWER, timezone=_zone(timezone), **fields)

    async def quiz_state(self, quiz: str) -> QuizState:
        return await self._call(reviewing.QUIZ_STATE, quiz=quiz)

    async def open_quiz(self, quiz: str, *, timezone: str | None = None) -> QuizState:
        """As `quiz_state`, and a timed exam's clock starts."""
        return await self._call(reviewing.OPEN_QUIZ, quiz=quiz, timezone=_zone(timezone))

    async def hand_in(self, quiz: str, *, timezone: str | None = None) -> QuizState:
        """Ends a timed exam and marks it. Asking again gives the same marks."""
        await self._call(reviewing.HAND_IN, quiz=quiz, timezone=_zone(timezone))
        return await self.mark_written(quiz, timezone=timezone)

    async def mark_written(self, quiz: str, *, timezone: str | None = None) -> QuizState:
        """Has the model, if there is one, mark the written answers that wait. Any that it cannot mark wait on."""
        state = await self.quiz_state(quiz)
        if state.is_hidden or not state.model_marks or not _waiting(state):
            return state
        if state.assignment:
            thread = f"assignment-{quiz}"  # The thread that made it is the teacher's.
        else:
            made_by = (await self._client.call(GET_ARTIFACT, ById(id=quiz))).request
            thread = (await self._client.exchange(made_by)).thread
        sent = set[int]()
        # More may be answered meanwhile, by a learner who then leaves.
        while each := next((each for each in _waiting(state) if each.number not in sent), None):
            sent.add(each.number)
            step = {"agent": "reviewer", "action": "grade", "quiz": quiz, "number": each.number, "answer": each.given}
            text = f"Mark my answer to question {each.number}."
            await self._client.ask(text, steps=[step], thread=thread, timezone=_zone(timezone))
            state = await self.quiz_state(quiz)
        return state

    async def mark_own(self, quiz: str, number: int, marks: float, *, timezone: str | None = None) -> QuizState:
        """Records the marks that the learner gives a written answer which waits to be marked, or a filled gap."""
        return await self._call(reviewing.MARK_OWN, quiz=quiz, number=number, marks=marks, timezone=_zone(timezone))

    async def with_keys(self, artifact: Made) -> Made:
        """A timed exam with its keys, once it is handed in. Anything else comes back as it is."""
        if isinstance(artifact, Quiz) and artifact.minutes:
            questions = (await self.quiz_state(artifact.id)).questions
            return artifact.model_copy(update={"questions": questions or artifact.questions})
        return artifact

    async def dispute(
        self, quiz: str, number: int, objection: str | None = None, *, choice: str | None = None
    ) -> Ruling:
        """Has the critic look at a key again or, in assigned work, the teacher.

        `choice` is the option defended; by default the one first chosen.
        """
        task = {"action": "dispute", "quiz": quiz, "number": number, "objection": objection or None, "choice": choice}
        return await self._run(Ruling, task, _zone(None))

    async def written_answer(
        self,
        answer: str,
        *,
        quiz: str | None = None,
        number: int | None = None,
        card: str | None = None,
        attempt: str | None = None,
        timezone: str | None = None,
    ) -> Grade:
        """Grades an answer in the learner's own words, to a quiz's question or to a card."""
        task = {"action": "grade", "answer": answer, "quiz": quiz, "number": number, "card": card}
        return await self._run(
            Grade, task, _zone(timezone), attempt and derived_id("grade", quiz, number, card, attempt)
        )

    async def cards(self, *, due: bool = False, course: str | None = None, timezone: str | None = None) -> list[Card]:
        """All of them, oldest first; or those due today, in the order to go through them."""
        query = {"due": due, "course": course, "timezone": _zone(timezone), "limit": 1000}
        cards: list[Card] = []
        while True:
            page = await self._call(reviewing.LIST_CARDS, offset=len(cards), **query)
            cards += page.cards
            if not page.cards or len(cards) >= page.total:
                return cards

    async def cram(self, topic: str | None = None, *, course: str | None = None) -> list[Card]:
        """The cards on a topic, due or not, the least sure first. Going through them is recorded nowhere."""
        from studybus.text.words import query_terms, text_terms

        def is_on_it(card: Card) -> bool:
            places = (f"{each.document} {each.section or ''}" for each in card.citations)
            return wanted <= set(text_terms(" ".join([card.front, card.back, card.course or "", *places])))

        wanted = set(query_terms(topic or ""))
        cards = [card for card in await self.cards(course=course) if not card.suspended and is_on_it(card)]
        return sorted(cards, key=lambda card: card.recall or 0)

    async def import_cards(
        self, file: str | os.PathLike[str] | bytes, *, course: str | None = None, timezone: str | None = None
    ) -> Imported:
        """From an Anki package or two columns of text. A card that is here already is left as it is."""
        from studybus.card_files.reading import batches, read_cards

        found = await asyncio.to_thread(read_cards, file, _zone(timezone))
        fields, added = {"course": course, "timezone": _zone(timezone)}, 0
        for batch in batches(found.cards):
            added += (await self._call(reviewing.IMPORT_CARDS, order=uuid.uuid4().hex, cards=batch, **fields)).added
        return Imported(added=added, known=len(found.cards) - added, notices=found.notices)

    async def card(self, card: str) -> Card:
        return await self._call(reviewing.GET_CARD, id=card, timezone=_zone(None))

    async def make_cards(self, topic: str | None = None, *, count: int = 10, course: str | None = None) -> list[Card]:
        """Up to `count` new cards, checked against the material."""
        task = {"action": "make-cards", "topic": topic, "count": count}
        made = await self._run(Artifact, task, _zone(None), course=course)
        return [Card.model_validate(card) for card in made.model_dump()["cards"]]

    async def add_card(self, front: str, back: str, *, course: str | None = None, timezone: str | None = None) -> Card:
        """A front that the course has already gives that card, unchanged."""
        return await self._call(reviewing.ADD_CARD, front=front, back=back, course=course, timezone=_zone(timezone))

    async def edit_card(self, card: str, *, front: str | None = None, back: str | None = None) -> Card:
        return await self._call(reviewing.EDIT_CARD, id=card, front=front, back=back, timezone=_zone(None))

    async def suspend_card(self, card: str, suspended: bool = True) -> Card:
        return await self._call(reviewing.EDIT_CARD, id=card, suspended=suspended, timezone=_zone(None))

    async def delete_card(self, card: str) -> None:
        await self._call(reviewing.DELETE_CARD, id=card)

    async def review_card(
        self, card: str, rating: Rating, *, attempt: str | None = None, timezone: str | None = None
    ) -> Card:
        fields = {"id": card, "rating": rating, "attempt": attempt or uuid.uuid4().hex}
        return await self._call(reviewing.REVIEW_CARD, timezone=_zone(timezone), **fields)

    async def readiness(self, course: str | None = None, *, timezone: str | None = None) -> Readiness:
        return await self._call(reviewing.READINESS, course=course, timezone=_zone(timezone), forecast=True)

    async def today(self, course: str | None = None, *, timezone: str | None = None) -> Today:
        cards = await self.cards(due=True, course=course, timezone=timezone)
        readiness = await self._call(reviewing.READINESS, course=course, timezone=_zone(timezone))
        plans = (await self._call(CURRENT_PLANS, course=course, timezone=_zone(timezone))).plans
        classes = [
            each
            for each in (await self._call(LIST_CLASSES)).classes
            if course_key(course) in ("", course_key(each.name))
        ]
        assigned = (await self._call(LIST_ASSIGNMENTS, course=course)).assignments if classes else []
        now = dt.datetime.now(ZoneInfo(_zone(timezone)))
        today, week_ago = now.date(), now - dt.timedelta(days=7)
        exams = [
            ClassExam(course=each.name, date=each.exam_date, days_left=(each.exam_date - today).days)
            for each in classes
            if each.role == "member" and each.exam_date and each.exam_date >= today
        ]
        return Today(
            cards=cards,
            plans=plans,
            sections=_to_practise(readiness, plans),
            assignments=[each for each in assigned if each.progress in ("not-started", "started")],
            exams=sorted(exams, key=lambda exam: exam.date),
            waiting=[each for each in assigned if each.disputes or each.to_mark],
            ruled=[each for each in assigned if any(heard.at and heard.at > week_ago for heard in each.rulings)],
        )

    async def anki(self, course: str | None = None) -> bytes:
        """The cards as an Anki package."""
        from studybus.exports.anki import to_anki

        if not (cards := await self.cards(course=course)):
            raise NotFound("You have no cards to export. Quiz mistakes become cards, or ask for some on a topic.")
        return await asyncio.to_thread(to_anki, cards, self._client.learner)

    async def _run(
        self,
        kind: type[Made],
        task: dict[str, Any],
        timezone: str,
        request: str | None = None,
        course: str | None = None,
    ) -> Made:
        step = {"agent": "reviewer", **{name: value for name, value in task.items() if value is not None}}
        # A thread for each answer would bury the learner's conversations.
        thread = ANSWERS_THREAD + derived_id(task["quiz"]) if task["action"] == "grade" else None
        finished = await self._client.ask(steps=[step], id=request, thread=thread, timezone=timezone, course=course)
        if finished.artifacts:
            return kind.model_validate(finished.artifacts[0].model_dump())
        error = finished.error or Problem(code=finished.status, message=f"The request was {finished.status}.")
        raise (Declined if finished.status == "declined" else Failed)(error.message, code=error.code)


def _waiting(state: QuizState) -> list[reviewing.Answered]:
    return [each for each in state.answers if each.correct is None and not each.withdrawn]


async def forget_exams(client: "Client", thread: str) -> None:
    """Their keys are with the reviewer, where deleting the thread would not reach them."""
    ends = (each.finished for each in (await client.thread(thread)).exchanges if each.finished)
    for made in (made for end in ends for made in end.artifacts if made.kind == "quiz"):
        if made.truncated or getattr(made, "minutes", None):
            await client.call(reviewing.FORGET_EXAM, reviewing.QuizRef(quiz=made.id))


def _to_practise(readiness: Readiness, plans: list[CurrentPlan]) -> list[SectionReadiness]:
    # With a plan, what has not been read yet is not asked about.
    reading = [task for current in plans for task in current.plan.tasks if task.activity == "read"]
    read = {(task.document, section) for task in reading if task.completed for section in task.sections}
    untested = [
        section
        for section in readiness.sections
        if section.standing == "untested" and (not reading or (section.document, section.section or "") in read)
    ]
    untested.sort(key=lambda section: (section.answered, -section.words))
    return (readiness.weakest or untested)[:SECTIONS_A_SITTING]


def _zone(name: str | None) -> str:
    return name or local_zone() or "UTC"
