"""Taking in cards that were made elsewhere."""

import datetime as dt
from dataclasses import asdict
from typing import Any

import sqlalchemy as sa

from studybus.contracts.records import derived_id
from studybus.contracts.reviewing import CardBatch, Imported, ImportedCard
from studybus.text.quotes import fold
from studybus_services.reviewer.card_text import fingerprint
from studybus_services.reviewer.deck import Deck
from studybus_services.reviewer.scheduling import CARDS_A_DAY, DAY, Memory
from studybus_services.reviewer.tables import cards, fittings


def take_in(deck: Deck, batch: CardBatch) -> Imported:
    """A card is known by its name in the file, or by having the same two sides. One that is known is left as it is."""
    connection, ours = deck.connection, cards.c.learner == deck.learner
    if (added := deck.receipt(batch.order)) is None:
        names = {derived_id("import", card.name): card for card in batch.cards}
        fronts = [fingerprint(card.front) for card in batch.cards]
        alike = cards.c.id.in_(names) | cards.c.fingerprint.in_(fronts)
        held = connection.execute(sa.select(cards.c.id, cards.c.front, cards.c.back).where(ours, alike)).all()
        ids, sides = {row.id for row in held}, {(fold(row.front), fold(row.back)) for row in held}
        unseen = (ours, cards.c.origin == "import", cards.c.seen.is_(None), ~cards.c.suspended)
        waiting, rows = connection.scalar(sa.select(sa.func.count()).where(*unseen)) or 0, list[dict[str, Any]]()
        for name, card in names.items():
            if name in ids or (fold(card.front), fold(card.back)) in sides:
                continue
            sides.add((fold(card.front), fold(card.back)))
            # A thousand new cards on one day would bury the reviews.
            memory = _memory(card, deck.today + DAY * (waiting // CARDS_A_DAY), deck.today)
            waiting += memory.seen is None and not card.suspended
            rows.append(
                card.model_dump(include={"front", "back", "suspended", "reviews", "lapses"})
                | {"learner": deck.learner, "id": name, "course": batch.course, "origin": "import", "citations": []}
                | {"fingerprint": fingerprint(card.front), "edited": False, "due": memory.wanted, **asdict(memory)}
                | {"created": deck.now + dt.timedelta(microseconds=len(rows))}
            )
        if rows:
            connection.execute(cards.insert(), rows)
            # So that the next look at the deck fits it to the exams again.
            connection.execute(fittings.update().where(fittings.c.learner == deck.learner).values(day=deck.today - DAY))
        deck.keep_receipt(batch.order, added := [row["id"] for row in rows])
    return Imported(added=len(added), known=len(batch.cards) - len(added))


def _memory(card: ImportedCard, first_day: dt.date, today: dt.date) -> Memory:
    if (past := card.schedule) is None:
        return Memory(wanted=first_day)
    return Memory(past.due, min(past.seen, today), max(card.reviews, 1), past.stability, past.difficulty)
