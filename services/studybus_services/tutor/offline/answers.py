"""Which lines answer a question, and whether any does."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from studybus.agents.context import Context
from studybus.agents.lines import Line, length, read_lines
from studybus.contracts.library import Found, Role
from studybus.contracts.parts import Row
from studybus.exports.markdown import literal
from studybus.text.plain import heading_of
from studybus.text.words import holds_name, respell, stem, terms, text_terms, words
from studybus_services.tutor.offline import asking
from studybus_services.tutor.offline.markdown import Page
from studybus_services.tutor.offline.setting_out import ANSWER_WORDS, only_announces, set_out

_PASSAGES, _READ_CLOSELY, _FAR_BELOW = 10, 5, 0.3
_READ_WORDS, _A_SHORT_TABLE = 130, 8
_WORTH_READING, _SAYS_THE_SAME, _SETTLES = 0.25, 0.58, 0.6
_STRESSED, _PLAIN, _SURE, _DOUBTFUL = 8, 6, 4, -4
_MOSTLY_RIGHT, _MISFIT = 5, 5
"""To questions in students' own words, about four answers in five are right above these odds, and half below."""
_WORTH_SHOWING, _ALL_BUT_A_WORD = 0.3, 0.85
UNSURE = "This may only come near to what you asked. Check that it answers your question."
NO_YES_OR_NO = "Saying yes or no needs a language model. These are the nearest sentences, and may not settle it."
_OF_THE_EXAM = re.compile(r"(?i)\b(?:exam|test|midterm|final)")
_DENIES = re.compile(r"\b(?:not?|never|cannot|without|neither|nor)\b|n['’]t\b|≠", re.IGNORECASE)


class Reading(NamedTuple):
    """Where the trained reader finds the answer, and the log-odds that it is one."""

    odds: float
    line: Line
    text: str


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
        """One line may answer though its passage, as a whole, is about something else, as a page of notes always is."""
        is_jotted = bool(self.scores) and self.best.is_terse and self.held(self.best) > 1 / 3
        is_close = max(self.closeness.values(), default=0) >= _SAYS_THE_SAME
        return is_jotted or is_close or (self.found.on_topic and bool(self.scores))

    @property
    def is_near(self) -> bool:
        """A question in everyday words shares few with its answer, which may then still be among the nearest."""
        return bool(self.scores) and any((hit.similarity or 0) >= _WORTH_SHOWING for hit in self.found.hits)

    @property
    def is_noted(self) -> bool:
        """Whether a line of notes, a row or a formula plainly fits, so that the reader need not be asked."""
        fits = asking.answer_shape(self.question, self.best.text) is not False
        return self.best.is_terse and fits and self.held(self.best) > 0.65

    def held(self, line: Line) -> float:
        """The share of the question's words, by weight, that the line holds with what it takes as read."""
        weights = {term: self.found.weights[term] for term in self.found.weights.keys() - asking.facets(self.question)}
        return _share(weights, _context(line, weights).union(_spelt_out(line, weights), *(x.terms for x in line.run())))

    def unnamed(self, line: Line) -> list[str]:
        """The things asked about that a note's or a formula's passage never names. The reader would not notice."""
        if not (line.is_terse or line.introduced):
            return []
        passage = line.passage
        named = {*text_terms(f"{passage.document} {passage.section or ''} {passage.text}")}
        named |= _spelt_out(line, self.found.weights)
        typed = {meant: word for word, meant in self.found.respelt.items()}
        # Whatever has a section to itself is a thing, wherever it stands in the question.
        titles = [set(terms(heading_of(hit.passage.section))) for hit in self.found.hits]
        things = [*(x for x in words(self.question) if {stem(x)} in titles), *asking.things_in(self.question)]
        return [typed.get(word, word) for word in things if not named.issuperset(terms(word))]

    def likeliest(self, budget: int, first: Line | None = None, within: float = 4) -> list[Line]:
        chosen = (first or self.best).run()
        # Where the material itself asks the question, as a FAQ does, the answer follows.
        if chosen[-1].role == "question" and chosen[-1].after:
            chosen += chosen[-1].after.run()
        for line, score in self.scores.items():
            # A page of notes is one passage, whose lines have little to do with one another.
            is_apart = line.is_terse or line.passage.document_id != chosen[0].passage.document_id
            is_near = self.scores[self.best] - score <= within / (1 + is_apart)
            is_near = is_near and line.passage.course == chosen[0].passage.course
            is_a_reminder = line.role == "question" or (line.is_terse and line.role == "signpost")
            if is_near and length(chosen) < budget - 6 and not is_a_reminder:
                chosen += [each for each in line.run() if all(each.text != other.text for other in chosen)]
        # "Is X the antidote for Y?" is half answered by the row that holds X, and needs Y's too.
        beside = [line for line in self.scores if line.passage is chosen[0].passage and line.role == "row"]
        named = [line for line in beside if chosen[0].role == "row" and is_row_for(line, self.question)]
        return list(dict.fromkeys([*chosen, *named])) if named else self._with_whole_column(chosen, beside)

    def _with_whole_column(self, chosen: list[Line], rows: Sequence[Line]) -> list[Line]:
        """Asked about a column, and about no row by its name, one row would pass for the answer."""
        first = chosen[0].part
        if not isinstance(first, Row) or self.found.weights.keys().isdisjoint(terms(" ".join(first.header[1:]))):
            return chosen
        table = sorted((x for x in rows if x.part.paragraph == first.paragraph), key=lambda x: x.part.start)
        return [*table, *(line for line in chosen if line not in table)] if len(table) <= _A_SHORT_TABLE else chosen


