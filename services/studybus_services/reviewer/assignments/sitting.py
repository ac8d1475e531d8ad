"""A member's place in an assignment: opening it, disputing a question, and the teacher's rulings."""

import sqlalchemy as sa

from studybus.contracts.artifacts import Quiz
from studybus.contracts.assignments import Rule
from studybus.contracts.reviewing import Heard
from studybus.exports.markdown import literal
from studybus.storage.database import insert, upsert
from studybus_services.reviewer import papers
from studybus_services.reviewer.assignments.store import Kept
from studybus_services.reviewer.deck import Deck
from studybus_services.reviewer.marksheet import Marksheet, question_of
from studybus_services.reviewer.tables import objections, sittings


def is_seated(deck: Deck, kept: Kept) -> bool:
    """Whether `seat` has nothing to do."""
    opened = deck.connection.execute(sittings.select().filter_by(learner=deck.learner, quiz=kept.quiz)).first()
    return opened is not None and set(kept.upheld) <= set(Marksheet(deck, kept.paper).withdrawn())


def seat(deck: Deck, kept: Kept, course: str) -> None:
    """Notes that the member has seen the questions, and brings them up to the rulings so far."""
    opened = insert(deck.connection, sittings).values(learner=deck.learner, quiz=kept.quiz)
    deck.connection.execute(opened.on_conflict_do_nothing())
    if kept.paper.minutes:
        # Only the clock is the member's, so that a backup of their data holds no key.
        papers.seal(deck, kept.paper.model_copy(update={"questions": [], "text": ""}), course)
    withdraw_upheld(deck, kept)


def withdraw_upheld(deck: Deck, kept: Kept) -> None:
    sheet = Marksheet(deck, kept.paper)
    for number in sorted(set(kept.upheld) - set(sheet.withdrawn())):
        sheet.withdraw_tried(number)
        said = (
            f"**Upheld by your teacher.** Question {number} is withdrawn for the whole class: it counts in neither "
            "your score nor your readiness, and what it did to your cards is undone."
        )
        _hear(sheet, Heard(number=number, outcome="upheld", text=_with_note(said, kept.upheld[number])))


def reject(deck: Deck, kept: Kept, rule: Rule) -> None:
    """Only a member whose dispute waits is told."""
    if deck.connection.execute(_objection(deck, kept.quiz, rule.number).where(objections.c.waiting)).first():
        key = question_of(kept.paper, rule.number).key
        said = f"**Not upheld by your teacher.** The key to question {rule.number} stands: {key}"
        heard = Heard(number=rule.number, outcome="rejected", text=_with_note(said, rule.note))
        _hear(Marksheet(deck, kept.paper), heard)


def lodge(deck: Deck, quiz: Quiz, number: int, attempt: str, answer: str, reason: str) -> Heard:
    """Gives where the dispute stands. A repeat of the attempt does not reopen one that has been ruled on."""
    sheet, earlier = Marksheet(deck, quiz), deck.connection.execute(_objection(deck, quiz.id, number)).first()
    if number not in sheet.withdrawn() and (earlier is None or earlier.attempt != attempt):
        values = {"attempt": attempt, "answer": answer, "reason": reason, "waiting": True}
        place = {"learner": deck.learner, "quiz": quiz.id, "number": number}
        upsert(deck.connection, objections, place | values, changing=tuple(values))
        said = f"**Sent to your teacher**, with your name and your answer. Question {number} counts until they rule."
        sheet.keep(Heard(number=number, outcome="undecided", text=said, pending=True))
    return next(heard for heard in sheet.state().rulings if heard.number == number)


def _hear(sheet: Marksheet, heard: Heard) -> None:
    sheet.keep(heard.model_copy(update={"at": sheet.deck.now}))
    place = {"learner": sheet.deck.learner, "quiz": sheet.quiz.id, "number": heard.number}
    sheet.deck.connection.execute(objections.update().filter_by(**place).values(waiting=False))


def _objection(deck: Deck, quiz: str, number: int) -> sa.Select[tuple[str]]:
    return sa.select(objections.c.attempt).filter_by(learner=deck.learner, quiz=quiz, number=number)


def _with_note(text: str, note: str) -> str:
    return f"{text}\n\n> {literal(note)}" if note else text
