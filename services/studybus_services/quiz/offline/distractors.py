"""Wrong options that are of the key's kind, fit the sentence, and are surely wrong."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from studybus.text import grammar
from studybus.text.words import terms
from studybus_services.quiz.offline.glossary import Entry, Glossary
from studybus_services.quiz.offline.stems import Stem

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

SHORTLIST = 6
SAME_NAME = 0.75
_USUAL_COSINE, _USUAL_RISK = 0.35, 0.07
_COST_OF_TWO_ANSWERS = 10
"""A dull option only makes a question easy. One that is right as well marks a right answer wrong."""

Vectors: TypeAlias = "NDArray[np.float32] | None"


class Rival(NamedTuple):
    entry: Entry
    text: str
    appeal: float
    """The log odds that it tempts a learner, and is surely wrong."""
    echoes: bool
    """It repeats the question's words as the key does, so that they do not point to the key."""


class Distractors:
    def __init__(self, glossary: Glossary, vectors: Vectors, kinds: Mapping[str, Sequence[int]]) -> None:
        """`vectors` are of the terms' names and then of their definitions. `kinds` come from the close reading."""
        self._glossary, self._vectors = glossary, vectors
        self._places = {entry: at for at, entry in enumerate(glossary.weights)}
        self._titles = {entry: glossary.title_of(entry.home) for entry in glossary.weights}
        self._kinds = {
            grammar.key_of(x): [each / (math.hypot(*kind) or 1) for each in kind] for x, kind in kinds.items()
        }
        self._rivals_of = cache(self._rivals)
        self._said_of = cache(lambda entry: [(x, set(terms(x.text))) for x in [*entry.uses.values()][:30]])

    def names(self, stem: Stem) -> Iterator[Rival]:
        """Rivals as they would stand in the gap, but for those that might be right."""
        named, echoes = {entry for entry, _, _ in self._glossary.named_in(stem.text)}, _echoes(stem)
        for rival, appeal in self._rivals_of(stem.entry):
            is_shown = rival in named or rival.words - stem.entry.words <= stem.clues
            is_plural = grammar.is_plural(stem.answer)
            name = rival.name if grammar.is_plural(rival.name) == is_plural else rival.spellings.get(is_plural)
            # Notes have few terms, and a weak option is better there than no question.
            will_do = (name and not is_shown) or not stem.has_gap or self._glossary.is_in_notes(stem.part)
            if will_do and not self._may_fit(stem, rival):
                yield Rival(rival, name or rival.name, appeal - 2 * is_shown - 0.9 * (not name), echoes <= rival.words)

    def glosses(self, stem: Stem, stems_of: Callable[[Entry], Iterable[Stem]]) -> Iterator[Rival]:
        """What defines each rival, in a shape and length that do not set the key apart."""

        def fit(theirs: Stem) -> float:
            lengths = abs(len(theirs.gloss) - len(stem.gloss)) / max(len(theirs.gloss), len(stem.gloss))
            is_odd = grammar.is_plural(theirs.answer) != grammar.is_plural(stem.answer)
            return 0.7 * theirs.quality - 0.2 - 0.3 * lengths - 0.6 * is_odd - 2 * (stem.entry.words <= theirs.clues)

        for rival, appeal in self._rivals_of(stem.entry):
            offers = (x for x in stems_of(rival) if x.defines and x.gloss and x.has_gap == stem.has_gap)
            best = max((x for x in offers if not self._may_fit(x, stem.entry)), key=fit, default=None)
            if best and best.quality >= 0.6 and not _say_the_same(best.gloss, stem.gloss):
                yield Rival(rival, best.gloss, appeal + fit(best), _echoes(stem) <= best.clues)

    def _rivals(self, key: Entry) -> list[tuple[Entry, float]]:
        others = (each for each, weight in self._glossary.weights.items() if _may_tempt(each, weight))
        appeals = sorted(((x, self._appeal(key, x)) for x in others), key=lambda each: -each[1])
        return [each for each in appeals[: 5 * SHORTLIST] if self._are_apart(key, each[0])]

    def _appeal(self, key: Entry, rival: Entry) -> float:
        """The log odds of a good wrong option, less for the risk that it is right too. See docs/quizzes.md."""
        here, there = (self._glossary.passages[each.home.passage] for each in (key, rival))
        names, meanings = self._cosine(key, rival), self._cosine(key, rival, len(self._places))
        mine, theirs = self._kinds.get(key.key), self._kinds.get(rival.key)
        kind = sum(x * y for x, y in zip(mine, theirs, strict=True)) if mine and theirs else names
        nearness = 1 / (1 + abs(here.position - there.position) / 4) if here.document_id == there.document_id else -1
        in_one_list = rival in key.listed_with or (here is there and key.home.cue == rival.home.cue == "listed")
        shares_a_title = self._titles[key] == self._titles[rival] != ""
        good = -2.9 + 2.9 * kind + 1.4 * meanings + 0.6 * nearness + 0.7 * in_one_list + shares_a_title
        good += 0.8 * (grammar.head_word(" ".join(key.key))[-3:] == grammar.head_word(" ".join(rival.key))[-3:])
        good += 0.2 * math.log(self._glossary.weights[rival] + 0.003)
        good += 0.35 if key.is_proper and rival.is_proper else -0.55 * (key.is_proper != rival.is_proper)
        right = -5.3 + (3.2 - 0.9 * (key.is_defined and rival.is_defined)) * names + 2.3 * meanings + 0.6 * kind
        right += 0.6 * (here.section == there.section)
        return good - _COST_OF_TWO_ANSWERS * (1 / (1 + math.exp(-right)) - _USUAL_RISK)

    def _cosine(self, one: Entry, other: Entry, offset: int = 0) -> float:
        row, column = offset + self._places[one], offset + self._places[other]
        return _USUAL_COSINE if self._vectors is None else float(self._vectors[row] @ self._vectors[column])

    def _are_apart(self, one: Entry, other: Entry) -> bool:
        """Neither may be the other, or a kind of it. Like names need a definition each, or a list, to show that."""
        is_shown = (one.is_defined and other.is_defined) or other in one.listed_with
        is_nested = _is_a_kind_of(one, other) or _is_a_kind_of(other, one)
        return not is_nested and (is_shown or self._cosine(one, other) < SAME_NAME)

    def _may_fit(self, stem: Stem, other: Entry) -> bool:
        """Whether another passage says much the same of the other term."""
        clues = stem.clues - stem.entry.words - other.words
        enough = max(3, (0.7 if stem.defines else 0.4) * len(clues))
        # Two kinds of one thing are defined in like words, and make each other's best wrong option.
        apart = other.home.text if stem.defines and stem.entry.key[-1] == other.key[-1] else None
        said = (words for x, words in self._said_of(other) if x.passage != stem.part.passage and x.text != apart)
        return any(len(clues & words) >= enough for words in said)


