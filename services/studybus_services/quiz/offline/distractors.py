"""Wrong options that are of the key's kind, fit the sentence, and are surely wrong."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING

from studybus.text import grammar
from studybus_services.quiz.offline.glossary import Entry, Glossary
from studybus_services.quiz.offline.stems import KEY_TERM, Stem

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
    "a field of study",
    "a place or region",
    "a living organism",
    "a device or machine",
    "a feeling or mental ability",
)
"""An embedding mostly tells a term's subject. How it leans among these tells what sort of thing the term is."""
SHORTLIST = 6
SAME_NAME = 0.78
LEAST_SURE = {"meaning": 0.65, "sentence": 0.25}
"""The quality from which another term's meaning or sentence may stand as a wrong option."""
_ALSO = re.compile(r"\b(?:also|sometimes) (?:called|known|referred)")


@dataclass(frozen=True)
class Options:
    key: str
    wrong: tuple[str, ...]
    appeal: float
    """How tempting the wrong ones are, the weakest counting most: about 1 for kinds of one thing."""
    is_guessable: bool
    """The key alone repeats a word of the question."""
    rivals: frozenset[Entry]


@dataclass(frozen=True)
class _Rival:
    entry: Entry
    text: str
    appeal: float
    echoes: bool
    """It repeats the same words of the question as the key does."""


def to_embed(glossary: Glossary) -> list[str]:
    """Each term's name, then what sort of thing each is, then SORTS."""
    heads = (each.sort or (each.name if each.is_proper else grammar.head_word(each.name)) for each in glossary.entries)
    return [*(entry.name for entry in glossary.entries), *heads, *SORTS]


