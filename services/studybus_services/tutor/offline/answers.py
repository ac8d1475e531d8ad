"""Which lines answer a question, and whether any does."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from studybus.agents.context import Context
from studybus.agents.lines import Line, length, read_lines
from studybus.contracts.library import Found, Role, Span
from studybus.text.words import respell, stem, words
from studybus_services.tutor.offline import asking
from studybus_services.tutor.offline.markdown import Page

_PASSAGES, _READ_CLOSELY, _FAR_BELOW = 10, 3, 0.3
_ANSWER_WORDS, _READ_WORDS = 80, 70
# A line's score is a sum of log-odds.
_PASSAGE, _MEANING, _WORDS, _CONTEXT, _PHRASES, _SHAPE = 5.5, 11.0, 3.0, 2.0, 3.0, 1.5
_UNLIKELY = 4
_SAYS_THE_SAME, _SETTLES = 0.58, 0.6
_STRESSED_SHARE = 0.6
"""A short answer is set in bold only where its sentence holds this much of the question."""
_SURE_MARGIN, _DOUBTFUL_MARGIN = 4, -5


@dataclass(frozen=True)
class Candidates:
    question: str
    found: Found
    scores: dict[Line, float]
    """The best first."""
    closeness: dict[Line, float]
    """Empty without the embedding model."""

    @property
    def best(self) -> Line:
        return next(iter(self.scores))

    @property
    def on_topic(self) -> bool:
        """One sentence may answer though its passage, as a whole, is about something else."""
        return bool(self.scores) and (self.found.on_topic or max(self.closeness.values(), default=0) >= _SAYS_THE_SAME)

    @property
    def is_noted(self) -> bool:
        """Whether a line of notes, a row or a formula plainly fits. The reader knows only prose, and would doubt it."""
        fits = asking.answer_shape(self.question, self.best.text) is not False
        wanted = self.found.weights.keys() - asking.FACETS
        # Notes leave words out, so one of three or more may be missing.
        missing = wanted - self.best.context.union(*(each.terms for each in self.best.run()))
        return self.best.is_terse and fits and len(missing) <= (len(wanted) > 2) and self.held(self.best) > 0.5

    def held(self, line: Line) -> float:
        """The share of the question's words, by weight, that the line holds with its heading."""
        weights = {term: weight for term, weight in self.found.weights.items() if term not in asking.FACETS}
        return _share(weights, line.context.union(*(each.terms for each in line.run())))

    def likeliest(self, budget: int, first: Line | None = None, within: float = _UNLIKELY) -> list[Line]:
        first = first or self.best
        chosen = first.run()
        # Where the material itself asks the question, as a FAQ does, the answer follows.
        if first.role == "question" and first.after:
            chosen += first.after.run()
        for line, score in self.scores.items():
            if length(chosen) >= budget - 6 or score < self.scores[self.best] - within:
                break
            # A page of notes is one passage, whose lines have little to do with one another.
            strays = line.is_terse and score < self.scores[self.best] - _UNLIKELY / 2
            if (
                line.role != "question"
                and not strays
                and (line.is_terse or not self.is_noted)
                and not any(line.text == each.text for each in chosen)
            ):
                chosen += [each for each in line.run() if each not in chosen]
        return chosen