def is_row_for(line: Line, asked: str) -> bool:
    return isinstance(line.part, Row) and holds_name(asked, line.part.cells[0])


async def look_up(ctx: Context, question: str, role: Role = "material") -> Candidates:
    found = await ctx.library.search(question, _PASSAGES, roles=[role])
    question, weights = respell(question, found.respelt), found.weights
    # Reading a passage closely takes time, so only the best are read, and those that have the most of the words.
    best = [hit for hit in found.hits[:_READ_CLOSELY] if hit.score >= found.hits[0].score - _FAR_BELOW]
    fullest = [hit for hit in found.hits if hit.coverage == max(each.coverage for each in found.hits)]
    hits = {hit.passage.id: hit for hit in [*best, *fullest[:2]]}
    lines = await read_lines(ctx, [hit.passage for hit in hits.values()]) if hits else []
    texts = [[line.text for line in lines if line.passage.id == each] for each in hits]
    compared = await ctx.library.compare(question, weights, texts) if lines else None
    closeness = dict(zip(lines, (score for each in compared for score in each), strict=True)) if compared else {}
    # A word that stands in every one of these sentences does not tell them apart.
    local = {t: w * math.log(1 + len(lines) / (1 + sum(t in line.terms for line in lines))) for t, w in weights.items()}
    pairs = _pairs(question)
    named = {line.heading for line in lines if line.is_terse and weights.keys() & terms(line.heading)[:1]}

    def score(line: Line) -> float:
        """A sum of log-odds. With no model to judge meaning, the words count for more."""
        context, trust = _context(line, weights), 1 if closeness else 2
        fits = asking.answer_shape(question, " ".join(each.text for each in (line, *line.introduced)))
        return (
            5.5 * hits[line.passage.id].score
            + 11 * closeness.get(line, 0)
            + 3 * trust * _share(local, line.terms)
            + 2 * trust * (1 + (line.leans or line.is_terse)) * _share(weights, context - line.terms)
            + 3 * len(pairs & _pairs(line.text)) / max(len(pairs), 1)
            + 1.5 * (1 + line.is_terse) * bool(fits)
            + 2 * _is_note_on(line, weights)
            - 4 * (line.is_terse and bool(named) and line.heading not in named and not _is_note_on(line, weights))
            - 3 * (line.terms <= weights.keys() and not line.introduced and line.role != "question")
            - 2 * (line.role in ("question", "figure", "signpost", "objective", "footnote"))
        )

    scores = dict(sorted(((line, score(line)) for line in lines), key=lambda scored: -scored[1]))
    return Candidates(question, found, scores, closeness)


