"""One quiz's answers and score, and what a mistake or a withdrawal does to the cards."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import sqlalchemy as sa

from studybus.contracts.artifacts import Quiz, QuizQuestion
from studybus.contracts.records import derived_id
from studybus.contracts.reviewing import Answered, Graded, Heard, QuizState, Score, SectionMarks
from studybus.errors import Invalid, NotFound
from studybus.storage.database import insert
from studybus_services.reviewer import papers
from studybus_services.reviewer.card_text import CardText, card_text_of, fingerprint
from studybus_services.reviewer.deck import Deck
from studybus_services.reviewer.marking import Mark, Response, gives_up
from studybus_services.reviewer.tables import cards, responses, rulings, sittings, tries, withdrawals

HANDED_IN = "This exam is over, so that answer was not recorded. Your earlier answers have been marked."


def question_of(quiz: Quiz, number: int) -> QuizQuestion:
    if not 1 <= number <= len(quiz.questions):
        raise NotFound(f"That quiz has no question {number}. Give a number from 1 to {len(quiz.questions)}.")
    return quiz.questions[number - 1]


@dataclass(frozen=True)
class Marksheet:
    deck: Deck
    quiz: Quiz

    def state(self) -> QuizState:
        connection, withdrawn, clock = self.deck.connection, self.withdrawn(), papers.clock_of(self.deck, self.quiz)
        hidden = clock is not None and not clock.handed_in
        rows = connection.execute(self._tries().order_by(tries.c.at.desc()))
        firsts = {number: self._unmarked(number, held, hidden) for number, held in self.unmarked().items()}
        firsts |= {row.number: self._answered(row) for row in rows}
        answers = [
            each.model_copy(
                update={
                    "withdrawn": at in withdrawn,
                    "claimable": each.correct is False and at not in withdrawn and self.is_in_doubt(each),
                }
            )
            for at, each in sorted(firsts.items())
        ]
        standing = {at: each for at, each in enumerate(self.quiz.questions, 1) if at not in withdrawn}
        counted = [answer for answer in answers if not answer.withdrawn]
        score = Score(
            correct=sum(bool(answer.correct) for answer in counted),
            answered=len(counted),
            total=len(standing),
            marks=sum(answer.marks or 0 for answer in counted),
            out_of=sum(question.marks for question in standing.values()),
            unmarked=sum(answer.correct is None for answer in counted),
        )
        heard = connection.scalars(sa.select(rulings.c.ruling).where(*self._ours(rulings)).order_by(rulings.c.number))
        return QuizState(
            quiz=self.quiz.id,
            answers=answers,
            withdrawn=withdrawn,
            score=score,
            clock=clock,
            sections=[] if hidden else _by_section(standing, firsts),
            rulings=[Heard.model_validate(each) for each in heard],
            questions=self.quiz.questions if clock and clock.handed_in else [],
        )

    def is_in_doubt(self, answer: Answered) -> bool:
        """Whether the learner may overrule code, which in assigned work only the teacher does.

        Code cannot know every name for a gap's key. Other answers that it may mark wrongly are disputed first.
        """
        question = question_of(self.quiz, answer.number)
        if question.form == "choice":
            is_doubtful = answer.chosen_index is not None and self.quiz.engine == "offline"
        else:
            is_doubtful = question.form != "written" and bool(answer.given and not gives_up(question, answer.given))
        is_heard = sa.exists().where(*self._ours(rulings), rulings.c.number == answer.number)
        is_allowed = ~sa.exists().where(*self._ours(sittings)) & (sa.true() if question.form == "cloze" else is_heard)
        return is_doubtful and bool(self.deck.connection.scalar(sa.select(is_allowed)))

    def unmarked(self) -> dict[int, Response]:
        rows = self.deck.connection.execute(responses.select().where(*self._ours(responses)))
        return {row.number: Response(row.chosen, row.given) for row in rows}

    def withdrawn(self) -> list[int]:
        return sorted(self.deck.connection.scalars(sa.select(withdrawals.c.number).where(*self._ours(withdrawals))))

    def hold(self, number: int, response: Response, attempt: str) -> Graded:
        """Keeps an answer for marking later. In an exam the latest stands; elsewhere the key is shown, so the first."""
        deck = self.deck
        papers.start(deck, self.quiz)
        clock = papers.clock_of(deck, self.quiz)
        if clock and (clock.handed_in or not clock.seconds_left):
            raise Invalid(HANDED_IN, code="handed_in")
        if clock or all(answer.number != number for answer in self.state().answers):
            held = insert(deck.connection, responses).values(learner=deck.learner, quiz=self.quiz.id, number=number)
            keys, values = ["learner", "quiz", "number"], asdict(response) | {"at": deck.now}
            deck.connection.execute(held.values(values).on_conflict_do_update(index_elements=keys, set_=values))
        state = self.state()
        answered = next(answer for answer in state.answers if answer.number == number)
        return Graded(quiz=self.quiz.id, attempt=attempt, score=state.score, **dict(answered))

    def record(self, number: int, text: CardText, attempt: str, response: Response, mark: Mark) -> Graded:
        """A mistake becomes a card, or brings its card back today. A repeat of the attempt gives the first result."""
        name = self._log(number, text, attempt, response, mark)
        recorded = self.deck.connection.execute(self._tries().where(tries.c.id == name)).one()
        state, card = self.state(), self.deck.holding(text)
        claimable = not recorded.correct and any(each.claimable for each in state.answers if each.number == number)
        answered = dict(self._answered(recorded)) | {"withdrawn": number in state.withdrawn, "claimable": claimable}
        return Graded(quiz=self.quiz.id, attempt=attempt, card=card.id if card else None, score=state.score, **answered)

    def hand_in(self, texts: Sequence[CardText], marked: Mapping[int, tuple[Response, Mark | None]]) -> bool:
        """False, with nothing done, where an answer has changed since it was marked."""
        clock, held = papers.clock_of(self.deck, self.quiz), self.unmarked()
        if clock is None or clock.handed_in:
            return True
        if held != {number: response for number, (response, _mark) in marked.items()}:
            return False
        papers.close(self.deck, self.quiz)
        for number, text in enumerate(texts, 1):
            response, mark = marked.get(number, (Response(), Mark(0)))
            if mark:
                self._log(number, text, "hand-in", response, mark)
            # An exam that was only looked at leaves no cards behind.
            if response.is_blank and held and number not in self.withdrawn() and not self.deck.holding(text):
                self.deck.add(text, "mistake")
        return True

    def mark_again(self, number: int, text: CardText, mark: Mark) -> None:
        """Gives the answer that counts these marks, whether it has been marked or waits to be."""
        first = self.deck.connection.execute(self._tries().where(tries.c.number == number).order_by(tries.c.at)).first()
        if first is None:
            self._log(number, text, "marked-again", self.unmarked()[number], mark)
            return
        its_row = tries.update().where(*self._ours(tries), tries.c.id == first.id)
        self.deck.connection.execute(its_row.values(correct=mark.share >= 1, **asdict(mark)))
        if mark.share < 1 and first.counts and not self.deck.holding(text):
            self.deck.add(text, "mistake")

    def claim(self, number: int, text: CardText, mark: Mark) -> None:
        """The learner's own word that their answer was right. A card that only this mistake made goes with it."""
        self.mark_again(number, text, mark)
        if mark.share < 1 or not (card := self.deck.holding(text)):
            return
        connection, on_the_card = self.deck.connection, (tries.c.learner == self.deck.learner, tries.c.item == card.id)
        connection.execute(
            tries.update().where(*on_the_card, tries.c.quiz == self.quiz.id, tries.c.correct).values(rating=None)
        )
        is_needed = connection.scalar(sa.select(sa.exists().where(*on_the_card, tries.c.counts, ~tries.c.correct)))
        if card.origin == "mistake" and not card.edited and not is_needed:
            self.deck.delete(card.id)
        else:
            self.deck.replay(card)

    def grant(self, number: int, text: CardText) -> None:
        """As a claim, on the critic's word."""
        if any(each.number == number and each.claimable for each in self.state().answers):
            self.claim(number, text, Mark(1, "On a second look, yours means the same."))

    def keep(self, heard: Heard) -> None:
        values = {"ruling": heard.model_dump(mode="json")}
        place = {"learner": self.deck.learner, "quiz": self.quiz.id, "number": heard.number}
        stored = insert(self.deck.connection, rulings).values(place | values)
        self.deck.connection.execute(stored.on_conflict_do_update(index_elements=list(place), set_=values))

    def withdraw(self, number: int, text: CardText) -> None:
        """Takes the question out of the score and of readiness, and undoes what it did to its card."""
        if number in self.withdrawn():
            return
        self._stop_counting(number)
        if card := self.deck.holding(text):
            self._repair(card, text)

    def withdraw_tried(self, number: int) -> None:
        """As `withdraw`, on another's word: no card is touched but one that an answer to the question reached."""
        self._stop_counting(number)
        items = sa.select(tries.c.item).where(*self._ours(tries), tries.c.number == number)
        reached = cards.select().where(cards.c.learner == self.deck.learner, cards.c.id.in_(items))
        for card in self.deck.connection.execute(reached).all():
            self._repair(card, card_text_of(question_of(self.quiz, number), card.course))

    def _stop_counting(self, number: int) -> None:
        connection = self.deck.connection
        connection.execute(withdrawals.insert().values(learner=self.deck.learner, quiz=self.quiz.id, number=number))
        connection.execute(tries.update().where(*self._ours(tries), tries.c.number == number).values(counts=False))

    def _repair(self, card: sa.Row[Any], text: CardText) -> None:
        deck, connection = self.deck, self.deck.connection
        repeats_the_fault = card.id == text.id and card.fingerprint in map(fingerprint, (text.front, text.old_front))
        if repeats_the_fault and not card.edited:
            on_the_card = (tries.c.learner == deck.learner, tries.c.item == card.id, tries.c.quiz.is_(None))
            connection.execute(tries.update().where(*on_the_card).values(counts=False))
            deck.delete(card.id)
        else:
            deck.replay(card)

    def _log(self, number: int, text: CardText, attempt: str, response: Response, mark: Mark) -> str:
        deck, name, correct = self.deck, derived_id(self.quiz.id, number, attempt), mark.share >= 1
        # A blank may only mean that time ran out, so it says nothing of readiness.
        counts, card = number not in self.withdrawn() and not response.is_blank, deck.holding(text)
        # Picking the right option is easier than recalling it, so only a mistake moves a card.
        lapse = counts and not correct and card is not None
        asked = {"quiz": self.quiz.id, "number": number, "item": card.id if card else text.id, **text.place}
        result = {"correct": correct, "rating": "again" if lapse else None, **asdict(response), **asdict(mark)}
        held = (*self._ours(responses), responses.c.number == number)
        # An answer that waited keeps its own time, by which it is late or not.
        given_at = deck.connection.scalar(sa.select(responses.c.at).where(*held)) or deck.now
        if deck.log(name, counts=counts, at=given_at, **asked, **result):
            if card and lapse:
                deck.rate(card, "again")
            elif counts and not correct:
                deck.add(text, "mistake")
        deck.connection.execute(responses.delete().where(*held))
        return name

    def _ours(self, table: sa.Table) -> list[sa.ColumnElement[bool]]:
        return [table.c.learner == self.deck.learner, table.c.quiz == self.quiz.id]

    def _tries(self) -> sa.Select[Any]:
        its_card = (cards.c.learner == tries.c.learner) & (cards.c.id == tries.c.item)
        with_cards = tries.outerjoin(cards, its_card)
        columns: list[Any] = [tries, cards.c.suspended]
        return sa.select(*columns).select_from(with_cards).where(*self._ours(tries))

    def _unmarked(self, number: int, response: Response, hidden: bool) -> Answered:
        question = question_of(self.quiz, number)
        question = question.without_key() if hidden else question
        return Answered(
            number=number,
            correct=None,
            chosen_index=response.chosen,
            given=response.given,
            answer_index=question.answer_index,
            answer=question.key,
            explanation=question.explanation,
            citations=question.citations,
            scheme=question.scheme,
            out_of=question.marks,
        )

    def _answered(self, row: sa.Row[Any]) -> Answered:
        answered = self._unmarked(row.number, Response(row.chosen, row.given), hidden=False)
        result = {
            "correct": row.correct,
            "marks": round(answered.out_of * float(row.correct if row.share is None else row.share), 2),
            "remarks": row.remarks or "",
            "card_state": None if row.suspended is None else "paused" if row.suspended else "active",
        }
        return answered.model_copy(update=result)


def _by_section(questions: Mapping[int, QuizQuestion], answers: Mapping[int, Answered]) -> list[SectionMarks]:
    totals: dict[tuple[str | None, str | None], tuple[float, int]] = {}
    for number, question in questions.items():
        if number in answers and (earned := answers[number].marks) is not None:
            place = next(((each.document, each.section) for each in question.citations), (None, None))
            marks, out_of = totals.get(place, (0, 0))
            totals[place] = marks + earned, out_of + question.marks
    sections = [
        SectionMarks(document=document, section=section, marks=marks, out_of=out_of)
        for (document, section), (marks, out_of) in totals.items()
    ]
    return sorted(sections, key=lambda section: section.marks / max(section.out_of, 1))
