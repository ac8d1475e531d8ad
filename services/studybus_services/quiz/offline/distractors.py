"""Wrong options that are of the key's kind, fit the sentence, and are surely wrong."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

from studybus.text import grammar
from studybus.text.words import terms
from studybus_services.quiz.offline.glossary import Entry, Glossary, says_what_it_is
from studybus_services.quiz.offline.likeness import Likeness
from studybus_services.quiz.offline.stems import LEAST_CLUES, Gloss, Stem, with_roots_in

SHORTLIST = 6
SAME_NAME = 0.75
MOST_OPTION_WORDS = 40
LEAST_SURE = 0.5
"""The quality from which another term's meaning or sentence may stand as a wrong option."""
A_DEFINITION = 0.72
_MAY_STAND_BESIDE = {"clause": "it", "it": "clause", "they": "clause"}


class Rival(NamedTuple):
    entry: Entry
    text: str
    appeal: float
    """The log odds that it tempts a learner, and is surely wrong."""
    echoes: bool
    """It repeats the same words of the question as the key does."""


class Distractors:
    def __init__(self, glossary: Glossary, likeness: Likeness) -> None:
        self._glossary, self._likeness = glossary, likeness
        self._tempting = [entry for entry, weight in glossary.weights.items() if _may_tempt(entry, weight)]
        self._rivals: dict[Entry, list[tuple[Entry, float]]] = {}

    def names(self, stem: Stem) -> Iterator[Rival]:
        """Rivals as they would stand in the gap, but for those that might be right."""
        entry, named = stem.entry, {use.entry for use in self._glossary.named_in(stem.text)}
        for rival, appeal in self._rivals_of(entry):
            is_shown = any(map(rival.is_like, named)) or rival.words - entry.words <= stem.clues
            agreeing = rival.spellings.get(grammar.is_plural(stem.answer))
            # Notes have few terms, and a weak option is better there than no question.
            will_do = (agreeing and not is_shown) or not stem.has_gap or self._glossary.is_in_notes(stem.part)
            if will_do and not _may_fit(stem, rival, _are_set_apart(stem, rival)) and not _are_nested(entry, rival):
                echoes = bool(stem.echoes) and stem.echoes <= rival.words
                name = agreeing if agreeing and (stem.has_gap or rival.home.cue != "listed") else rival.name
                yield Rival(rival, name, appeal + 0.2 * echoes - 2 * is_shown - 0.9 * (not agreeing), echoes)

    def glosses(self, stem: Stem, key: Gloss, stems_of: Callable[[Entry], Iterable[Stem]]) -> Iterator[Rival]:
        """What defines each rival, in a shape that does not set the key apart."""
        entry, in_notes = stem.entry, self._glossary.is_in_notes(stem.part) and not stem.has_gap
        for rival, appeal in self._rivals_of(entry):
            offers = []
            for theirs in stems_of(rival):
                gloss = theirs.gapped if key.shape == "gap" else theirs.gloss
                if not (theirs.defines and gloss and gloss.shape in (key.shape, _MAY_STAND_BESIDE.get(key.shape))):
                    continue
                shape, text = gloss
                is_weak = entry.words <= theirs.clues or _are_nested(entry, rival)
                is_other = theirs.text != stem.text and len(theirs.clues ^ stem.clues) > 1
                # A short remark that is no definition is often as true of the key.
                is_sure = theirs.quality >= (LEAST_SURE if len(theirs.clues) > LEAST_CLUES + 1 else A_DEFINITION)
                is_wrong = is_sure and (in_notes or not is_weak) and is_other and not _may_fit(theirs, entry)
                if is_wrong and len(text.split()) <= MOST_OPTION_WORDS:
                    echoes = bool(stem.echoes) and stem.echoes <= theirs.clues
                    worth = appeal + 0.3 + 0.6 * echoes + 0.7 * (theirs.quality - 0.8) - 2 * is_weak
                    worth -= 0.3 * abs(len(text) - len(key.text)) / max(len(text), len(key.text))
                    worth -= 0.5 * (shape != key.shape)
                    worth -= 0.6 * (grammar.is_plural(theirs.answer) != grammar.is_plural(stem.answer))
                    offers.append(Rival(rival, text, worth, echoes))
            yield from sorted(offers, key=lambda each: -each.appeal)[:1]

    def _rivals_of(self, entry: Entry) -> list[tuple[Entry, float]]:
        if entry not in self._rivals:
            appeals = sorted(((x, self._likeness.appeal(entry, x)) for x in self._tempting), key=lambda x: -x[1])
            self._rivals[entry] = [each for each in appeals[: 5 * SHORTLIST] if self._are_apart(entry, each[0])]
        return self._rivals[entry]

    def _are_apart(self, one: Entry, other: Entry) -> bool:
        """Two names that are very alike need a definition each, or a list, to show that they are not one thing."""
        # Names from the same roots are often one thing: "force of friction" and "frictional force".
        if one.is_like(other) or (
            len(one.words) == len(other.words) and with_roots_in(one.words, other.words) == one.words
        ):
            return False
        is_shown = (one.is_defined and other.is_defined) or other in one.listed_with
        return is_shown or self._likeness.of_names(one, other) < SAME_NAME


