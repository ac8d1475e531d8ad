"""How surely each definition is of a key term."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from studybus.contracts.library import Passage
from studybus.contracts.parts import Part, Term
from studybus.text.words import stem, words

_BY_CUE = {"listed": 0.5, "stated": 0.5, "named": 0.5, "apposed": 0.3, "marked": 0.3}


def ranked(parts: Sequence[Part], passages: Mapping[str, Passage]) -> list[Part]:
    """A term matters as much as the material goes on to use it."""
    said = " ".join(_key(each.text) for each in passages.values())
    uses = Counter({part.term: said.count(_key(part.term)) for part in parts if isinstance(part, Term)})
    return [
        part.model_copy(update={"importance": _BY_CUE[part.cue] + min(0.4, math.log1p(uses[part.term]) / 8)})
        if isinstance(part, Term)
        else part
        for part in parts
    ]


def _key(text: str) -> str:
    return f" {' '.join(map(stem, words(text)))} "