async def answer(ctx: Context, page: Page, candidates: Candidates) -> bool:
    """Quotes the answer, or warns of what only looks like one. False, with nothing quoted, where there is neither."""
    question, best = candidates.question, candidates.best
    page.note(candidates.found.notices, candidates.found.respelt)
    if best.is_terse and best.role == "signpost" and not _OF_THE_EXAM.search(question):
        return False  # A reminder names a subject, and says nothing of it.
    if unnamed := candidates.unnamed(best):
        nearest = [x for x in candidates.likeliest(ANSWER_WORDS // 2, within=2) if x.passage is best.passage]
        page.doubt(f"This is the nearest in your material, but it does not name “{literal(unnamed[0])}”.", nearest)
        return True
    if candidates.is_noted:
        if _doubts_loose_cells(page, best):
            return True
        # Where it is the title that fits, the answer is all that stands under it.
        under = sorted(
            (line for line in candidates.scores if line.passage is best.passage and line.heading == best.heading),
            key=lambda x: x.part.start,
        )
        is_title = candidates.found.weights.keys() - asking.facets(question) <= set(terms(best.heading))
        are_notes = 2 * sum(line.is_terse for line in under) >= len(under)
        nearest = set_out(best, candidates.likeliest(ANSWER_WORDS // 2, within=2), question)
        page.quote(under[:12] if is_title and are_notes else nearest)
        page.notices += [UNSURE] * (candidates.held(best) < _ALL_BUT_A_WORD)
        return True
    # No span says yes or no, so there the reader's doubt means nothing.
    is_yes_or_no = bool(asking.YES_OR_NO.match(question))
    is_settled = is_yes_or_no and candidates.closeness.get(best, candidates.held(best)) >= _SETTLES
    is_settled = is_settled or only_announces(best, question)
    if is_settled or not (reading := await _read_likeliest(ctx, page, candidates)):
        reading = Reading(0, best, "")
    if reading.odds <= _DOUBTFUL:
        return False
    odds, first, span = reading
    if _doubts_loose_cells(page, first):
        return True
    chosen = set_out(first, candidates.likeliest(ANSWER_WORDS, first), question)
    # Its spans for "why" and "how" are often wrong.
    is_short = not asking.REASONING.search(question) and not is_yes_or_no and len(span.split()) < 9
    misfits = is_short and asking.answer_shape(question, f"is {span}") is False
    is_sure = odds - _MISFIT * (misfits + is_yes_or_no + (first.role == "figure")) > _MOSTLY_RIGHT
    is_stressed = is_short and is_sure and odds > _STRESSED and candidates.held(first) >= _SETTLES
    page.quote(chosen, stress=span * is_stressed, titled=len({line.passage.section for line in chosen}) > 1)
    page.notices += [] if is_sure else [NO_YES_OR_NO if is_yes_or_no else UNSURE]
    return True


async def is_surely_answered(ctx: Context, page: Page, candidates: Candidates) -> bool:
    """A question in other words than the material's may seem off its topic, and the reader still find its answer."""
    if not candidates.scores or candidates.held(candidates.best) < _WORTH_READING:
        return False
    reading = await read(ctx, page, candidates.question, candidates.best.run())
    return reading is not None and reading.odds > _SURE


async def _read_likeliest(ctx: Context, page: Page, candidates: Candidates) -> Reading | None:
    """The best line alone, then among the next best unless it plainly answers. The odds are weighed with ours."""
    question, best = candidates.question, candidates.best.run()
    # The reader cannot choose among notes.
    lines = [x for x in candidates.likeliest(_READ_WORDS, within=6) if x in best or not x.is_terse or x.leans]
    if not (alone := await read(ctx, page, question, best)):
        return None
    is_enough = alone.odds > _PLAIN or lines == best
    odds, line, span = alone if is_enough else await read(ctx, page, question, lines) or alone
    # Its odds swing with whatever stands beside the answer, so two readings of a line are better than either.
    odds = (2 * odds + alone.odds) / 3 if line in best else odds
    similarity = next(hit.similarity for hit in candidates.found.hits if hit.passage.id == line.passage.id)
    # The reader knows only prose and doubts notes, and it overlooks a "not" in the question.
    odds += 8 if line.is_terse else 0 if similarity is None else 20 * (similarity - 0.55)
    return Reading(odds - 6 * bool(_DENIES.search(question) and not _DENIES.search(line.text)), line, span)


async def read(ctx: Context, page: Page, asked: str, lines: Sequence[Line]) -> Reading | None:
    """None where there is no reader."""
    passages = [line.passage.id for line in lines]
    ordered = sorted(set(lines), key=lambda line: (passages.index(line.passage.id), line.part.start))
    texts = [line.text + "." * line.is_terse for line in ordered]
    # To the reader, a name without its capital or its accents is another word.
    names = {"".join(words(name)): name for text in texts for name in re.findall(r"(?<=\w )[^\W\d_a-z]\w+", text)}
    finding = await ctx.library.find_answer(asking.as_question(respell(asked, names)), texts)
    page.notices += finding.notices
    return Reading(span.margin, ordered[span.sentence], span.text) if (span := finding.span) else None


def _doubts_loose_cells(page: Page, line: Line) -> bool:
    """Under no header, nothing says which amount is which."""
    is_loose = isinstance(line.part, Row) and not line.part.header and "\n" in line.part.quote
    if is_loose:
        page.doubt("This is from a table that has lost its columns. Look at it in the document.", [line])
    return is_loose


def _is_note_on(line: Line, asked: Collection[str]) -> bool:
    """A note opens with its subject."""
    return line.is_terse and any(term in asked for term in terms(line.text)[:1])


def _spelt_out(line: Line, asked: Collection[str]) -> set[str]:
    """Notes drop the middle of a word, as in "govt"."""
    jotted = [".*".join(term) for term in line.terms if line.is_terse and term.isalpha() and 1 < len(term) < 5]
    return {term for term in asked if any(re.fullmatch(short, term) for short in jotted)}


def _context(line: Line, asked: Collection[str]) -> frozenset[str]:
    """Its heading, and the line before. A note goes on from that only to leave out the rest of a shared name."""
    if not line.is_terse:
        return line.context.union(line.before.terms if line.before else ())
    return line.context.union(terms(line.before.text)[1:2] if line.before and _is_note_on(line, asked) else ())


def _share(weights: Mapping[str, float], held: frozenset[str]) -> float:
    return sum(weight for term, weight in weights.items() if term in held) / (sum(weights.values()) or 1)


def _pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(map(stem, words(text))))
