"""The lines likeliest to answer a question, and those that complete one."""

import math
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from studybus.agents.context import Context
from studybus.agents.lines import Line, length, read_lines, terse_share
from studybus.contracts.library import Found, Role
from studybus.contracts.parts import Row, Sentence
from studybus.text.grammar import ARTICLES, PREPOSITIONS, may_be_in_term
from studybus.text.numbers import SPELT
from studybus.text.plain import heading_of
from studybus.text.words import holds_name, respell, stem, terms, text_terms, words
from studybus_services.tutor.offline import asking

_PASSAGES, _READ_CLOSELY, _FAR_BELOW = 10, 5, 0.3
_ALL_BUT_A_WORD = 0.85
_MOST_ITEMS, _MOST_OF_A_SERIES, _SHORT_LIST = 12, 170, 50
_NOUNS = re.compile(rf"(?i)\b(?:{'|'.join(ARTICLES | PREPOSITIONS - {'to'})}) (?=(.*))")
_RANKS = re.compile(r"(?i)\b(?:the|is|are) (?:most|least|best|worst|[a-z]{3,}est)\b")
_COUNTED = re.compile(rf"\b{SPELT} (?:[\w-]+ )??([a-z]+s)\b")


@dataclass(frozen=True)
class Candidates:
    question: str
    search: Found
    scores: dict[Line, float]
    """The best first."""

    @property
    def best(self) -> Line:
        return next(iter(self.scores))

    @property
    def on_topic(self) -> bool:
        """One line may answer though its passage, as a whole, is about something else, as a page of notes always is."""
        holds_enough = bool(self.scores) and self.held(self.best) > (1 / 3 if self.best.is_terse else 0.8)
        return holds_enough or (bool(self.scores) and self.search.on_topic)

    @property
    def wanted(self) -> dict[str, float]:
        """The weights of the words that an answer should hold."""
        facets = asking.FACETS.union(*map(terms, asking.MEASURE.findall(self.question)))
        return {term: weight for term, weight in self.search.weights.items() if term not in facets}

    @property
    def is_noted(self) -> bool:
        """Whether a line of notes, a row or a formula holds all that was asked, or all but a word."""
        return bool(self.scores) and self.best.is_terse and self.held(self.best) >= _ALL_BUT_A_WORD

    def held(self, line: Line) -> float:
        return _share(self.wanted, _context(line, self.wanted).union(*(each.terms for each in line.run())))

    def unnamed(self, line: Line) -> str | None:
        """A thing asked about that the line's passage never names, even in part. The reader would not notice."""
        typed = {meant: word for word, meant in self.search.respelt.items()}
        text = f"{line.passage.document} {line.passage.section or ''} {line.passage.text} {line.text}"
        lacking = self.wanted.keys() - text_terms(text) - _context(line, self.wanted)
        lacking = {x for x in lacking if not any(len(y) > 2 and x.startswith(y) for y in line.terms | line.context)}
        # A thing follows an article or a preposition, or has a section to itself.
        things = {word for rest in _NOUNS.findall(self.question) for word in takewhile(may_be_in_term, words(rest))}
        things |= {heading_of(hit.passage.section).casefold() for hit in self.search.hits}
        absent = [x for x in words(self.question) if x in things and stem(x) in lacking and not x.endswith("ed")]
        absent += [name for name in asking.lettered_names(self.question) if not holds_name(text, name)]
        return typed.get(absent[0], absent[0]) if absent else None

    def likeliest(self, budget: int, found: Sequence[Line] = (), within: float = 5) -> list[Line]:
        """Those that were `found`, or the best, and then the prose that comes near them."""
        chosen = (found[0] if found else self.best).run()
        # Where the material itself asks the question, as a FAQ does, the answer follows.
        if chosen[-1].role == "question" and chosen[-1].after:
            chosen += chosen[-1].after.run()
        for line in dict.fromkeys((*found, *self.scores)):
            # A page of notes is one passage, whose lines have little to do with one another.
            is_apart = line.passage.document_id != chosen[0].passage.document_id
            reach = 1.5 if line.is_terse or chosen[0].is_terse else within / (1 + is_apart)
            is_on_another = chosen[0].is_under_plain_title and line.heading != chosen[0].heading
            is_near = line in found or (self.scores[self.best] - self.scores[line] <= reach and not is_on_another)
            is_a_reminder = line.role == "question" or (line.is_terse and line.role == "signpost")
            if is_near and line.passage.course == chosen[0].passage.course and not is_a_reminder:
                whole = line.steps if line.is_terse and 0 < len(line.steps) <= _MOST_ITEMS else line.run()
                new = [each for each in whole if all(each.text != other.text for other in chosen)]
                chosen += new if length(chosen) < budget - 6 else []
        return chosen

    def set_out(self, found: Sequence[Line] = (), budget: int = 60) -> list[Line]:
        """The answer with its neighbours, then the rest, in reading order so that no steps change places."""
        if 0 < len(whole := self._list_around(first := found[0] if found else self.best)) <= _MOST_ITEMS:
            return whole
        if first.is_terse:
            return self._with_their_lists(self.likeliest(budget // 2, found))
        chosen, block, asked = self.likeliest(budget, found), first.run(), set(terms(self.question))
        while (before := block[0].before) and before in chosen and length([*before.run(), *block]) <= budget:
            if before.heading != first.heading:
                break
            block = [*before.run(), *block]
        while following := block[-1].after:
            # "It has four stages" comes with all four, where stages were asked for.
            is_a_series = any(stem(noun) in asked for line in block for noun in _COUNTED.findall(line.text))
            has_room = length(block) < _MOST_OF_A_SERIES if is_a_series else length([*chosen, *block]) < budget
            if following not in chosen and not (following.goes_on and following.teaches and has_room):
                break
            block.append(following)
        passages = [line.passage.id for line in chosen]
        return [*block, *sorted(chosen, key=lambda x: (passages.index(x.passage.id), x.part.start))]

    def _with_their_lists(self, chosen: list[Line]) -> list[Line]:
        """Some of a short list's items, in another order, would pass for the list."""
        whole: list[Line] = []
        for line in chosen:
            items = [x for x in self.scores if x.passage is line.passage and x.is_terse and _lead(x) == _lead(line)]
            is_asked_for = _lead(line).endswith(":") and not self.wanted.keys().isdisjoint(terms(_lead(line)))
            is_cut = _lead(line) and length(items) <= _SHORT_LIST and (is_asked_for or len({*items} & {*chosen}) > 1)
            in_order = sorted(items, key=lambda x: x.part.start)
            label = [x for x in self.scores if line in x.introduced and not x.is_item]
            whole += [*label, *(x for item in in_order for x in item.run())] if is_cut and line in items else [line]
        return list(dict.fromkeys(whole))

    def _list_around(self, line: Line) -> list[Line]:
        """One step, or one row or note under a title that was asked for, would pass for the whole."""
        beside = (x for x in self.scores if x.passage is line.passage and x.heading == line.heading)
        under = sorted((x for x in beside if x.role != "signpost"), key=lambda x: x.part.start)
        if not isinstance(line.part, Row):
            asked = {term for term in self.wanted if not term.isdigit()} or set(self.wanted)
            if asked <= set(terms(line.heading)) and (terse_share(under) > 0.5 or line.is_under_plain_title):
                return under
            label = next((x for x in under if line in x.introduced and not x.is_item and asked & x.terms), None)
            return label.run() if label and line.is_terse else line.steps * line.is_terse
        named = [x for x in under if isinstance(x.part, Row) and holds_name(self.question, x.part.cells[0])]
        asks_column = not self.wanted.keys().isdisjoint(terms(" ".join(line.part.header[1:])))
        needs_all = asks_column or _RANKS.search(self.question)
        return [line, *named] if named else [x for x in under if needs_all and x.role == "row"]


async def look_up(ctx: Context, question: str, role: Role = "material") -> Candidates:
    found = await ctx.library.search(question, _PASSAGES, roles=[role])
    question, weights = respell(question, found.respelt), found.weights
    # Reading a passage closely takes time, so only the best are read.
    hits = {hit.passage.id: hit for hit in found.hits[:_READ_CLOSELY] if hit.score >= found.hits[0].score - _FAR_BELOW}
    # A page of notes scores low even where one line has the question's very words.
    phrases = set(pairwise(terms(question)))
    worded = [hit for hit in found.hits if not phrases.isdisjoint(pairwise(terms(hit.passage.text)))]
    hits |= {hit.passage.id: hit for hit in worded[:2]}
    lines = await read_lines(ctx, [hit.passage for hit in hits.values()]) if hits else []
    lines = asking.without_namesakes(question, lines)
    texts = [[line.text for line in lines if line.passage.id == each] for each in hits]
    compared = await ctx.library.compare(question, weights, texts) if lines else None
    closeness = dict(zip(lines, (score for each in compared for score in each), strict=True)) if compared else {}
    # A word that stands in every one of these sentences does not tell them apart.
    local = {t: w * math.log(1 + len(lines) / (1 + sum(t in line.terms for line in lines))) for t, w in weights.items()}
    pairs, trust = _pairs(question), 1 if closeness else 2

    def score(line: Line) -> float:
        """A sum of log-odds. With no model to judge meaning, the words count for more."""
        return (
            5.5 * hits[line.passage.id].score
            + 15 * closeness.get(line, 0)
            + 3 * trust * _share(local, line.terms)
            + 2 * trust * (1 + line.leans + 2 * line.is_terse) * _share(weights, _context(line, weights) - line.terms)
            + 3 * len(pairs & _pairs(line.text)) / max(len(pairs), 1)
            + 2 * _is_note_on(line, weights)
            + 1.5 * (1 + line.is_terse) * any(asking.has_the_form(question, x.text) for x in (line, *line.introduced))
            - 2 * (line.role in ("question", "figure", "signpost", "objective", "footnote"))
        )

    return Candidates(question, found, dict(sorted(((x, score(x)) for x in lines), key=lambda each: -each[1])))


def _lead(line: Line) -> str:
    return (line.part.lead or "") if isinstance(line.part, Sentence) else ""


def _is_note_on(line: Line, asked: Collection[str]) -> bool:
    """A note opens with its subject."""
    return line.is_terse and any(term in asked for term in terms(line.text)[:1])


def _context(line: Line, asked: Collection[str]) -> frozenset[str]:
    """What it takes as read: its heading, and the line before. A note leaves out letters, or half of a shared name."""
    if not line.is_terse:
        return line.context.union(line.before.terms if line.before else ())
    clipped = [".*".join(term) for term in line.terms if term.isalpha() and 1 < len(term) < 5]
    shared = terms(line.before.text)[1:2] if line.before and _is_note_on(line, asked) else []
    return line.context.union(shared, (term for term in asked if any(re.fullmatch(each, term) for each in clipped)))


def _share(weights: Mapping[str, float], held: frozenset[str]) -> float:
    return sum(weight for term, weight in weights.items() if term in held) / (sum(weights.values()) or 1)


def _pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(map(stem, words(text))))
