"""How long a lesson takes, and on which day it is read."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from studybus.contracts.tasks import Level
from studybus_services.planner.lessons import Lesson

WORDS_A_MINUTE: dict[Level, int] = {"beginner": 60, "basics": 80, "intermediate": 100, "advanced": 130}
"""Of study, with notes taken, which is far slower than plain reading."""
SKIMMING = 220
STEP = 5
"""Minutes are multiples of this."""
_MOST_LESSONS = 120
_WIDEST_STRIDE = 7


@dataclass(frozen=True)
class Load:
    """A lesson as this learner needs it."""

    lesson: Lesson
    weak: tuple[str, ...] = ()
    """The headings of its weak sections."""
    strong: bool = False
    wanted: bool = False
    """One of the learner's goals names it."""
    hard: bool = False
    """The learner says that they are weak on it."""
    askable: bool = True
    """Questions can be made of it."""

    @property
    def weight(self) -> float:
        return 1.5 if self.weak or self.hard else 1.25 if self.wanted else 0.6 if self.strong else 1

    def minutes(self, pace: float, share: float = 1) -> int:
        return rounded(self.lesson.words / pace * share * self.weight)


@dataclass(frozen=True)
class Readings:
    days: list[list[tuple[Load, int]]]
    """For each day, what is read and for how many minutes."""
    pace: float
    dropped: list[Load]


def rounded(minutes: float) -> int:
    return max(STEP, round(minutes / STEP) * STEP)


def lesson_words(words: int, level: Level, days: int, daily: int) -> int:
    """The longest lesson: 40 minutes, but less of a short day, and more of a huge course."""
    pace = min(SKIMMING, max(WORDS_A_MINUTE[level], words / (0.7 * days * daily)))
    readable = min(words / pace, days * daily)
    return round(pace * min(max(40, readable / _MOST_LESSONS * 2), daily * 0.65))


def place_readings(loads: Sequence[Load], free: Sequence[int], level: Level, daily: int) -> Readings:
    """The most leisurely way in which everything is read. Failing that, the least that must be left out."""
    easy = WORDS_A_MINUTE[level]
    brisk = min(SKIMMING, easy * 1.4)
    # A pace, the share of a day that reading may take, and the share of the days.
    ways = [(easy, 0.6, 0.65), (easy, 0.7, 0.8), (easy, 0.7, 1), (brisk, 0.7, 1), (brisk, 0.85, 1)]
    ways += [((brisk + SKIMMING) / 2, 0.85, 1), (SKIMMING, 0.85, 1), (SKIMMING, 1, 1)]
    for pace, of_day, of_days in ways:
        window = free[: math.ceil(len(free) * of_days)]
        if (days := _pack(loads, window, pace, daily, of_day)) is not None:
            return Readings(_spread(days, window, daily), pace, [])
    ranked = _by_need(loads)

    def keeping(count: int) -> list[list[tuple[Load, int]]] | None:
        return _pack([loads[at] for at in sorted(ranked[:count])], free, SKIMMING, daily, 1)

    count = bisect_left(range(1, len(loads) + 1), True, key=lambda count: keeping(count) is None)
    return Readings(keeping(count) or [], SKIMMING, [loads[at] for at in sorted(ranked[count:])])


def _pack(
    loads: Sequence[Load], free: Sequence[int], pace: float, daily: int, share: float
) -> list[list[tuple[Load, int]]] | None:
    """In reading order, or None where they do not all fit."""
    days: list[list[tuple[Load, int]]] = []
    at = 0
    for room in free:
        if at == len(loads):
            break
        days.append([])
        spent = 0
        while at < len(loads):
            minutes = min(loads[at].minutes(pace), daily)
            # Better a reading cut a little short than the end of a day left idle.
            if minutes * 0.75 <= room - spent < minutes:
                minutes = room - spent
            if spent + minutes > room or (spent and spent + minutes > max(daily, room) * share + STEP):
                break
            days[-1].append((loads[at], minutes))
            spent, at = spent + minutes, at + 1
    return days if at == len(loads) else None


def _spread(days: list[list[tuple[Load, int]]], free: Sequence[int], daily: int) -> list[list[tuple[Load, int]]]:
    """With weeks to spare, new reading comes every few days and not all in the first."""
    stride = min(_WIDEST_STRIDE, len(free) // max(1, len(days))) if len(free) > 14 else 1
    if stride < 2 or any(free[at * stride] < sum(time for _, time in day) for at, day in enumerate(days)):
        return days
    return [day for reading in days for day in (reading, *([] for _ in range(stride - 1)))]


def _by_need(loads: Sequence[Load]) -> list[int]:
    """Weak lessons first and strong ones last; among equals, every document keeps the same share, from its start."""
    totals = Counter(load.lesson.source for load in loads)
    seen: Counter[tuple[str | None, str]] = Counter()
    ranks = []
    for at, load in enumerate(loads):
        source = load.lesson.source
        ranks.append((-load.weight, seen[source] / totals[source], at))
        seen[source] += 1
    return [at for *_, at in sorted(ranks)]
