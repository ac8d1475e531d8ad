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
"""With less of the budget left than this, only scraps would still fit."""


class Chooser:
    """Greedy weighted coverage. What one call to `take` chose, the next does not say again."""

    def __init__(self, candidates: Sequence[Candidate]) -> None:
        self._candidates = candidates
        self._by_place = {each.place: each for each in candidates}
        self._chosen: dict[int, Candidate] = {}
        self._open: set[int] = set()
        """What the current call has chosen, and a sentence may therefore lean on."""
        held = {(idea, each.passage.id) for each in candidates for idea in each.ideas}
        self._weights = {idea: _weight(idea, count) for idea, count in Counter(idea for idea, _ in held).items()}

    def take(
        self,
        budget: int,
        favour: Callable[[Candidate], float] = lambda _each: 1,
        cost: Callable[[Candidate], int] = lambda each: each.size + 1,
    ) -> list[Candidate]:
        """Up to `budget` of `cost`, in reading order. A sentence that leans on the one before comes only with it."""
        spread = _Spread(self._candidates, budget)
        long = budget / 5
        taken: list[Candidate] = []
        self._open = set()

        def worth(each: Candidate) -> float:
            run = self._run(each)
            if not run or not favour(each):
                return 0
            said = sum(member.merit * sum(self._weights[idea] for idea in sorted(member.ideas)) for member in run)
            # The constant keeps very short sentences from winning on density alone.
            density = said / sum(member.size + 15 for member in run) * (0.6 if cost(each) > long else 1)
            return favour(each) * spread.room(each) * density * (1 if len(run) == 1 else 0.8)

        heap = [(-worth(each), each.place) for each in self._candidates]
        heapq.heapify(heap)
        while heap and heap[0][0] < 0 and budget > (NEARLY_FULL if self._chosen else 0):
            each = self._by_place[heapq.heappop(heap)[1]]
            run = self._run(each)
            if not run or sum(map(cost, run)) > budget:
                continue
            # Worth falls as others are chosen, so a sentence that still leads after a second look is the best.
            if heap and (now := worth(each)) < -heap[0][0]:
                heapq.heappush(heap, (-now, each.place))
            elif not any(self._repeats(member) for member in run):
                for member in run:
                    self._choose(member)
                    spread.spend(member, cost(member))
                    budget -= cost(member)
                taken += run
        return sorted(taken, key=lambda each: each.place)

    def _run(self, each: Candidate) -> list[Candidate]:
        """The sentence, after the one that it leans on; nothing where that cannot be had."""
        if each.place in self._chosen:
            return []
        if not each.leans:
            return [each]
        before = self._by_place.get(each.place - 1)
        if before is None or before.stretch != each.stretch or before.leans or before.merit < 0.3 * each.merit:
            return []
        return [each] if before.place in self._open else [] if before.place in self._chosen else [before, each]

    def _repeats(self, each: Candidate) -> bool:
        said, others = each.words, (other.words for other in self._chosen.values())
        return any(len(said & other) > SAME_SENTENCE * (len(said) + len(other)) / 2 for other in others)

    def _choose(self, each: Candidate) -> None:
        self._chosen[each.place] = each
        self._open.add(each.place)
        for idea in each.ideas:
            self._weights[idea] *= SAID_BEFORE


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
                sizes[group] = sizes.get(group, 0) + each.size * min(1, each.merit)
            total = sum(map(math.sqrt, sizes.values())) or 1
            self._shares |= {group: budget * math.sqrt(size) / total + 1 for group, size in sizes.items()}

    def room(self, each: Candidate) -> float:
        document, part, stretch = (self._spent[group] / self._shares[group] for group in self._groups(each))
        # Every document that is asked about gets a sentence before any gets a second.
        unheard = 1 if each.relevance < 0.5 else 1e6 if not document else 1.5 if not part else 1
        return unheard / ((1 + document**2) * (1 + part**2) * (1 + 0.2 * min(3, stretch)))

    def spend(self, each: Candidate, cost: int) -> None:
        self._spent.update(dict.fromkeys(self._groups(each), cost))

    @staticmethod
    def _groups(each: Candidate) -> tuple[Hashable, Hashable, Hashable]:
        return each.part[0], each.part, each.stretch
