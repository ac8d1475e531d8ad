"""How easily a learner might take one term for another."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING

from studybus.text import grammar
from studybus_services.quiz.offline.relations import Relations
from studybus_services.quiz.offline.terms import Term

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
MOST_RIVALS = 60
_EMPTY_SORTS = grammar.word_set("component form kind name part set type variety way")
_NAMED_SORT = r"([\w-]+)(?: of [\w-]+)?,? (?:is |are )?(?:called|known as) (?:the |an? )?"


class Likeness:
    """`vectors` has a row for each of `pool`, by `subject_of`, and then for each of `SORTS`."""

    def __init__(self, pool: Sequence[Term], vectors: "NDArray[np.float32] | None", relations: Relations) -> None:
        self._rows = {term: row for row, term in enumerate(pool)}
        self._relations = relations
        self._cosines: list[list[float]] = []
        self._same_sort: list[list[float]] = []
        self._sorts = {term: sorts_of(term) for term in pool}
        self._events = {term for term in pool if _is_event(term)}
        self._short_forms = {
            term
            for term in pool
            if any(set(term.key) < set(other.key) for other in relations.synonyms(term)) and term.kind != "concept"
        }
        self._homes = {term: _home(term) for term in pool}
        self._standings = {term: _standing(term) for term in pool}
        self._symbols = {term for term in pool if _is_symbol(term)}
        self._heads = {term: grammar.singular(grammar.head_word(term.name)) for term in pool}
        # "The Corn Laws" is no group of people, where other names in the text end in "Law".
        single = {self._heads[term] for term in pool if term.kind == "name" and not grammar.is_plural(term.name)}
        plurals = (term for term in pool if term.kind == "name" and True in term.spellings)
        self._groups = {term for term in plurals if len(term.key) == 1 or self._heads[term] not in single}
        self._ranked = cache(self._rank)
        if vectors is not None and pool:
            own = vectors[: len(pool)]
            leaning = _products(own, vectors[len(pool) :])
            leaning -= leaning.mean(axis=0) / 2
            leaning -= leaning.mean(axis=1, keepdims=True)
            leaning /= (leaning**2).sum(axis=1, keepdims=True) ** 0.5 + 1e-9
            self._cosines, self._same_sort = _products(own, own).tolist(), _products(leaning, leaning).tolist()

    def closeness(self, one: Term, other: Term) -> float:
        """The embedding model reads English only."""
        return self._cosines[self._rows[one]][self._rows[other]] if self._cosines and one.english else 0.45

    def are_of_a_kind(self, key: Term, other: Term) -> bool:
        """Whether the text or the names show it. The embedding model alone takes any two terms of a field for alike."""
        if key.kind == "year" or not key.english:
            return True
        if key.kind == "person":
            return not grammar.is_plural(other.uses[-1].text)
        head, other_head, leaning = self._heads[key], self._heads[other], self._leaning(key, other)
        if head == other_head:
            return True
        if self._homes[key][0] != self._homes[other][0]:
            return False
        shared = (self._sorts[key] & self._sorts[other]) - _EMPTY_SORTS
        if head in shared or other_head in shared or (shared and leaning >= 0.4):
            return True
        if self._relations.are_siblings(key, other) and other.in_text and (other.is_taught or leaning >= 0.4):
            return True
        if key.kind == "name":
            groups = key in self._groups and other in self._groups
            return groups or leaning >= 0.85
        both_events = key in self._events and other in self._events
        if head[-5:] == other_head[-5:] and not head.endswith(("tion", "sion", "ing", "ment", "ity")):
            return True
        return both_events and other.is_taught and leaning >= 0.5 and self.closeness(key, other) >= 0.3

    def _leaning(self, one: Term, other: Term) -> float:
        return self._same_sort[self._rows[one]][self._rows[other]] if self._same_sort and one.english else 0.5

    def rivals(self, key: Term, *, with_parts: bool = False) -> Iterator[tuple[Term, float]]:
        """The most tempting first, each with its appeal: about 1 for a good wrong option."""
        for term, appeal in self._ranked(key):
            if not self._relations.overlap(key, term) or (with_parts and self._relations.is_part(term, key)):
                yield term, appeal

    def _rank(self, key: Term) -> list[tuple[Term, float]]:
        alike = [term for term in self._rows if term.kind == key.kind and term.english == key.english]
        alike = [term for term in alike if term not in self._short_forms]
        return sorted(((term, self._appeal(key, term)) for term in alike), key=lambda pair: -pair[1])[:MOST_RIVALS]

    def _appeal(self, key: Term, other: Term) -> float:
        if key.kind == "year":
            return 0.9 - min(abs(int(key.name) - int(other.name)), 200) / 400
        here, there = self._homes[key], self._homes[other]
        nearness = 1 / (1 + abs(here[1] - there[1]) / 3) if here[0] == there[0] else -2
        related = 0.35 if self._relations.are_siblings(key, other) else 0.15 * self._relations.are_cousins(key, other)
        closeness, same_sort = min(self.closeness(key, other), 0.6), self._leaning(key, other)
        if key.uses[0].is_coined and other.uses[0].is_coined:
            # The embedding model cannot know names that the text itself made up.
            closeness, same_sort = 0.35, 0.5
        return (
            0.7 * closeness
            + 0.35 * same_sort
            + related
            + 0.15 * nearness
            + 0.2 * bool(self._sorts[key] & self._sorts[other])
            - 0.2 * (key.kind == "concept" and (key in self._events) != (other in self._events))
            - 0.1 * (key.takes_article != other.takes_article)
            - 0.4 * ((key in self._symbols) != (other in self._symbols))
            + 0.25 * (key.kind == "person")
            - 0.25 * (key in self._events and not other.is_taught and key.key[-1] != other.key[-1])
            - 0.25
            * (
                key.is_taught
                and not other.is_taught
                and len(other.uses) == 1
                and (key.kind == "concept" or key.key[-1] != other.key[-1])
            )
            + self._standings[other]
        )


def _products(rows: "NDArray[np.float32]", columns: "NDArray[np.float32]") -> "NDArray[np.float32]":
    import numpy as np

    # On matrices this small, `@` spends far longer waking its threads than multiplying.
    products: NDArray[np.float32] = np.einsum("ik,jk->ij", rows, columns)
    return products


def subject_of(term: Term) -> str:
    """What to embed. Names are alike by what they name, such as an act or a battle, and not by their place names."""
    if term.kind == "name":
        return " ".join(dict.fromkeys([grammar.head_word(term.name).lower(), *_stated_sorts(term)[:1]]))
    return " ".join([term.name, *_stated_sorts(term)[:1]]) if len(term.key) == 1 else term.name


def sorts_of(term: Term) -> set[str]:
    """The nouns that say what sort of thing it is: its own last word, and those that its definitions give."""
    return {grammar.singular(word) for word in (grammar.head_word(term.name), *_stated_sorts(term))}


def _stated_sorts(term: Term) -> list[str]:
    found = []
    for statement, definition in term.definitions[:3]:
        opening = re.split(
            r",| (?:of|that|which|who|in|for|by|with|to|at|during|about|\w+(?:ed|ing)) ", definition.meaning
        )[0]
        named = re.search(_NAMED_SORT + re.escape(definition.term), statement.text)
        noun = grammar.head_word(opening) if opening else named[1] if named else ""
        if noun and term.english and grammar.may_be_in_term(noun) and term.is_defined_by(statement):
            found.append(noun)
    return found


def _standing(term: Term) -> float:
    """A learner is tempted only by what they remember as a term."""
    if term.is_taught:
        return 0.2 + 0.05 * min(term.weight, 3)
    if term.uses[0].is_coined:
        return 0.3
    if term.kind == "name" and len(term.key) == 1 and not grammar.is_plural(term.uses[-1].text):
        return -0.2
    if term.kind != "concept" or _is_symbol(term):
        return 0.15 + 0.05 * min(len(term.uses), 4)
    if len(term.key) > 1 and term.key[0].endswith("ing") and len(term.uses) < 3:
        return -0.2
    if term.in_family:
        return 0.12 + 0.04 * min(len(term.uses) - 1, 3)
    is_abstract = len(term.key) == 1 and re.search(r"(?:ion|ment|ism|ity|ing|[ae]nce|al|er)$", term.key[0])
    return -0.3 if term.is_everyday or is_abstract else 0.06 * min(len(term.uses) - 1, 4)


def _home(term: Term) -> tuple[str, int]:
    passage = (term.definitions[0][0] if term.definitions else term.uses[0].statement).passage
    return passage.document_id, passage.position


def _is_event(term: Term) -> bool:
    """Processes and stages, as against things: told by their endings, or by "during"."""
    ends_so = re.search(r"(?:[st]ion|ing|sis|phase|ism|ment|cycle)$", grammar.head_word(" ".join(term.key)))
    named_so = not {"process", "act", "stage", "phase"}.isdisjoint(sorts_of(term)) and term.kind == "concept"
    return bool(ends_so) or named_so or any(use.before() == "during" for use in term.uses[:10])


def _is_symbol(term: Term) -> bool:
    return term.english and len(term.key) == 1 and not term.name[1:].islower()
