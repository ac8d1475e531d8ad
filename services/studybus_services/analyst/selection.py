"""Choosing the sentences that say most of what the material dwells on, once each, from all through it."""

import heapq
import math
from collections import Counter
from collections.abc import Callable, Hashable, Sequence

from studybus.text.words import STOP_WORDS
from studybus_services.analyst.candidates import Candidate

SAID_BEFORE = 0.5
"""What is left of an idea's weight each time that a chosen sentence holds it."""
SAME_SENTENCE = 0.55
NEARLY_FULL = 20
"""With less of the budget left than this, only scraps of prose would still fit."""


class Chooser:
    """Greedy weighted coverage. What one call to `take` chose, the next does not say again."""

    def __init__(self, candidates: Sequence[Candidate]) -> None:
        self._candidates = candidates
        self._chosen: set[Candidate] = set()
        held = {(idea, one.line.passage.id) for each in candidates for one in (each, *each.run) for idea in one.ideas}
        self._weights = {idea: _weight(idea, count) for idea, count in Counter(idea for idea, _ in held).items()}

    def take(
        self,
        budget: int,
        favour: Callable[[Candidate], float] = lambda _each: 1,
        cost: Callable[[Candidate], int] = lambda each: each.line.words + 1,
    ) -> list[Candidate]:
        """Up to `budget` of `cost`, in reading order. A line comes only with all of its run."""
        spread = _Spread(self._candidates, budget)
        long, earlier = budget / 5, set(self._chosen)

        def missing(each: Candidate) -> list[Candidate]:
            is_free = each not in self._chosen and earlier.isdisjoint(each.run)
            return [member for member in each.run if is_free and member not in self._chosen]

        def worth(each: Candidate) -> float:
            if not (run := missing(each)) or not favour(each):
                return 0
            said = sum(each.merit * (0.01 + sum(map(self._weights.__getitem__, sorted(each.ideas)))) for each in run)
            # The constant keeps very short sentences from winning on density alone.
            density = said / sum(member.line.words + 15 for member in run) * (0.6 if sum(map(cost, run)) > long else 1)
            return favour(each) * spread.room(each) * density * (1 if len(run) == 1 else 0.8)

        heap = [(-worth(each), at) for at, each in enumerate(self._candidates)]
        heapq.heapify(heap)
        while heap and heap[0][0] < 0 and budget > 0:
            each = self._candidates[at := heapq.heappop(heap)[1]]
            run = missing(each)
            is_scrap = bool(self._chosen) and budget <= NEARLY_FULL and not each.line.is_terse
            if not run or is_scrap or sum(map(cost, run)) > budget:
                continue
            # Worth falls as others are chosen, so a sentence that still leads after a second look is the best.
            if heap and (now := worth(each)) < -heap[0][0]:
                heapq.heappush(heap, (-now, at))
            elif not self._repeats(each):
                for member in run:
                    self._chosen.add(member)
                    self._weights |= {idea: self._weights[idea] * SAID_BEFORE for idea in member.ideas}
                    spread.spend(member, cost(member))
                    budget -= cost(member)
        return sorted(self._chosen - earlier, key=lambda each: each.place)

    def _repeats(self, each: Candidate) -> bool:
        """Two notes may differ by a word or a sign, and say opposite things."""
        if each.line.is_terse:
            return any(each.line.text == other.line.text for other in self._chosen)
        said, others = each.line.terms, (other.line.terms for other in self._chosen)
        return any(len(said & other) > SAME_SENTENCE * (len(said) + len(other)) / 2 for other in others)


def _weight(idea: str, passages: int) -> float:
    """A phrase counts for more than a word, and for more the more passages come back to it."""
    kind = 0.05 if " " not in idea else 0.5 if STOP_WORDS.issuperset(idea.split()) else 1
    return kind * math.log(max(passages, 1.1))


class _Spread:
    """Gives each document, part and stretch a share of the budget, and favours those that have not had theirs."""

    def __init__(self, candidates: Sequence[Candidate], budget: int) -> None:
        self._spent = Counter[Hashable]()
        self._shares: dict[Hashable, float] = {}
        for level in range(3):
            sizes: dict[Hashable, float] = {}
            for each in candidates:
                group = self._groups(each)[level]
                sizes[group] = sizes.get(group, 0) + each.line.words * min(1, each.merit)
            total = sum(map(math.sqrt, sizes.values())) or 1
            self._shares |= {group: budget * math.sqrt(size) / total + 1 for group, size in sizes.items()}

    def room(self, each: Candidate) -> float:
        document, part, stretch = (self._spent[group] / self._shares[group] for group in self._groups(each))
        # Every document that is asked about gets a sentence before any gets a second.
        unheard = 1 if each.relevance < 0.5 else 1e6 if not document else 4 if not part else 1
        return unheard / ((1 + document**2) * (1 + part**2) * (1 + 0.2 * min(3, stretch)))

    def spend(self, each: Candidate, cost: int) -> None:
        self._spent.update(dict.fromkeys(self._groups(each), cost))

    @staticmethod
    def _groups(each: Candidate) -> tuple[Hashable, Hashable, Hashable]:
        return each.part[0], each.part, each.stretch