def best_three(rivals: Iterable[Rival], *, gentle: bool) -> tuple[Sequence[Rival], float]:
    """With their mean appeal, less if the key alone echoes the question. `gentle` passes over the closest of many."""

    def appeal(trio: Sequence[Rival]) -> float:
        return sum(each.appeal for each in trio) / 3 - 2.5 * (not any(each.echoes for each in trio))

    ranked = sorted(rivals, key=lambda each: -each.appeal)
    trios = sorted(combinations(ranked[gentle and len(ranked) > SHORTLIST :][:SHORTLIST], 3), key=appeal, reverse=True)
    for trio in trios:
        if not any(x.entry.names & y.entry.names or _say_the_same(x.text, y.text) for x, y in combinations(trio, 2)):
            return trio, appeal(trio)
    return (), 0


def _may_tempt(entry: Entry, weight: float) -> bool:
    """An everyday phrase would be seen through."""
    is_set_out = entry.home.cue == "listed" or (entry.is_proper and len(entry.uses) > 2)
    return is_set_out or weight >= (0.04 if entry.is_defined else 0.08)


def _echoes(stem: Stem) -> set[str]:
    """The term's own words in the text, whatever their ending."""
    return {word for word in stem.entry.words if word[:6] in {clue[:6] for clue in stem.clues}}


def _say_the_same(one: str, other: str) -> bool:
    short, long = sorted((set(terms(one)), set(terms(other))), key=len)
    return len(short & long) >= max(2, 0.9 * len(short))


def _is_a_kind_of(kind: Entry, wider: Entry) -> bool:
    """By its name, or as a sonnet is by "a poem with fourteen verses". Another name for it counts too."""
    openings = (kind.name, *(" ".join(each.meaning.split()[:3]) for each in kind.definitions))
    # As where "It is also called ..." follows a definition.
    is_renamed = kind.home.quote != wider.home.quote and kind.home.quote.startswith(wider.home.quote)
    is_said = bool(kind.names & wider.names) or wider in kind.equated_with or is_renamed
    return is_said or any(wider.words <= set(terms(each)) for each in openings)