async def look_up(ctx: Context, question: str, role: Role = "material") -> Candidates:
    found = await ctx.library.search(question, _PASSAGES, roles=[role])
    question = respell(question, found.respelt)
    # Reading a passage closely takes time, so only the best are read, and the one that has the most of the words.
    best = [hit for hit in found.hits[:_READ_CLOSELY] if hit.score >= found.hits[0].score - _FAR_BELOW]
    hits = {hit.passage.id: hit for hit in [*best, *sorted(found.hits, key=lambda hit: -hit.coverage)[:1]]}
    lines = await read_lines(ctx, [hit.passage for hit in hits.values()]) if hits else []
    texts = [[line.text for line in lines if line.passage.id == each] for each in hits]
    compared = await ctx.library.compare(question, found.weights, texts) if lines else None
    closeness = dict(zip(lines, (score for each in compared for score in each), strict=True)) if compared else {}
    # A word that stands in every one of these sentences does not tell them apart.
    local = {
        term: weight * math.log(1 + len(lines) / (1 + sum(term in line.terms for line in lines)))
        for term, weight in found.weights.items()
    }
    # With no model to judge meaning, the words count for more.
    pairs, trust = _pairs(question), 1 if closeness else 2

    # The rarest word is most often what tells the question from a like one.
    rarest = max(
        {term for line in lines for term in line.terms} & found.weights.keys(),
        key=lambda term: (found.weights[term], term),
        default="",
    )
    with_rarest = {line.passage.id for line in lines if rarest in line.terms | line.context}

    def score(line: Line) -> float:
        context = line.context | (line.before.terms if line.before and not line.is_terse else frozenset())
        adds_nothing = line.terms <= found.weights.keys() and not line.introduced and line.role != "question"
        return (
            _PASSAGE * hits[line.passage.id].score
            + _MEANING * closeness.get(line, 0)
            + trust * _WORDS * _share(local, line.terms)
            + trust * _CONTEXT * (1 + (line.leans or line.is_terse)) * _share(found.weights, context - line.terms)
            + _PHRASES * len(pairs & _pairs(line.text)) / max(len(pairs), 1)
            + _SHAPE
            * (1 + line.is_terse)
            * bool(asking.answer_shape(question, " ".join(each.text for each in (line, *line.introduced))))
            + 2 * (line.is_terse and found.weights.keys() <= line.terms | line.context)
            - 3 * (line.passage.id not in with_rarest)
            - 3 * adds_nothing
            - 2 * (line.role in ("question", "figure", "signpost", "objective", "footnote"))
        )

    scores = dict(sorted(((line, score(line)) for line in lines), key=lambda scored: -scored[1]))
    return Candidates(question, found, scores, closeness)


async def answer(ctx: Context, page: Page, candidates: Candidates, *, must_be_sure: bool = False) -> bool:
    """Quotes the answer. False, with nothing quoted, where there seems to be none."""
    question, best = candidates.question, candidates.best
    page.note(candidates.found.notices, candidates.found.respelt)
    if candidates.is_noted:
        page.quote(candidates.likeliest(_ANSWER_WORDS // 2, within=1))
        return True
    line, span = await read(ctx, page, asking.as_question(question), candidates.likeliest(_READ_WORDS, within=6))
    is_short = not asking.REASONING.search(question) and not asking.YES_OR_NO.match(question)
    if span is None:
        answered = not must_be_sure
    elif asking.YES_OR_NO.match(question):
        # No span says yes or no, so here the reader's doubt means nothing.
        answered = span.margin > 0 or candidates.closeness.get(best, candidates.held(best)) >= _SETTLES
    else:
        answered = span.margin > (_SURE_MARGIN if must_be_sure else _DOUBTFUL_MARGIN / (1 if is_short else 2))
    if not answered:
        return False
    # Its spans for "why" and "how" are often wrong, and "yes" is no span.
    stress = span.text if span and is_short and span.margin > _SURE_MARGIN and len(span.text.split()) <= 8 else ""
    first = line if stress and line else best
    stress = stress if candidates.held(first) >= _STRESSED_SHARE else ""
    chosen = candidates.likeliest(_ANSWER_WORDS, first)
    if line and span and span.margin > 0 and line not in chosen:
        chosen[len(first.run()) : 0] = line.run()
    if length(chosen) < _ANSWER_WORDS / 2 and (following := first.after) and following.teaches and not first.is_terse:
        chosen.insert(chosen.index(first) + 1, following)
    page.quote(chosen, stress=stress)
    return True


async def read(ctx: Context, page: Page, question: str, lines: Sequence[Line]) -> tuple[Line | None, Span | None]:
    """Where the trained reader finds the answer, if there is a reader."""
    passages = [line.passage.id for line in lines]
    ordered = sorted(set(lines), key=lambda line: (passages.index(line.passage.id), line.part.start))
    finding = await ctx.library.find_answer(question, [line.text for line in ordered])
    page.notices += finding.notices
    return ordered[finding.span.sentence] if finding.span else None, finding.span


def _share(weights: Mapping[str, float], held: frozenset[str]) -> float:
    return sum(weight for term, weight in weights.items() if term in held) / (sum(weights.values()) or 1)


def _pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(map(stem, words(text))))
