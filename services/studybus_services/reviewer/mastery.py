"""How much of a section is known, from how many answers there are, how easily they were guessed, and how long ago."""

import datetime as dt
import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from studybus.contracts.reviewing import Level

GUESS = 0.25
PASSING_SHARE = 0.75
STRONG, FADED = 0.72, 0.6
# Someone who knows half of a section gets two typed answers right one time in four, and five choices one time in ten.
# A short section does not bear five questions, and fewer cover it.
FEWEST_QUESTIONS, ENOUGH_QUESTIONS, WORDS_A_QUESTION = 3, 5, 50
# Recall falls to 90% in this many days, and takes twice as long for each further day on which it was right.
STABLE_DAYS = 7
SUPERSEDED_WEIGHT = 0.25
_GRID = [(step + 0.5) / 50 for step in range(50)]


@dataclass(frozen=True)
class Try:
    day: dt.date
    share: float
    could_guess: bool


History = Sequence[Try]
"""One question's or card's first try of each day, the latest first."""


@dataclass(frozen=True)
class Mastery:
    histories: Sequence[History]
    words: int
    """The section's length."""

    @property
    def correct(self) -> int:
        return sum(history[0].share >= 1 for history in self.histories)

    def on(self, day: dt.date) -> float | None:
        """The share of the section that would be known then, with no more study."""
        if not self.histories:
            return None
        kept = [
            1 / (1 + max((day - history[0].day).days, 0) / (9 * STABLE_DAYS * 2 ** min(_streak(history) - 1, 5)))
            for history in self.histories
        ]
        return round(self._when_tested() * sum(kept) / len(kept), 3)

    def level(self, today: dt.date) -> Level:
        if not self.histories:
            return "untested"
        if sum(history[0].share for history in self.histories) < PASSING_SHARE * len(self.histories):
            return "weak"
        needed = min(max(FEWEST_QUESTIONS, self.words // WORDS_A_QUESTION), ENOUGH_QUESTIONS)
        if len(self.histories) < needed or self._when_tested() < STRONG:
            return "unsure"
        return "strong" if (self.on(today) or 0) >= FADED else "fading"

    def _when_tested(self) -> float:
        """The posterior mean, from a flat prior. What is not known may still be guessed."""
        weighted = [
            (each, 1 if at < _streak(history) else SUPERSEDED_WEIGHT)
            for history in self.histories
            for at, each in enumerate(history)
        ]
        logs = [sum(weight * _log_chance(each, known) for each, weight in weighted) for known in _GRID]
        most = max(logs)
        chances = [math.exp(value - most) for value in logs]
        return sum(known * chance for known, chance in zip(_GRID, chances, strict=True)) / sum(chances)


def _streak(history: History) -> int:
    return max(len(list(takewhile(lambda each: each.share >= 1, history))), 1)


def _log_chance(tried: Try, known: float) -> float:
    right = known + (1 - known) * GUESS * tried.could_guess
    return tried.share * math.log(right) + (1 - tried.share) * math.log(1 - right)
