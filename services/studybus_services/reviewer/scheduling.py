"""When a card comes up: FSRS in the learner's whole days, bent towards an exam."""

import datetime as dt
import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

import fsrs

from studybus.contracts.reviewing import Rating

DAY = dt.timedelta(days=1)
CARDS_A_DAY = 40
SHORTEST_RUN_UP, LONGEST_RUN_UP = 3, 30
_RATINGS = {"again": fsrs.Rating.Again, "hard": fsrs.Rating.Hard, "good": fsrs.Rating.Good, "easy": fsrs.Rating.Easy}
# No fuzz, so that replaying a card's reviews gives the same card.
_FSRS = fsrs.Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)


@dataclass(frozen=True)
class Memory:
    """What FSRS knows of a card. `wanted` is the day that it asks for, exams apart."""

    wanted: dt.date
    seen: dt.date | None = None
    days_seen: int = 0
    stability: float | None = None
    difficulty: float | None = None


def reviewed(memory: Memory, rating: Rating, day: dt.date) -> Memory:
    """A forgotten card stays due until it is recalled."""
    day = max(day, memory.seen or day)  # A learner who flies west may live a date twice.
    card, _log = _FSRS.review_card(_as_fsrs(memory), _RATINGS[rating], _noon(day))
    return Memory(
        wanted=day if rating == "again" else card.due.date(),
        seen=day,
        days_seen=memory.days_seen + (day != memory.seen),
        stability=card.stability,
        difficulty=card.difficulty,
    )


def recall(memory: Memory, day: dt.date) -> float:
    """The predicted chance of recalling the card on `day`; 0 for one never seen."""
    return float(_FSRS.get_card_retrievability(_as_fsrs(memory), _noon(day)))


def run_up_start(exam: dt.date, cards: int) -> dt.date:
    """The first of the last days before an exam, in which each of its cards is to be seen."""
    return exam - DAY * min(max(math.ceil(cards / CARDS_A_DAY), SHORTEST_RUN_UP), LONGEST_RUN_UP)


def due_days(
    memories: Mapping[str, Memory], today: dt.date, start: dt.date, exam: dt.date, load: Mapping[dt.date, int]
) -> dict[str, dt.date]:
    """The day for each card. Those that FSRS would leave until after the exam fill the run-up's lightest days.

    `load` counts the other cards due on each day. No card is put later than FSRS wants it.
    """
    due = {card: memory.wanted for card, memory in memories.items()}
    early = {card for card, memory in memories.items() if _would_be_missed(memory, start, exam)}
    booked = Counter(load) + Counter(max(day, today) for card, day in due.items() if card not in early)
    days = [start + DAY * ahead for ahead in range((exam - start).days) if start + DAY * ahead >= today]
    # A second look on the same day adds next to nothing, so what was seen today cannot go on today.
    for seen_today in (True, False):
        cards = [card for card in early if ((memories[card].seen or today) >= today) == seen_today]
        open_days = [day for day in days if day > today or not seen_today]
        # The firmest memories go first: they fade least before the exam.
        cards.sort(key=lambda card: (-(memories[card].stability or 0), card))
        due.update(zip(cards, _lightest(open_days, booked, len(cards)), strict=False))
    return due


def _would_be_missed(memory: Memory, start: dt.date, exam: dt.date) -> bool:
    had_last_look = memory.seen is not None and memory.seen >= start and memory.days_seen > 1
    return memory.wanted >= exam and not had_last_look


def _lightest(days: list[dt.date], booked: Counter[dt.date], count: int) -> list[dt.date]:
    """Books `count` places, each on the day that has fewest, and gives them in order."""
    places = []
    for _ in range(count if days else 0):
        day = min(reversed(days), key=booked.__getitem__)
        booked[day] += 1
        places.append(day)
    return sorted(places)


def _as_fsrs(memory: Memory) -> fsrs.Card:
    if memory.seen is None:
        return fsrs.Card(card_id=0)
    return fsrs.Card(0, fsrs.State.Review, None, memory.stability, memory.difficulty, last_review=_noon(memory.seen))


def _noon(day: dt.date) -> dt.datetime:
    # FSRS counts spans of 24 hours. Placing every review at noon makes those the learner's calendar days.
    return dt.datetime.combine(day, dt.time(12), dt.UTC)
