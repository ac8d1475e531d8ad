"""Choosing the sentences that say most of what the material dwells on, once each, from all through it."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from statistics import fmean

from studybus_services.analyst.candidates import Candidate

SAID_BEFORE = 0.7
"""What is left of a phrase's worth each time that a chosen sentence holds it."""
SAME_SENTENCE = 0.6
NEARLY_FULL = 20
"""With less of the budget left than this, only scraps of prose would still fit."""


class Chooser:
    """Greedy weighted coverage. What one call to `take` chose, the next does not say again."""

    def __init__(self, candidates: Sequence[Candidate]) -> None:
        self._candidates = candidates
        self._chosen: set[Candidate] = set()
        self._said = Counter[str]()

    def take(
        self,
        budget: int,
        favour: Callable[[Candidate], float] = lambda _each: 1,
        cost: Callable[[Candidate], int] = lambda each: each.line.words + 1,
    ) -> list[Candidate]:
        """Up to `budget` of `cost`, in reading order. A line comes only with all of its run."""
        shares, spent = _shares(self._candidates, budget), Counter[Hashable]()
        long, earlier = budget / 5, set(self._chosen)

        def missing(each: Candidate) -> list[Candidate]:
            is_free = each not in self._chosen and earlier.isdisjoint(each.run)
            return [member for member in each.run if is_free and member not in self._chosen]

        def worth(each: Candidate) -> float:
            if not (run := missing(each)) or not favour(each):
                return 0
            merit = sum(one.merit * self._news(one) * one.line.words for one in run) / (
                sum(x.line.words for x in run) + 1
            )
            document, part = (spent[group] / shares[group] for group in (each.part[:1], each.part))
            # Every document that is asked about gets a sentence before any gets a second.
            unheard = 1 if each.relevance < 0.5 else 1e6 if not document else 4 if not part else 1
            room = unheard / ((1 + document**2) * (1 + part**2))
            return favour(each) * room * merit**2 * (0.6 if sum(map(cost, run)) > long else 1)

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
                    self._said.update(member.pairs)
                    spent.update(dict.fromkeys((member.part[:1], member.part), cost(member)))
                    budget -= cost(member)
        return sorted(self._chosen - earlier, key=lambda each: each.place)

    def _news(self, each: Candidate) -> float:
        return fmean([SAID_BEFORE ** self._said[pair] for pair in each.pairs] or [1])

    def _repeats(self, each: Candidate) -> bool:
        """Two notes may differ by a word or a sign, and say opposite things."""
        if each.line.is_terse:
            return any(each.line.text == other.line.text for other in self._chosen)
        said, others = each.line.terms, (other.line.terms for other in self._chosen)
        return any(len(said & other) > SAME_SENTENCE * (len(said) + len(other)) / 2 for other in others)


def _shares(candidates: Sequence[Candidate], budget: int) -> dict[Hashable, float]:
    """Of each document and each part. A short one gets more than its length would give it."""
    shares: dict[Hashable, float] = {}
    for level in (1, 2):
        sizes = defaultdict[Hashable, float](float)
        for each in candidates:
            sizes[each.part[:level]] += each.line.words * min(1, each.merit)
        total = sum(map(math.sqrt, sizes.values())) or 1
        shares |= {group: budget * math.sqrt(size) / total + 1 for group, size in sizes.items()}
    return shares
