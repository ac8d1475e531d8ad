"""How well each passage matches a query, by its words (BM25) and its meaning, and whether any does well enough."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from studybus.text.words import query_terms
from studybus_services.library.embedding import Vectors
from studybus_services.library.index import Index, Scores

_MAX_TERMS = 200
_MISSPELT = 0.7


@dataclass(frozen=True)
class Ranking:
    score: Scores
    coverage: Scores
    similarity: Scores | None
    weights: dict[str, float]
    on_topic: bool

    def best(self, limit: int) -> NDArray[np.intp]:
        matching = np.flatnonzero(self.score > 0)
        if len(matching) > limit:
            matching = np.sort(matching[np.argpartition(-self.score[matching], limit)[:limit]])
        return matching[np.argsort(-self.score[matching], kind="stable")]


def rank(index: Index, query: str, vector: Vectors | None) -> Ranking:
    bm25, held = np.zeros(len(index), np.float32), np.zeros(len(index), np.float32)
    weights, total = dict[str, float](), 0.0
    for term in query_terms(query)[:_MAX_TERMS]:
        spelt = index.spelling(term) or term
        holders, strengths = index.postings(spelt)
        # As if there were twenty passages more, so that rarity means something in a short note too.
        rarity = math.log((len(index) + 21) / (len(holders) + 0.5))
        total += rarity
        weights[spelt] = weight = rarity if spelt == term else rarity * _MISSPELT
        bm25[holders] += weight * strengths
        held[holders] += weight
    coverage = held / (total or 1)
    keywords = bm25 / (bm25.max(initial=0) or 1)
    if vector is None or index.vectors is None:
        return Ranking(keywords, coverage, None, weights, bool(coverage.max(initial=0) >= 0.42))
    similarity = np.einsum("ij,j->i", index.vectors, vector)
    # A passage without a vector is judged by its words twice over, so that it is not buried.
    meaning = np.where(index.has_vector, similarity.clip(0), coverage * 0.6).astype(np.float32)
    score = (0.5 * keywords + meaning).astype(np.float32)
    return Ranking(score, coverage, similarity, weights, bool((coverage + meaning).max() >= 0.68))
