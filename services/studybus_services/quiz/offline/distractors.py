"""Wrong options that are of the key's kind, fit the sentence, and are surely wrong."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

from studybus.text import grammar
from studybus_services.quiz.offline.glossary import Entry, Glossary
from studybus_services.quiz.offline.stems import Stem

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

SORTS = (
    "a process or activity",
    "a stage, phase or period",
    "a structure, organ or part",
    "a substance, molecule or material",
    "a law, theory or principle",
    "a measurable quantity or property",
    "a person",
    "a group of people or organisation",
    "an event, war or protest",
    "a document, statute or treaty",
    "a disease, disorder or error",
    "a method, tool or technique",
    "a place or region",
    "a living organism",
)
"""An embedding mostly tells a term's subject. How it leans among these tells what sort of thing the term is."""
SHORTLIST = 6
SAME_NAME = 0.8
MOST_OPTION_WORDS = 32
LEAST_SURE = 0.55
"""The quality from which another term's meaning or sentence may stand as a wrong option."""


class Rival(NamedTuple):
    entry: Entry
    text: str
    appeal: float
    """How easily a learner might take it for the key."""
    echoes: bool
    """It repeats the same words of the question as the key does."""


class Distractors:
    """`vectors` are of `to_embed`."""

    def __init__(
        self, glossary: Glossary, stems: Mapping[Entry, Sequence[Stem]], vectors: "NDArray[np.float32] | None"
    ) -> None:
        self._glossary, self._stems = glossary, stems
        self._rows = {entry: row for row, entry in enumerate(glossary.entries)}
        self._alike = _likenesses(vectors, len(self._rows)) if vectors is not None and glossary.is_english else None
        self._rivals: dict[Entry, list[tuple[Entry, float]]] = {}

    def names(self, stem: Stem) -> Iterator[Rival]:
        """Rivals as they would stand in the gap, but for those that might be right."""
        entry, named = stem.entry, dict(self._glossary.named_in(stem.text))
        for rival, appeal in self._rivals_of(entry):
            is_shown = rival in named or rival.words - entry.words <= stem.clues
            agreeing = rival.spellings.get(grammar.is_plural(stem.answer))
            # Notes have few terms, and a weak option is better there than no question.
            will_do = (agreeing and not is_shown) or not stem.has_gap or self._glossary.is_in_notes(stem.part)
            if will_do and not self._may_fit(stem, rival) and not _are_nested(entry, rival):
                echoes = bool(stem.echoes) and stem.echoes <= rival.words
                yield Rival(rival, agreeing or rival.name, appeal + echoes - 3 * is_shown - (not agreeing), echoes)

    def statements(self, stem: Stem) -> Iterator[Rival]:
        """What is said of each rival, in the form in which `stem` says it of the key."""
        entry = stem.entry
        for rival, appeal in self._rivals_of(entry):
            fit = (
                each
                for each in self._stems[rival]
                if each.has_gap == stem.has_gap
                and each.quality >= LEAST_SURE
                and is_an_option(each)
                and each.part.quote != stem.part.quote
                and len(each.clues ^ stem.clues) > 1
                and not self._may_fit(each, entry)
            )
            theirs = max(fit, key=lambda each: each.quality, default=None)
            is_weak = theirs and (entry.words <= theirs.clues or _are_nested(entry, rival))
            if theirs and (not is_weak or (self._glossary.is_in_notes(stem.part) and not stem.has_gap)):
                unlike = abs(len(theirs.text) - len(stem.text)) / max(len(theirs.text), len(stem.text))
                unlike += grammar.is_plural(theirs.answer) != grammar.is_plural(stem.answer)
                echoes = bool(stem.echoes) and stem.echoes <= theirs.clues
                yield Rival(
                    rival, theirs.text, appeal + echoes - unlike + 3 * (theirs.quality - 0.8 - bool(is_weak)), echoes
                )

    def _may_fit(self, stem: Stem, other: Entry) -> bool:
        """Whether the material says much the same of the other term, where it is not setting the two apart."""
        clues = stem.clues - stem.entry.words - other.words
        enough = max(3, (0.7 if stem.quality > 0.75 else 0.5) * len(clues))
        return any(len(clues & said) >= enough for each, said in other.said_in if each.passage != stem.part.passage)

    def _rivals_of(self, entry: Entry) -> list[tuple[Entry, float]]:
        if entry not in self._rivals:
            apart = (each for each in self._rows if each.is_a_term and self._are_apart(entry, each))
            appeals = [(each, self._appeal(entry, each)) for each in apart]
            self._rivals[entry] = sorted(appeals, key=lambda each: -each[1])[: 3 * SHORTLIST]
        return self._rivals[entry]

    def _are_apart(self, one: Entry, other: Entry) -> bool:
        """Two names that are very alike need a definition each to show that they are not one thing."""
        # Names from the same roots are often one thing: "force of friction" and "frictional force".
        if one.is_like(other) or {word[:5] for word in one.words} == {word[:5] for word in other.words}:
            return False
        return self._likeness(one, other)[0] < SAME_NAME or (one.is_defined and other.is_defined)

    def _likeness(self, one: Entry, other: Entry) -> tuple[float, float]:
        """Of their subjects, and of their sorts."""
        row, column = self._rows[one], self._rows[other]
        return (self._alike[0][row][column], self._alike[1][row][column]) if self._alike else (0.3, 0.5)

    def _appeal(self, entry: Entry, rival: Entry) -> float:
        here, there = (self._glossary.passages[each.definitions[0].passage] for each in (entry, rival))
        nearness = 1 / (1 + abs(here.position - there.position) / 4) if here.document_id == there.document_id else -0.3
        subject, sort = self._likeness(entry, rival)
        return (
            2.8 * nearness
            + 2.4 * subject
            + 2.0 * (rival in entry.listed_with or entry in rival.listed_with)
            + 1.4 * (entry.head[-3:] == rival.head[-3:])
            + 1.0 * bool({entry.sort, entry.head} & {rival.sort, rival.head} - {""})
            + 0.5 * (len(entry.key) == len(rival.key))
            + 0.7 * math.log(rival.weight)
            + 2.0 * sort
            - 2.0 * abs(entry.counted - rival.counted)
            - 2.0 * (entry.is_proper != rival.is_proper)
        )


