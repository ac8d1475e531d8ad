"""How much one learner may ask of one replica."""

import contextlib
import math
import time
from collections import Counter
from collections.abc import Callable, Iterator

from studybus_services.gateway.problems import Refused


class Rate:
    """A minute's allowance may be spent at once, and comes back evenly."""

    def __init__(self, per_minute: int, noun: str, clock: Callable[[], float] = time.monotonic) -> None:
        self._per_minute = per_minute
        self._noun = noun
        self._clock = clock
        self._spent: dict[str, tuple[float, float]] = {}

    def spend(self, learner: str) -> None:
        now, per_second = self._clock(), self._per_minute / 60
        spent, then = self._spent.get(learner, (0, now))
        spent = max(spent - (now - then) * per_second, 0) + 1
        if spent > self._per_minute:
            wait = math.ceil((spent - self._per_minute) / per_second)
            message = f"The limit is {self._per_minute} {self._noun} a minute. Try again in {wait} s."
            raise Refused(429, "rate_limited", message, {"Retry-After": str(wait)})
        self._spent[learner] = (spent, now)


class Places:
    def __init__(self, count: int, noun: str) -> None:
        self._count = count
        self._noun = noun
        self._taken: Counter[str] = Counter()

    @contextlib.contextmanager
    def held_by(self, learner: str) -> Iterator[None]:
        if self._taken[learner] >= self._count:
            message = f"The limit is {self._count} {self._noun} at once. Try again when one has ended."
            raise Refused(429, "rate_limited", message, {"Retry-After": "2"})
        self._taken[learner] += 1
        try:
            yield
        finally:
            self._taken[learner] -= 1