class Distractors:
    def __init__(
        self, glossary: Glossary, stems: Mapping[Entry, Sequence[Stem]], vectors: "NDArray[np.float32] | None"
    ) -> None:
        self._glossary, self._stems = glossary, stems
        self._rows = {entry: row for row, entry in enumerate(glossary.entries)}
        self._subject, self._sort = _likeness(vectors, len(self._rows)) if vectors is not None else ([], [])
        kinds = Counter(noun for entry in self._rows for noun in {entry.sort, *entry.key[1:][-1:]})
        self._wide = {entry for entry in self._rows if kinds[entry.key[0]] > 2 and len(entry.key) == 1}
        """Those of which several others are kinds. They would be true of too much."""
        self._rivals: dict[Entry, list[tuple[Entry, float]]] = {}
        self._found: dict[tuple[Stem, bool], Options | None] = {}

    def options(self, stem: Stem, *, gentle: bool = False) -> Options | None:
        """`gentle` passes over the closest rival, where there are enough."""
        if (stem, gentle) not in self._found:
            self._found[stem, gentle] = self._options(stem, gentle)
        return self._found[stem, gentle]

    def _options(self, stem: Stem, gentle: bool) -> Options | None:
        key = _capital(stem.answer if stem.asks_for_term else stem.text)
        rivals = sorted(
            self._names(stem) if stem.asks_for_term else self._statements(stem), key=lambda each: -each.appeal
        )
        found = []
        for trio in combinations(rivals[gentle and len(rivals) > SHORTLIST :][:SHORTLIST], 3):
            texts, appeals = tuple(_capital(each.text) for each in trio), [each.appeal for each in trio]
            if not any(one.entry.is_like(other.entry) for one, other in combinations(trio, 2)):
                appeal = (sum(appeals) + 2 * min(appeals)) / 5 - 0.1 * (len(key) > 1.3 * max(map(len, texts)))
                guessable = bool(stem.echoes) and not any(each.echoes for each in trio)
                found.append(Options(key, texts, appeal, guessable, frozenset(each.entry for each in trio)))
        return max(found, key=lambda each: each.appeal - 0.3 * each.is_guessable, default=None)

    def _names(self, stem: Stem) -> Iterator[_Rival]:
        """Rivals as they would stand in the gap, but for those that the question rules out or that might be right."""
        entry, plural = stem.entry, grammar.is_plural(stem.answer)
        named = {other for other, _ in self._glossary.named_in(stem.text)}
        for rival, appeal in self._rivals_of(entry):
            if self._glossary.is_english and not rival.is_a_term:
                continue
            if rival in named or rival.words - entry.words <= stem.clues or self._may_fit(stem, rival):
                continue
            echoes = bool(stem.echoes) and stem.echoes <= rival.words
            if agreeing := rival.in_number(plural=plural):
                yield _Rival(rival, agreeing, appeal + 0.2 * echoes, echoes)
            elif stem.kind == "described" or not self._glossary.is_english:
                yield _Rival(rival, rival.name, appeal + 0.2 * echoes - 0.15, echoes)

    def _statements(self, stem: Stem) -> Iterator[_Rival]:
        """What defines each rival. One that names the key's term is no use."""
        entry = stem.entry
        for rival, appeal in self._rivals_of(entry):
            fit = [
                each
                for each in self._stems[rival]
                if each.kind == stem.kind
                and each.quality >= LEAST_SURE[stem.kind]
                and (stem.kind == "sentence" or rival.importance >= KEY_TERM or not self._glossary.is_english)
                and each.part.quote != stem.part.quote
                and not entry.words <= each.clues
                and len(each.clues ^ stem.clues) > 1
                and not self._may_fit(each, entry)
            ]
            if theirs := max(fit, key=lambda each: each.quality, default=None):
                unlike = abs(len(theirs.text) - len(stem.text)) / max(len(theirs.text), len(stem.text))
                unlike += grammar.is_plural(theirs.answer) != grammar.is_plural(stem.answer)
                # A table's jottings read unlike prose.
                unlike += (theirs.part.cue == "listed") != (stem.part.cue == "listed")
                echoes = bool(stem.echoes) and stem.echoes <= theirs.clues
                # Where the options are whole statements, it shows less that the terms are of different kinds.
                appeal = (
                    0.25
                    + 0.7 * appeal
                    - 0.25 * unlike
                    - max(0, LEAST_SURE[stem.kind] + 0.15 - theirs.quality)
                    + 0.2 * echoes
                )
                yield _Rival(rival, theirs.text, appeal, echoes)

    def _may_fit(self, stem: Stem, other: Entry) -> bool:
        """Whether the material says much the same of the other term, where it is not setting the two apart."""
        clues = stem.clues - stem.entry.words - other.words
        enough = max(3, (0.7 if stem.entry.is_defined else 0.5) * len(clues))
        return any(len(clues & said) >= enough for passage, said in other.said_in if passage != stem.part.passage)

    def _rivals_of(self, entry: Entry) -> list[tuple[Entry, float]]:
        if entry not in self._rivals:
            apart = (each for each in self._rows if each not in self._wide and self._are_apart(entry, each))
            appeals = [(each, self._appeal(entry, each)) for each in apart]
            self._rivals[entry] = sorted(appeals, key=lambda each: -each[1])[: 5 * SHORTLIST]
        return self._rivals[entry]

    def _are_apart(self, one: Entry, other: Entry) -> bool:
        """Neither is the other, nor a kind of it. Two names that are very alike need a definition each to show that."""
        if one.names & other.names or one.words <= other.words or other.words <= one.words:
            return False
        if (one.sort,) == other.key or (other.sort,) == one.key:
            return False
        # Names from the same roots are often one thing: "force of friction" and "frictional force".
        roots = [{word[:5] for word in each.words} for each in (one, other)]
        if roots[0] == roots[1]:
            return False
        if _renames(one, other) or _renames(other, one):
            return False
        alike = self._subject and self._subject[self._rows[one]][self._rows[other]] > SAME_NAME
        return not alike or all(each.is_defined and each.importance >= KEY_TERM for each in (one, other))

    def _appeal(self, entry: Entry, rival: Entry) -> float:
        """How easily a learner might take one for the other."""
        here, there = self._glossary.home(entry), self._glossary.home(rival)
        nearness = 1 / (1 + abs(here.position - there.position) / 4) if here.document_id == there.document_id else -0.5
        heads = [grammar.singular(grammar.head_word(each.name)) for each in (entry, rival)]
        listed = entry.definitions[0].cue == rival.definitions[0].cue == "listed"
        if heads[0] == heads[1] or (listed and nearness > 0):
            kinship = 0.35
        else:
            kinship = 0.2 * bool({entry.sort, heads[0]} & {rival.sort, heads[1]} - {""})
            kinship += 0.1 * (heads[0][-4:] == heads[1][-4:])
        subject, sort = 0.35, 0.5
        if self._subject and self._glossary.is_english:
            row, column = self._rows[entry], self._rows[rival]
            subject, sort = min(self._subject[row][column], 0.6), self._sort[row][column]
        # A learner is tempted only by what they remember as a term.
        obscurity = max(0, KEY_TERM + 0.05 - rival.importance)
        kinship -= 0.3 * (entry.is_proper != rival.is_proper) + 0.1 * (len(rival.uses) < 2 and not listed)
        return 0.5 * subject + 0.4 * sort + kinship + 0.25 * nearness - (0.5 if rival.is_proper else 1.6) * obscurity


def _renames(one: Entry, other: Entry) -> bool:
    """Whether `other` is brought in just after `one`, as what something is "also" called."""
    return any(
        theirs.passage == mine.passage and mine.start <= theirs.start <= mine.end + 2 and _ALSO.search(theirs.text)
        for mine in one.definitions
        for theirs in other.definitions
    )


def _likeness(vectors: "NDArray[np.float32]", count: int) -> tuple[list[list[float]], list[list[float]]]:
    """For each pair of terms, how near their subjects are and how near their sorts."""
    import numpy as np

    names, heads, sorts = vectors[:count], vectors[count : 2 * count], vectors[2 * count :]
    # On matrices this small, `@` spends far longer waking its threads than multiplying.
    leaning = np.einsum("ik,jk->ij", names + heads, sorts)
    leaning -= leaning.mean(axis=0) / 2
    leaning -= leaning.mean(axis=1, keepdims=True)
    leaning /= np.linalg.norm(leaning, axis=1, keepdims=True) + 1e-9
    return np.einsum("ik,jk->ij", names, names).tolist(), np.einsum("ik,jk->ij", leaning, leaning).tolist()


def _capital(text: str) -> str:
    """Every option opens alike, so that a capital tells nothing. A name such as "pH" stays as it is."""
    return text[0].upper() + text[1:] if text.split()[0].islower() else text
