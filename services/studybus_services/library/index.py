"""One course of one learner, as arrays for search. It holds no text, and can always be built again from SQL."""

import difflib
import re
from array import array
from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from studybus_services.library.encoder import DIMENSIONS, Vectors

Scores = NDArray[np.float32]
_K1, _B = 1.2, 0.6


class Place(NamedTuple):
    """A run of passages under one heading of one document."""

    document: str
    document_id: str
    course: str | None
    section: str | None


def natural_order(name: str) -> list[tuple[int, str]]:
    """A sort key that puts week2 before week10."""
    return [(int(digits or 0), rest) for digits, rest in re.findall(r"(\d{1,9})|(\D+)", name.casefold())]


class Index:
    """Passages are numbered in reading order. `rows` are those of `store.index_rows`."""

    def __init__(self, rows: Sequence[Any]) -> None:
        names = {row.document: (row.course, row.name) for row in rows}
        ordered = sorted(names, key=lambda each: (names[each][0], natural_order(names[each][1]), each))
        rank = {document: at for at, document in enumerate(ordered)}
        rows = sorted(rows, key=lambda row: (rank[row.document], row.position))
        self.ids: list[str] = [row.id for row in rows]
        self.words = np.array([row.words for row in rows], np.int32)
        self.pages = np.array([row.page or 0 for row in rows], np.int32)
        self.document_of = np.array([rank[row.document] for row in rows], np.int32)
        self.places: list[Place] = []
        self.place_of = np.zeros(len(rows), np.int32)
        for at, row in enumerate(rows):
            place = Place(row.name, row.document, row.course or None, row.section)
            if not self.places or self.places[-1] != place:
                self.places.append(place)
            self.place_of[at] = len(self.places) - 1
        self.lacks_vectors = any(row.vector is None for row in rows)
        self.has_vector = np.array([bool(row.vector) for row in rows], np.bool_)
        self.vectors: Vectors | None = None
        if self.has_vector.any():
            packed = b"".join(row.vector or bytes(2 * DIMENSIONS) for row in rows)
            self.vectors = np.frombuffer(packed, "<f2").reshape(len(rows), DIMENSIONS).astype(np.float32)
        self._post(rows)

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

    def spelling(self, term: str) -> str | None:
        """`term`, or else the known term that it seems to misspell."""
        if term in self._numbers:
            return term
        if len(term) < 5 or not term.isalpha():
            return None
        near = [known for length in range(-1, 2) for known in self._alike.get((term[0], len(term) + length), ())]
        return next(iter(difflib.get_close_matches(term, near, 1, 0.83)), None)

    def _post(self, rows: Sequence[Any]) -> None:
        numbers = defaultdict[str, int](count().__next__)
        stream, lengths = array("i"), np.zeros(len(rows), np.int64)
        for at, row in enumerate(rows):
            held = row.terms.split()
            stream.extend(map(numbers.__getitem__, held))
            lengths[at] = len(held)
        total = max(len(rows), 1)
        pairs = np.array(stream, np.int64) * total + np.repeat(np.arange(len(rows)), lengths)
        pairs, counts = np.unique(pairs, return_counts=True)
        self._numbers = dict(numbers)
        self._holders = (pairs % total).astype(np.int32)
        self._starts = np.searchsorted(pairs // total, np.arange(len(numbers) + 1))
        damping = _K1 * (1 - _B + _B * lengths * total / max(lengths.sum(), 1))
        self._strengths = (counts * (_K1 + 1) / (counts + damping[self._holders])).astype(np.float32)
        self._alike = defaultdict[tuple[str, int], list[str]](list)
        for term in numbers:
            self._alike[term[0], len(term)].append(term)
