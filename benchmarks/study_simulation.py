"""Twelve days to an exam, one of them missed: the reviewer's schedule against plain FSRS given the same minutes.

Run `python benchmarks/study_simulation.py`. docs/studying.md gives the method and its limits.
"""

import argparse
import datetime as dt
import random
import statistics
from collections import Counter, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from studybus.contracts.reviewing import Rating
from studybus_services.reviewer.scheduling import DAY, Memory, due_days, recall, reviewed, run_up_start

DAYS = 12
FIRST_DAY = dt.date(2027, 3, 1)
EXAM = FIRST_DAY + DAY * DAYS
LATER = EXAM + DAY * 14
READING_DAYS = 8
SECONDS_NEW, SECONDS_RECALLED, SECONDS_FORGOTTEN = 30, 12, 25
KNOWN_AT_FIRST_SIGHT = 0.6
RATINGS: Sequence[Rating] = ("hard", "good", "easy")
RATING_WEIGHTS = (15, 75, 10)


@dataclass(frozen=True)
class Scenario:
    cards: int
    minutes: int


SCENARIOS = (Scenario(150, 30), Scenario(60, 30), Scenario(150, 15), Scenario(150, 12))


@dataclass(frozen=True)
class Outcome:
    on_exam_day: float
    later: float
    seconds_by_day: list[float]

    @property
    def minutes(self) -> float:
        return sum(self.seconds_by_day) / 60


Order = Callable[[dict[str, Memory], dt.date], list[str]]
"""The cards to go through on a day, first to last, for as long as the time lasts."""


def studybus_order(deck: dict[str, Memory], today: dt.date) -> list[str]:
    due = due_days(deck, today, run_up_start(EXAM, len(deck)), EXAM, {})
    todays = [card for card in deck if due[card] <= today]
    return sorted(todays, key=lambda card: (deck[card].seen is not None, deck[card].wanted))  # As Deck.page does.


def due_only(deck: dict[str, Memory], today: dt.date) -> list[str]:
    return [card for card in reviewing_ahead(deck, today) if deck[card].wanted <= today]


def reviewing_ahead(deck: dict[str, Memory], _today: dt.date) -> list[str]:
    return sorted(deck, key=lambda card: deck[card].wanted)


def study(scenario: Scenario, seed: int, order: Order, seconds_by_day: Sequence[float]) -> Outcome:
    """One learner. The seed fixes the missed day and each card's luck on each day, whatever the schedule."""
    missed = random.Random(seed).randrange(1, DAYS)
    deck: dict[str, Memory] = {}
    spent, allowed = [0.0] * DAYS, 0.0
    for number in range(DAYS):
        today = FIRST_DAY + DAY * number
        if number == missed:
            continue
        for card in range(len(deck), scenario.cards * min(number + 1, READING_DAYS) // READING_DAYS):
            deck[f"{card:04}"] = Memory(wanted=today)
        # A card begun is finished. What that runs over is taken from the next day, so it is no gift.
        allowed = min(allowed, 0) + seconds_by_day[number]
        queue, looks = deque(order(deck, today)), Counter[str]()
        while queue and spent[number] < allowed:
            name = queue.popleft()
            looks[name] += 1
            deck[name], seconds = look_at(deck[name], today, random.Random(f"{seed}/{name}/{number}/{looks[name]}"))
            spent[number] += seconds
            if deck[name].wanted <= today:
                queue.insert(min(5, len(queue)), name)
        allowed -= spent[number]
    on_exam_day, later = (sum(recall(each, day) for each in deck.values()) / scenario.cards for day in (EXAM, LATER))
    return Outcome(on_exam_day, later, spent)


def look_at(memory: Memory, today: dt.date, luck: random.Random) -> tuple[Memory, int]:
    recalled = luck.random() < (recall(memory, today) if memory.seen else KNOWN_AT_FIRST_SIGHT)
    rating: Rating = luck.choices(RATINGS, RATING_WEIGHTS)[0] if recalled else "again"
    seconds = SECONDS_NEW if memory.seen is None else SECONDS_RECALLED if recalled else SECONDS_FORGOTTEN
    return reviewed(memory, rating, today), seconds


def compare(scenario: Scenario, seed: int) -> dict[str, Outcome]:
    limit = [scenario.minutes * 60.0] * DAYS
    ours = study(scenario, seed, studybus_order, limit)
    plain = study(scenario, seed, due_only, limit)
    spare = max(sum(ours.seconds_by_day) - sum(plain.seconds_by_day), 0) / (DAYS - 1)
    return {
        "studybus": ours,
        "FSRS, due cards only": plain,
        "FSRS, same total": study(scenario, seed, reviewing_ahead, [each + spare for each in plain.seconds_by_day]),
        "FSRS, same each day": study(scenario, seed, reviewing_ahead, ours.seconds_by_day),
    }


def lead(ours: Sequence[float], theirs: Sequence[float]) -> tuple[float, float]:
    """The mean difference over paired seeds, and the half-width of its 95% interval."""
    differences = [one - other for one, other in zip(ours, theirs, strict=True)]
    return statistics.mean(differences), 1.96 * statistics.stdev(differences) / len(differences) ** 0.5


def report(scenario: Scenario, seeds: range) -> None:
    runs = [compare(scenario, seed) for seed in seeds]
    print(f"\n{scenario.cards} cards, at most {scenario.minutes} minutes a day, {len(seeds)} seeds\n")
    print("| Schedule | Minutes | Exam day | studybus leads by | 14 days later | studybus leads by |")
    print("|---|---|---|---|---|---|")
    for name in runs[0]:
        cells = [name, f"{statistics.mean(run[name].minutes for run in runs):.0f}"]
        for measure in ("on_exam_day", "later"):
            ours, theirs = ([100 * getattr(run[each], measure) for run in runs] for each in ("studybus", name))
            ahead = "" if name == "studybus" else "{:+.2f} ± {:.2f}".format(*lead(ours, theirs))
            cells += [f"{statistics.mean(theirs):.1f}%", ahead]
        print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=2000)
    options = parser.parse_args()
    for each in SCENARIOS:
        report(each, range(options.first_seed, options.first_seed + options.seeds))
