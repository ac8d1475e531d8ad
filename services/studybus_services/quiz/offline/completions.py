"""Choosing the sentences to ask for the end of."""

import random
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property

from studybus.contracts.artifacts import QuizQuestion
from studybus.text.words import terms
from studybus_services.quiz.offline.claims import Claim, find_claims, wrong_endings
from studybus_services.quiz.offline.details import find_details
from studybus_services.quiz.offline.statements import Statement, share
from studybus_services.quiz.offline.terms import Term
from studybus_services.quiz.paper import new_question

MOST_TRIED = 300
LEAST_TOPIC_APPEAL = 0.3


@dataclass(frozen=True)
class _Completion:
    claim: Claim
    wrong: list[str]
    appeal: float


@dataclass
class Completions:
    """Nothing is worked out until it is asked for: a text rich in terms needs none of this."""

    statements: Sequence[Statement]
    known: Sequence[Term]
    passages: Set[str]
    """Those that may be asked about."""
    bearing: Callable[[Statement], float]
    chance: random.Random

    def about(self, topic: Set[str], used: set[Statement]) -> Iterator[QuizQuestion]:
        """What the text says of the topic itself, which cannot be asked with the topic as the key."""
        asked = [claim for claim in self._predicates if topic <= claim.subject]
        return _questions(self._ranked(asked, self._predicates), used, LEAST_TOPIC_APPEAL)

    def best_first(self, used: set[Statement], least_appeal: float) -> Iterator[QuizQuestion]:
        return _questions(self._all, used, least_appeal)

    @cached_property
    def _predicates(self) -> list[Claim]:
        words = {term.key[0] for term in self.known if len(term.key) == 1 and term.weight >= 1.5}
        return find_claims(self.statements, words)

    @cached_property
    def _all(self) -> list[_Completion]:
        claims = [*self._predicates, *find_details(self.statements)]
        return self._ranked(claims, claims)

    def _ranked(self, asked: Sequence[Claim], rivals: Sequence[Claim]) -> list[_Completion]:
        asked = [claim for claim in asked if claim.opening and claim.statement.passage.id in self.passages]
        weights = [(frozenset(terms(term.name)), min(term.weight, 4)) for term in self.known]

        def worth(each: _Completion) -> float:
            weight = max((weight for name, weight in weights if name <= each.claim.subject), default=0)
            return each.appeal + 0.05 * weight + 0.1 * self.bearing(each.claim.statement)

        tried = self.chance.sample(asked, min(len(asked), MOST_TRIED))
        return sorted((_Completion(claim, *wrong_endings(claim, rivals)) for claim in tried), key=worth, reverse=True)


def _questions(ranked: Sequence[_Completion], used: set[Statement], least_appeal: float) -> Iterator[QuizQuestion]:
    for each in ranked:
        claim, statement = each.claim, each.claim.statement
        if each.appeal >= least_appeal and all(share(statement.stems, other.stems) < 0.8 for other in used):
            used.add(statement)
            citation = statement.passage.cite(statement.quote)
            yield new_question(claim.stem, claim.predicate, each.wrong, statement.text, [citation])