def best_three(stem: Stem, rivals: Iterable[Rival], *, gentle: bool) -> tuple[Sequence[Rival], float]:
    """With how tempting they are, the weakest counting most. `gentle` passes over the closest of many."""

    def appeal(trio: Sequence[Rival]) -> float:
        is_guessable = bool(stem.echoes) and not any(each.echoes for each in trio)
        return (sum(each.appeal for each in trio) + 2 * trio[-1].appeal) / 5 - 1.5 * is_guessable

    ranked = sorted(rivals, key=lambda each: -each.appeal)
    trios = combinations(ranked[gentle and len(ranked) > SHORTLIST :][:SHORTLIST], 3)
    apart = (trio for trio in trios if not any(one.entry.is_like(two.entry) for one, two in combinations(trio, 2)))
    return max(((trio, appeal(trio)) for trio in apart), key=lambda each: each[1], default=((), 0))


def to_embed(glossary: Glossary) -> list[str]:
    """Each term's name, then what sort of thing each is, then SORTS."""
    entries = glossary.entries
    return [*(each.name for each in entries), *(each.sort or each.head for each in entries), *SORTS] if entries else []


def _likenesses(vectors: "NDArray[np.float32]", count: int) -> tuple[list[list[float]], list[list[float]]]:
    import numpy as np

    names, heads, sorts = vectors[:count], vectors[count : 2 * count], vectors[2 * count :]
    # On matrices this small, `@` spends far longer waking its threads than multiplying.
    leaning = np.einsum("ik,jk->ij", names + heads, sorts)
    leaning -= leaning.mean(axis=0) / 2
    leaning -= leaning.mean(axis=1, keepdims=True)
    leaning /= np.linalg.norm(leaning, axis=1, keepdims=True) + 1e-9
    return np.einsum("ik,jk->ij", names, names).tolist(), np.einsum("ik,jk->ij", leaning, leaning).tolist()


def is_an_option(stem: Stem) -> bool:
    return len(stem.text.split()) <= MOST_OPTION_WORDS


def _are_nested(one: Entry, other: Entry) -> bool:
    """Whether one is, or may be, a kind of the other."""
    by_name = one.words <= other.words or other.words <= one.words
    by_sort = (one.sort,) == other.key or (other.sort,) == one.key
    return by_name or by_sort or one in other.equated_with or other in one.equated_with
