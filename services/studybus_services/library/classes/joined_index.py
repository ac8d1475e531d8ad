"""A member's own index and their classes', searched as one. It is made for each call, and costs no rebuilding."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from studybus_services.library.classes.access import Shelf
from studybus_services.library.encoder import DIMENSIONS
from studybus_services.library.index import Index, Scores


def joined(parts: Sequence[tuple[Shelf, Index]], named: str | None = None) -> Index:
    """A class's file that the member has too is left out, unless it is the document whose id is `named`."""
    if len(parts) > 1:
        return _Joined(parts, named)
    shelf, index = parts[0]
    is_relabelled = shelf.aliases or (shelf.lent and shelf.courses != (shelf.shown_as,))
    return _Joined(parts, named) if is_relabelled else index


class _Joined(Index):
    def __init__(self, parts: Sequence[tuple[Shelf, Index]], named: str | None) -> None:
        self.ids, self.places = [], []
        self.lacks_vectors = any(index.lacks_vectors for _, index in parts)
        self._parts: list[tuple[Index, NDArray[np.int32]]] = []
        columns, vectors, documents = [], [], 0
        for shelf, index in parts:
            places = [
                place._replace(document_id=shelf.shown_id(place.document_id), course=shelf.shown_as or place.course)
                for place in index.places
            ]
            is_kept = np.array([p.document_id == named or p.document_id not in shelf.copies for p in places], np.bool_)
            kept = is_kept[index.place_of]
            place_of = (np.cumsum(is_kept) - 1 + len(self.places))[index.place_of]
            own = (index.words, index.pages, index.document_of + documents, place_of, index.has_vector)
            columns.append(np.array(own, np.int32)[:, kept])
            rows = np.zeros((len(index), DIMENSIONS), np.float32) if index.vectors is None else index.vectors
            vectors.append(rows if kept.all() else rows[kept])
            self._parts.append((index, np.where(kept, np.cumsum(kept) - 1 + len(self.ids), -1).astype(np.int32)))
            self.ids += compress(index.ids, kept.tolist())
            self.places += compress(places, is_kept.tolist())
            documents += int(index.document_of.max(initial=0)) + 1
        self.words, self.pages, self.document_of, self.place_of, has_vector = np.concatenate(columns, axis=1)
        self.has_vector = has_vector.astype(np.bool_)
        self.vectors = None
        if self.has_vector.any():
            self.vectors = np.concatenate(vectors) if len(vectors) > 1 else vectors[0]

    def postings(self, term: str) -> tuple[NDArray[np.int32], Scores]:
        found = [(numbers, *index.postings(term)) for index, numbers in self._parts]
        holders = np.concatenate([numbers[holders] for numbers, holders, _ in found])
        return holders[holders >= 0], np.concatenate([strengths for _, _, strengths in found])[holders >= 0]

    def terms_from(self, letter: str) -> list[str]:
        return list(dict.fromkeys(term for index, _ in self._parts for term in index.terms_from(letter)))
