"""How easily a learner might take one term for another."""

import math
import operator
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, TypeAlias

from studybus.contracts.library import Passage
from studybus.text.grammar import key_of
from studybus_services.quiz.offline.glossary import Entry, Glossary

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Vectors: TypeAlias = "NDArray[np.float32] | None"
_UNKNOWN = 0.35
"""The usual cosine of two terms of one chapter."""
_USUAL_RISK = 0.07
_COST_OF_TWO_ANSWERS = 10
"""A dull option only makes a question easy. One that is right as well marks a right answer wrong."""


def to_embed(glossary: Glossary) -> list[str]:
    entries = glossary.entries if glossary.is_english else []
    return [*(each.name for each in entries), *(each.home.text for each in entries)]


class Likeness:
    def __init__(self, glossary: Glossary, vectors: Vectors, kinds: Mapping[str, Sequence[int]]) -> None:
        """`vectors` are of `to_embed`, and `kinds` come from the close reading."""
        self._glossary, self._vectors = glossary, vectors
        self._places = {entry: at for at, entry in enumerate(glossary.entries)}
        self._kinds = {key_of(term): _unit(kind) for term, kind in kinds.items()}

    def of_names(self, one: Entry, other: Entry) -> float:
        return self._cosine(self._places[one], self._places[other])

    def appeal(self, key: Entry, rival: Entry) -> float:
        """The log odds that the rival is a good wrong option, less for the risk that it is right as well.

        Both are fitted, as docs/quizzes.md describes.
        """
        here, there = self._glossary.passages[key.home.passage], self._glossary.passages[rival.home.passage]
        names, homes = self.of_names(key, rival), len(self._places)
        meanings = self._cosine(homes + self._places[key], homes + self._places[rival])
        mine, theirs = self._kinds.get(key.key), self._kinds.get(rival.key)
        kind: float = sum(map(operator.mul, mine, theirs)) if mine and theirs else names
        is_undefined = not (key.is_defined and rival.is_defined)
        good = (
            -2.7
            + 2.9 * kind
            + 1.4 * meanings
            + 0.6 * _nearness(here, there)
            + 0.7 * (rival in key.listed_with)
            + 0.8 * (key.head[-3:] == rival.head[-3:])
            - 0.35 * (key.head == rival.head and is_undefined)
            + 0.2 * math.log(self._glossary.weights[rival] + 0.003)
            - 0.7 * abs(key.counted - rival.counted)
            + (0.35 if key.is_proper and rival.is_proper else -0.55 * (key.is_proper != rival.is_proper))
        )
        right = (
            -5.3
            + (2.3 + 0.9 * is_undefined) * names
            + 2.3 * meanings
            + 0.6 * kind
            + 0.6 * (here.section == there.section)
            + 0.8 * (key.key[-1] != rival.key[-1] and (key.key[-1] in rival.key[-1] or rival.key[-1] in key.key[-1]))
        )
        return good - _COST_OF_TWO_ANSWERS * (1 / (1 + math.exp(-right)) - _USUAL_RISK)

    def _cosine(self, one: int, other: int) -> float:
        return _UNKNOWN if self._vectors is None else float(self._vectors[one] @ self._vectors[other])


def _unit(kind: Sequence[int]) -> list[float]:
    length = math.hypot(*kind) or 1
    return [each / length for each in kind]


def _nearness(here: Passage, there: Passage) -> float:
    return 1 / (1 + abs(here.position - there.position) / 4) if here.document_id == there.document_id else -1
