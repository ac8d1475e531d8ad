"""One learner's cards, within one transaction."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

import sqlalchemy as sa

from studybus.calculation.questions import with_fresh_numbers
from studybus.contracts.artifacts import QuizQuestion
from studybus.contracts.records import derived_id
from studybus.contracts.reviewing import Card, CardEdit, CardQuery, Cards, NewCard, Rating
from studybus.errors import Invalid, NotFound
from studybus.storage.courses import in_course
from studybus.text.quotes import fold
from studybus_services.reviewer.card_text import CardText, back_of, fingerprint
from studybus_services.reviewer.exams import fit_card, memory_of
from studybus_services.reviewer.scheduling import Memory, recall, reviewed
from studybus_services.reviewer.tables import cards, receipts, tries

PAGE_BYTES = 500_000
SHORTEST_ID = 4


@dataclass(frozen=True)
class Deck:
    connection: sa.Connection
    learner: str
    now: dt.datetime
    """In the learner's time zone."""

    @property
    def today(self) -> dt.date:
        return self.now.date()

    def page(self, query: CardQuery) -> Cards:
        wanted = [cards.c.learner == self.learner]
        order: list[sa.ColumnElement[Any]] = [cards.c.created, cards.c.id]
        if query.course:
            wanted.append(self._in_course(query.course))
        if query.due:
            wanted += [~cards.c.suspended, cards.c.due <= self.today]
            # New cards first, and those brought forward for an exam last: a sitting cut short loses least so.
            order = [cards.c.seen.is_not(None), cards.c.wanted, *order]
        total = self.connection.scalar(sa.select(sa.func.count()).where(*wanted)) or 0
        rows = cards.select().where(*wanted).order_by(*order).limit(query.limit).offset(min(query.offset, total))
        page: list[Card] = []
        size = 0
        for card in map(self._shown, self.connection.execute(rows).all()):
            size += len(card.model_dump_json().encode())
            if page and size > PAGE_BYTES:
                break
            page.append(card)
        return Cards(cards=page, total=total)

    def next_due(self, course: str | None) -> dt.date | None:
        days = sa.select(sa.func.min(cards.c.due)).where(cards.c.learner == self.learner, ~cards.c.suspended)
        day: dt.date | None = self.connection.scalar(days.where(self._in_course(course)) if course else days)
        return day

    def card(self, name: str) -> Card:
        return self._shown(self._named(name))

    def edited(self, names: Sequence[str]) -> set[str]:
        """Those of the cards that the learner has reworded."""
        wanted = (cards.c.learner == self.learner, cards.c.id.in_(names), cards.c.edited)
        return set(self.connection.scalars(sa.select(cards.c.id).where(*wanted)))

    def question(self, name: str) -> QuizQuestion | None:
        """What the card asks now, where that is a quiz's question other than a choice."""
        return _question(self._named(name))

    def holding(self, text: CardText) -> sa.Row[Any] | None:
        """The card that asks this already, if one does."""
        return self._first(cards.c.id == text.id) or self._twin(text.front, text.back, text.course)

    def add(self, text: CardText, origin: str) -> None:
        memory = Memory(wanted=self.today)
        sides = {"front": text.front, "back": text.back, "fingerprint": fingerprint(text.front), "origin": origin}
        state = {"edited": False, "suspended": False, "reviews": 0, "lapses": 0, "created": self.now}
        self.connection.execute(
            cards.insert().values(
                learner=self.learner,
                id=text.id,
                citations=[citation.model_dump(mode="json") for citation in text.citations],
                due=memory.wanted,
                question=text.question and text.question.model_dump(mode="json"),
                **(sides | state | text.place | asdict(memory)),
            )
        )
        fit_card(self.connection, self.learner, text.id, self.today)

    def add_by_hand(self, new: NewCard) -> Card:
        if known := self._twin(new.front, new.back, new.course):
            return self._shown(known)
        text = CardText(derived_id(self.learner, new.front, new.course, self.now), new.front, new.back, new.course)
        self.add(text, "hand")
        return self.card(text.id)

    def add_batch(self, order: str, texts: Sequence[CardText], count: int) -> list[Card]:
        """Up to `count` of the texts that are new. A repeat of the order gives the same cards."""
        made = self.receipt(order)
        if made is None:
            made = []
            for text in texts:
                if len(made) < count and not self.holding(text):
                    self.add(text, "topic")
                    made.append(text.id)
            self.keep_receipt(order, made)
        return [self._shown(row) for name in made if (row := self._first(cards.c.id == name))]

    def edit(self, edit: CardEdit) -> Card:
        row = self._named(edit.id)
        shown = self._shown(row)
        front, back = edit.front or shown.front, edit.back or shown.back
        if front != shown.front and self._twin(front, back, row.course, cards.c.id != row.id):
            raise Invalid("Another card has that front already. Edit or delete that one.")
        if not (changed := (front, back) != (shown.front, shown.back)):
            front, back = row.front, row.back
        self._change(
            row.id,
            front=front,
            back=back,
            fingerprint=fingerprint(front),
            edited=row.edited or changed,
            suspended=row.suspended if edit.suspended is None else edit.suspended,
        )
        if row.suspended and edit.suspended is False:
            fit_card(self.connection, self.learner, row.id, self.today)
        return self.card(row.id)

    def delete(self, name: str) -> None:
        """Its tries stay as evidence of readiness, but would not schedule a card made anew."""
        order = derived_id("delete", name)
        repeated = self.receipt(order) is not None
        if repeated and not self._starting(name):
            return
        card = self._named(name).id
        self.connection.execute(cards.delete().where(cards.c.learner == self.learner, cards.c.id == card))
        self.connection.execute(tries.update().where(*self._tries_of(card)).values(rating=None))
        if not repeated:
            self.keep_receipt(order, [card])

    def review(self, name: str, rating: Rating, attempt: str) -> Card:
        row = self._named(name)
        place = {"course": row.course, "document": row.document, "section": row.section}
        if self.log(derived_id(row.id, attempt), item=row.id, correct=rating != "again", rating=rating, **place):
            self.rate(row, rating)
        return self.card(row.id)

    def log(self, name: str, *, counts: bool = True, **values: Any) -> bool:
        """Records a try, unless one of that name is on record."""
        if self.connection.scalar(sa.select(tries.c.id).where(tries.c.learner == self.learner, tries.c.id == name)):
            return False
        values = {"day": self.today, "at": self.now} | values
        self.connection.execute(tries.insert().values(learner=self.learner, id=name, counts=counts, **values))
        return True

    def rate(self, row: sa.Row[Any], rating: Rating) -> None:
        self._remember(row.id, memory_of(row), [(rating, self.today)], row.reviews, row.lapses)

    def replay(self, row: sa.Row[Any]) -> None:
        """Schedules a card from the tries that still count."""
        rated = sa.select(tries.c.rating, tries.c.day).where(*self._tries_of(row.id), tries.c.counts)
        history = self.connection.execute(rated.where(tries.c.rating.is_not(None)).order_by(tries.c.at)).all()
        self._remember(row.id, Memory(wanted=self.today), [(each.rating, each.day) for each in history], 0, 0)

    def _remember(
        self, card: str, memory: Memory, ratings: Sequence[tuple[Rating, dt.date]], reviews: int, lapses: int
    ) -> None:
        for rating, day in ratings:
            lapses += rating == "again" and memory.seen is not None and memory.seen < day
            memory = reviewed(memory, rating, day)
        self._change(card, reviews=reviews + len(ratings), lapses=lapses, **asdict(memory))
        fit_card(self.connection, self.learner, card, self.today)

    def _tries_of(self, card: str) -> list[sa.ColumnElement[bool]]:
        return [tries.c.learner == self.learner, tries.c.item == card]

    def _change(self, card: str, **values: Any) -> None:
        self.connection.execute(
            cards.update().where(cards.c.learner == self.learner, cards.c.id == card).values(values)
        )

    def _first(self, *wanted: sa.ColumnElement[bool]) -> sa.Row[Any] | None:
        return self.connection.execute(cards.select().where(cards.c.learner == self.learner, *wanted)).first()

    def _twin(self, front: str, back: str, course: str | None, *also: sa.ColumnElement[bool]) -> sa.Row[Any] | None:
        """Fronts that differ by case, as CO and Co do, are one card only if their backs agree."""
        alike = (cards.c.learner == self.learner, cards.c.fingerprint == fingerprint(front), self._in_course(course))
        rows = self.connection.execute(cards.select().where(*alike, *also)).all()
        return next(
            (row for row in rows if _wording(row.front) == _wording(front) or fold(row.back) == fold(back)), None
        )

    def _in_course(self, course: str | None) -> sa.ColumnElement[bool]:
        return in_course(self.connection, cards, self.learner, course) if course else cards.c.course.is_(None)

    def _starting(self, name: str) -> Sequence[sa.Row[Any]]:
        if exact := self._first(cards.c.id == name):
            return [exact]
        starting = cards.select().where(cards.c.learner == self.learner, cards.c.id.startswith(name, autoescape=True))
        return self.connection.execute(starting.limit(2)).all() if len(name) >= SHORTEST_ID else []

    def _named(self, name: str) -> sa.Row[Any]:
        rows = self._starting(name)
        if not rows:
            raise NotFound("There is no card of that name. It may have been deleted.")
        if len(rows) > 1:
            raise Invalid(f"Several cards' ids start with {name}. Give more of the id.")
        return rows[0]

    def receipt(self, order: str) -> list[str] | None:
        kept = sa.select(receipts.c.cards).where(receipts.c.learner == self.learner, receipts.c.id == order)
        names: list[str] | None = self.connection.scalar(kept)
        return names

    def keep_receipt(self, order: str, names: list[str]) -> None:
        self.connection.execute(receipts.insert().values(learner=self.learner, id=order, cards=names))

    def _shown(self, row: sa.Row[Any]) -> Card:
        plain = ("id", "front", "back", "due", "course", "citations", "origin", "suspended", "reviews", "lapses")
        chance = round(recall(memory_of(row), self.today), 3) if row.seen else None
        fields = {name: getattr(row, name) for name in plain}
        if (question := _question(row)) and question.calculation:
            fields |= {"front": question.question, "back": back_of(question)}
        return Card(recall=chance, **fields)


def _wording(front: str) -> str:
    """Without the capital that only opens a sentence."""
    text = " ".join(front.split())
    return text[0].lower() + text[1:] if " " in text else text


def _question(row: sa.Row[Any]) -> QuizQuestion | None:
    """A calculation has other numbers at each review, so that the method is recalled and not the result."""
    if row.question is None or row.edited:
        return None
    return with_fresh_numbers(QuizQuestion.model_validate(row.question), f"{row.id}/{row.reviews}")
