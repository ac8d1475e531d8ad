"""One course of one learner, as arrays for search. It holds no text, and can always be built again from SQL."""

import re
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from studybus.contracts.library import Role
from studybus.text.words import SAME_STEMS
from studybus_services.library.encoder import DIMENSIONS, Vectors

Scores = NDArray[np.float32]
Mask = NDArray[np.bool_]
Counts = NDArray[np.int32]
_K1, _B = 1.2, 0.6


class Place(NamedTuple):
    """A run of passages under one heading of one document."""

    document: str
    document_id: str
    course: str | None
    section: str | None
    role: Role


def natural_order(name: str) -> list[tuple[int, str]]:
    """A sort key that puts week2 before week10."""
    return [(int(digits or 0), rest) for digits, rest in re.findall(r"(\d{1,9})|(\D+)", name.casefold())]


class Index:
    """Passages are numbered in reading order. `rows` are those of `store.index_rows`."""

    def __init__(self, rows: Iterable[Any]) -> None:
        """Keeps no row, as rows take more memory than the index does."""
        self.ids: list[str] = []
        self.places: list[Place] = []
        self.lacks_vectors = False
        numbers, documents = (defaultdict[str, int](count().__next__) for _ in range(2))
        terms, counts, figures, vectors = array("i"), array("i"), array("i"), bytearray()
        for row in rows:
            place = Place(row.name, row.document, row.course or None, row.section, row.role)
            if not self.places or self.places[-1] != place:
                self.places.append(place)
            self.ids.append(row.id)
            self.lacks_vectors |= row.vector is None
            held = Counter(row.terms.split())
            for stored in SAME_STEMS.keys() & held.keys():  # Earlier releases stored Snowball's own.
                held[SAME_STEMS[stored]] += held.pop(stored)
            terms.extend(map(numbers.__getitem__, held))
            counts.extend(held.values())
            figures.extend((row.words, row.page or 0, documents[row.document], len(self.places) - 1))
            figures.extend((bool(row.vector), len(held), held.total()))
            vectors += np.frombuffer(row.vector or bytes(2 * DIMENSIONS), "<f2").astype(np.float32).tobytes()
        columns = np.array(figures, np.int32).reshape(-1, 7).T.copy()
        self.words, self.pages, self.document_of, self.place_of, has_vector, distinct, lengths = columns
        self.has_vector = has_vector.astype(np.bool_)
        self.vectors: Vectors | None = None
        if self.has_vector.any():
            self.vectors = np.frombuffer(vectors, np.float32).reshape(-1, DIMENSIONS)
        self._numbers = dict(numbers)
        self._post(np.asarray(terms), np.asarray(counts), distinct, lengths)

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def size(self) -> int:
        """Roughly the bytes that it holds."""
        vectors = 0 if self.vectors is None else self.vectors.nbytes
        objects = 90 * len(self) + 130 * len(self._numbers) + 1000 * len(self.places)
        return int(4000 + objects + vectors + self._holders.nbytes + self._strengths.nbytes)

    def postings(self, term: str) -> tuple[NDArray[np.int32], Scores]:
        """The passages that hold `term`, and BM25's weight for how often each does."""
        number = self._numbers.get(term)
        span = slice(0, 0) if number is None else slice(self._starts[number], self._starts[number + 1])
        return self._holders[span], self._strengths[span]

    def holding(self, terms: Iterable[str]) -> Mask:
        """The passages that hold every one of the terms, in their text or their nearest headings."""
        found = np.ones(len(self), np.bool_)
        for term in terms:
            found &= np.bincount(self.postings(term)[0], minlength=len(self)) > 0
        return found

    def where(self, test: Callable[[Place], bool]) -> Mask:
        return np.fromiter(map(test, self.places), np.bool_, len(self.places))[self.place_of]

    def terms_from(self, letter: str) -> list[str]:
        return self._by_letter.get(letter, [])

    def _post(self, terms: Counts, counts: Counts, distinct: Counts, lengths: Counts) -> None:
        """`terms` and `counts` hold each passage's `distinct` terms in turn."""
        by_term = np.argsort(terms, kind="stable")
        self._holders = np.repeat(np.arange(len(self), dtype=np.int32), distinct)[by_term]
        self._starts = np.concatenate(([0], np.bincount(terms).cumsum()))
        damping = (_K1 * (1 - _B + _B * lengths * len(self) / max(lengths.sum(), 1))).astype(np.float32)
        repeats = counts[by_term].astype(np.float32)
        self._strengths = repeats * np.float32(_K1 + 1) / (repeats + damping[self._holders])
        self._by_letter = defaultdict[str, list[str]](list)
        for term in self._numbers:
            self._by_letter[term[0]].append(term)