def best_three(stem: Stem, rivals: Iterable[Rival], *, gentle: bool) -> tuple[Sequence[Rival], float]:
    """With their mean appeal, less if the key alone echoes the question. `gentle` passes over the closest of many."""

    def appeal(trio: Sequence[Rival]) -> float:
        is_guessable = bool(stem.echoes) and not any(each.echoes for each in trio)
        return sum(each.appeal for each in trio) / 3 - 2.5 * is_guessable

    ranked = sorted(rivals, key=lambda each: -each.appeal)
    trios = sorted(combinations(ranked[gentle and len(ranked) > SHORTLIST :][:SHORTLIST], 3), key=appeal, reverse=True)
    apart = (trio for trio in trios if not any(_are_one(*pair) for pair in combinations(trio, 2)))
    return next(((trio, appeal(trio)) for trio in apart), ((), 0))


def say_the_same(one: str, other: str) -> bool:
    """Whether one statement holds nearly all of the other."""
    short, long = sorted((set(terms(one)), set(terms(other))), key=len)
    return len(short & long) >= max(3, 0.8 * len(short))


def _may_tempt(entry: Entry, weight: float) -> bool:
    """An everyday phrase would be seen through."""
    if entry.home.sureness is not None:
        return weight >= (0.02 if entry.is_proper else 0.04 if entry.is_defined else 0.08)
    # The rules' weights say less, so a place in a list or a repeated name will do.
    is_set_out = entry.home.cue == "listed" or (len(entry.uses) > 2 and bool(entry.listed_with or entry.is_proper))
    return weight > 0 and (is_set_out or weight >= (0.03 if entry.is_defined else 0.12))


def _are_one(one: Rival, other: Rival) -> bool:
    # A name that is used once, and holds another, is mostly that one with a stray word.
    short, long = sorted((one.entry, other.entry), key=lambda each: len(each.words))
    is_stray = len(short.words) > 1 and short.words < long.words and len(long.uses) < 2
    return is_stray or one.entry.is_like(other.entry) or say_the_same(one.text, other.text)


def _may_fit(stem: Stem, other: Entry, are_set_apart: bool = False) -> bool:
    """Whether the material says much the same of the other term, where it is not setting the two apart."""
    clues = stem.clues - stem.entry.words - other.words
    enough = max(3, (0.7 if stem.quality > 0.75 else 0.4) * len(clues))
    defining = {(each.passage, each.end) for each in other.definitions if are_set_apart and says_what_it_is(each)}
    elsewhere = (
        said for x, said in other.said_in if x.passage != stem.part.passage and (x.passage, x.end) not in defining
    )
    return any(len(clues & said) >= enough for said in elsewhere)


def _are_set_apart(stem: Stem, other: Entry) -> bool:
    """Two kinds of one thing, each defined, are told apart by that. They make each other's best wrong option."""
    return stem.defines and stem.entry.is_defined and other.is_defined and stem.entry.head == other.head


def _are_nested(one: Entry, other: Entry) -> bool:
    """Whether one is, or may be, a kind of the other."""
    by_name = one.words <= other.words or other.words <= one.words
    by_sort = _is_said_to_be(one, other) or _is_said_to_be(other, one)
    # As where "It is also called ..." follows a definition.
    pairs = product(one.definitions, other.definitions)
    is_renamed = any((x.passage, x.start) == (y.passage, y.start) and x.end != y.end for x, y in pairs)
    return by_name or by_sort or is_renamed or one in other.equated_with or other in one.equated_with


def _is_said_to_be(kind: Entry, wider: Entry) -> bool:
    """As a sonnet is, by "a poem with fourteen verses"."""
    return any(wider.words <= set(terms(" ".join(each.meaning.split()[:3]))) for each in kind.definitions)
