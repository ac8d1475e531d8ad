"""One quiz's answers and score, and what a mistake or a withdrawal does to the cards."""

from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from studybus.contracts.artifacts import Quiz, QuizQuestion
from studybus.contracts.records import derived_id
from studybus.contracts.reviewing import Answered, Graded, QuizState, Score
from studybus.errors import NotFound
from studybus_services.reviewer.card_text import CardText, fingerprint
from studybus_services.reviewer.deck import Deck
from studybus_services.reviewer.tables import tries, withdrawals


def question_of(quiz: Quiz, number: int) -> QuizQuestion:
    if not 1 <= number <= len(quiz.questions):
        raise NotFound(f"That quiz has no question {number}. Give a number from 1 to {len(quiz.questions)}.")
    return quiz.questions[number - 1]


@dataclass(frozen=True)
class Marksheet:
    deck: Deck
    quiz: Quiz

    def state(self) -> QuizState:
        withdrawn = self._withdrawn()
        rows = self.deck.connection.execute(tries.select().where(*self._tries()).order_by(tries.c.at.desc()))
        firsts = {row.number: row for row in rows}
        answers = [self._answered(firsts[number], withdrawn) for number in sorted(firsts)]
        standing = [answer.correct for answer in answers if not answer.withdrawn]
        score = Score(correct=sum(standing), answered=len(standing), total=len(self.quiz.questions) - len(withdrawn))
        return QuizState(quiz=self.quiz.id, answers=answers, withdrawn=withdrawn, score=score)

    def record(self, number: int, text: CardText, attempt: str, *, correct: bool, chosen: int | None) -> Graded:
        """A mistake becomes a card, or brings its card back today. A repeat of the attempt gives the first result."""
        deck, name = self.deck, derived_id(self.quiz.id, number, attempt)
        counts, card = number not in self._withdrawn(), deck.holding(text)
        # Picking the right option is easier than recalling it, so only a mistake moves a card.
        lapse = counts and not correct and card is not None
        asked = {"quiz": self.quiz.id, "number": number, "item": card.id if card else text.id, **text.place}
        if deck.log(name, counts=counts, correct=correct, chosen=chosen, rating="again" if lapse else None, **asked):
            if card and lapse:
                deck.rate(card, "again")
            elif counts and not correct:
                deck.add(text, "mistake")
        recorded = deck.connection.execute(tries.select().where(*self._tries(), tries.c.id == name)).one()
        state, card = self.state(), deck.holding(text)
        answered = dict(self._answered(recorded, state.withdrawn))
        return Graded(quiz=self.quiz.id, attempt=attempt, card=card.id if card else None, score=state.score, **answered)

    def withdraw(self, number: int, text: CardText) -> None:
        """Takes the question out of the score and of readiness, and undoes what it did to its card."""
        if number in self._withdrawn():
            return
        deck, connection = self.deck, self.deck.connection
        connection.execute(withdrawals.insert().values(learner=deck.learner, quiz=self.quiz.id, number=number))
        connection.execute(tries.update().where(*self._tries(), tries.c.number == number).values(counts=False))
        if (card := deck.holding(text)) is None:
            return
        repeats_the_fault = card.id == text.id and card.fingerprint == fingerprint(text.front)
        if repeats_the_fault and not card.edited:
            on_the_card = (tries.c.learner == deck.learner, tries.c.item == card.id, tries.c.quiz.is_(None))
            connection.execute(tries.update().where(*on_the_card).values(counts=False))
            deck.delete(card.id)
        else:
            deck.replay(card)

    def _tries(self) -> list[sa.ColumnElement[bool]]:
        return [tries.c.learner == self.deck.learner, tries.c.quiz == self.quiz.id]

    def _withdrawn(self) -> list[int]:
        ours = (withdrawals.c.learner == self.deck.learner, withdrawals.c.quiz == self.quiz.id)
        return sorted(self.deck.connection.scalars(sa.select(withdrawals.c.number).where(*ours)))

    def _answered(self, row: sa.Row[Any], withdrawn: list[int]) -> Answered:
        question = question_of(self.quiz, row.number)
        return Answered(
            number=row.number,
            correct=row.correct,
            chosen_index=row.chosen,
            answer_index=question.answer_index,
            answer=question.key,
            explanation=question.explanation,
            citations=question.citations,
            withdrawn=row.number in withdrawn,
        )
