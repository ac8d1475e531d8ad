"""Choosing what to ask: the weightiest terms first, each once, spread over the material."""

import heapq
import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from studybus.contracts.artifacts import QuizQuestion
from studybus.contracts.library import Passage
from studybus.contracts.tasks import QuizTask
from studybus.text.questions import question_fault, repeats
from studybus.text.words import terms
from studybus_services.quiz.earlier import Earlier
from studybus_services.quiz.extraction.claims import find_claims, wrong_endings
from studybus_services.quiz.extraction.glossary import Glossary
from studybus_services.quiz.extraction.layout import from_boxes, from_slides
from studybus_services.quiz.extraction.likeness import SORTS, Likeness, subject_of
from studybus_services.quiz.extraction.options import OptionFinder, Options
from studybus_services.quiz.extraction.relations import Relations
from studybus_services.quiz.extraction.statements import Statement, read_statements
from studybus_services.quiz.extraction.stems import Stem, names_its_key, stems_for
from studybus_services.quiz.extraction.terms import Term
from studybus_services.quiz.paper import new_question, with_spares

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

BEST_APPEAL = 1.05
LEAST_WEIGHT = 1.0
WORDS_A_QUESTION = 120
LEAST_CLAIM_APPEAL = 0.36
WEAKER = "The last questions are weaker: your material has few more sentences that make good ones."
ASKED_BEFORE = 1000


class Selection:
    """`relevance` holds the passages that may be asked about. The others only supply wrong options."""

    def __init__(
        self, passages: Sequence[Passage], relevance: Mapping[str, float], task: QuizTask, earlier: Earlier, seed: str
    ) -> None:
        self._task, self._earlier, self._relevance = task, earlier, relevance
        self._topic = set(terms(task.topic or ""))
        self._focus = [wanted for phrase in task.focus if (wanted := set(terms(phrase)))]
        glossary = Glossary(read_statements(passages))
        self._relations = Relations(glossary)
        self._statements = glossary.statements
        usable = (term for term in glossary.terms.values() if term.kind not in ("modifier", "place"))
        known = sorted(dict.fromkeys(usable), key=lambda term: -term.weight)
        self._chance = chance = random.Random(seed)
        stems = (*self._from_sentences(known), *from_boxes(glossary), *from_slides(glossary))
        self._worth = {
            stem: self._merit(stem) + 0.4 * chance.random()
            for stem in stems
            if stem.quality > 0
            and stem.evidence[0].passage.id in relevance
            and not names_its_key(stem, self._relations)
        }
        leading = dict.fromkeys(stem.term for stem in sorted(self._worth, key=lambda stem: -self._worth[stem]))
        keys = list(leading)[: 30 + 3 * task.count]
        heads = {term.key[-1] for term in keys}
        kin = [term for term in known if term.in_family and (term.key[-1] in heads or "of" in term.key)]
        years = [term for term in known if term.kind == "year"][:20]
        self._pool = list(dict.fromkeys([*keys, *known[: 60 + 2 * task.count], *kin[:60], *years]))
        self.to_embed = [*map(subject_of, self._pool), *SORTS]
        """`questions` wants a vector for each."""

    def _from_sentences(self, known: Sequence[Term]) -> Iterator[Stem]:
        for term in known:
            uses = [use for use in term.in_text if use.statement.passage.id in self._relevance]
            if term.weight >= LEAST_WEIGHT:
                for mention in sorted(uses, key=lambda use: (not use.statement.definitions, not use.is_subject))[:12]:
                    yield from stems_for(mention, self._relations)

    def questions(self, vectors: "NDArray[np.float32] | None") -> tuple[list[QuizQuestion], list[str]]:
        """The best first, with spares, and those of earlier quizzes last. Also what to tell the learner of them."""
        finder = OptionFinder(Likeness(self._pool, vectors, self._relations), self._relations)
        count, used = self._task.count, set[Statement]()
        chosen: list[QuizQuestion] = []
        old: list[QuizQuestion] = []
        for question in self._best_first(finder, used):
            if not question_fault(question) and not repeats(question, chosen):
                (old if self._earlier.asked(question.question) else chosen).append(question)
            if len(chosen) == with_spares(count):
                break
        chosen += old[: max(0, count - len(chosen))]
        sound = len(chosen)
        # Thin material is better served by a short quiz, but a long text should fill the count.
        words = sum(len(each.tokens) for each in self._statements if self._relevance.get(each.passage.id, -1) > 0)
        for stem, options in self._in_order(finder, _is_passable) if sound < count <= words // WORDS_A_QUESTION else ():
            question = _question(stem, options)
            if used.isdisjoint(stem.evidence) and not question_fault(question) and not repeats(question, chosen):
                chosen.append(question)
            if len(chosen) == count:
                break
        return chosen, [WEAKER] * (len(chosen) > sound)

    def _best_first(self, finder: OptionFinder, used: set[Statement]) -> Iterator[QuizQuestion]:
        """Questions on the material's own terms, then on its other claims, and last on whatever it names."""
        weaker: list[tuple[Stem, Options]] = []
        for stem, options in self._in_order(finder, _is_sound):
            if _is_strong(stem, options):
                used.update(stem.evidence)
                yield _question(stem, options)
            else:
                weaker.append((stem, options))
        yield from self._from_claims(used)
        for stem, options in weaker:
            if used.isdisjoint(stem.evidence):
                used.update(stem.evidence)
                yield _question(stem, options)

    def _from_claims(self, used: set[Statement]) -> Iterator[QuizQuestion]:
        claims = find_claims(self._statements)
        open_to_ask = [claim for claim in claims if self._relevance.get(claim.statement.passage.id, -1) > 0]
        ranked = []
        for claim in self._chance.sample(open_to_ask, min(len(open_to_ask), 200)):
            wrong, appeal = wrong_endings(claim, claims)
            if appeal >= LEAST_CLAIM_APPEAL:
                ranked.append((appeal + 0.1 * self._bearing(claim.statement), claim, wrong))
        for _, claim, wrong in sorted(ranked, key=lambda each: -each[0]):
            statement = claim.statement
            if all(_share(statement.stems, other.stems) < 0.8 for other in used):
                used.add(statement)
                yield new_question(
                    claim.stem, claim.predicate, wrong, statement.text, [statement.passage.cite(statement.quote)]
                )

    def _in_order(
        self, finder: OptionFinder, accepts: Callable[[Stem, Options], bool]
    ) -> Iterator[tuple[Stem, Options]]:
        # A stem's score only falls as others are taken, so it need be worked out only when it reaches the top.
        pool = set(self._pool)
        queue = [(-worth, place, stem) for place, (stem, worth) in enumerate(self._worth.items()) if stem.term in pool]
        heapq.heapify(queue)
        # A short quiz can pick the questions with the best options; a long one must reach every weighty term.
        slope, most_for_appeal = (5, 2.2) if self._task.count > 15 else (12, 6)
        found: dict[Stem, Options | None] = {}
        taken: list[Stem] = []
        sections: Counter[str | None] = Counter()
        while queue:
            promised, place, stem = heapq.heappop(queue)
            if any(self._repeats(stem, other) for other in taken):
                continue
            if stem not in found:
                found[stem] = finder.find(stem, gentle=self._task.difficulty == "easy")
            options = found[stem]
            if options is None or not accepts(stem, options):
                continue
            same = self._relations.synonyms(stem.term)
            score = self._worth[stem] - min(slope * max(0, BEST_APPEAL - options.weakest), most_for_appeal)
            score -= 1.5 * sum(other.term.kind == stem.term.kind == "year" for other in taken)
            score -= 6 * sum(other.term in same for other in taken)
            score -= (0.05 if self._topic else 2 / self._task.count) * sections[stem.mention.statement.passage.section]
            if score < -promised - 1e-9:
                heapq.heappush(queue, (-score, place, stem))
                continue
            taken.append(stem)
            sections[stem.mention.statement.passage.section] += 1
            yield stem, options

    def _repeats(self, stem: Stem, other: Stem) -> bool:
        """Whether one would answer the other."""
        if stem.text == other.text:
            return True
        mine, theirs = stem.evidence[-1], other.evidence[-1]
        if stem.term in self._relations.synonyms(other.term):
            name = frozenset(terms(stem.term.name))
            return _share(mine.stems - name, theirs.stems - name) > (0.3 if stem.defines and other.defines else 0.5)
        if set(stem.evidence) & set(other.evidence):
            return "gap" in (stem.form, other.form)
        return _share(mine.stems, theirs.stems) > 0.85

    def _bearing(self, statement: Statement) -> float:
        """How squarely a sentence is on the topic and the focus."""
        bearing = 3 * self._relevance[statement.passage.id]
        heading = set(terms((statement.passage.section or "").rpartition(" > ")[2]))
        if self._topic:
            bearing += 2 * (self._topic <= statement.stems) + 2.5 * (self._topic <= heading)
        return bearing + 9 * any(wanted <= statement.stems or wanted <= heading for wanted in self._focus)

    def _merit(self, stem: Stem) -> float:
        term = stem.term
        merit = min(term.weight, 5) + 1.6 * stem.quality + self._bearing(stem.evidence[-1])
        merit -= 1.5 * (term.kind == "concept" and not (term.is_taught or term.in_family or stem.defines))
        if stem.form == "meaning":
            merit += {"easy": -1, "medium": 0.5, "mixed": 1.1, "hard": 2}[self._task.difficulty]
        elif not stem.defines:
            merit += {"easy": -0.7, "medium": 0, "mixed": 0.8, "hard": 1.4}[self._task.difficulty]
        if self._earlier.asked(stem.text):
            return merit - ASKED_BEFORE
        return merit - 6 * self._earlier.quoted(stem.quote) - 1.5 * self._earlier.answered_with(term.name)


def _is_strong(stem: Stem, options: Options) -> bool:
    term = stem.term
    if stem.defines and stem.quality >= 2.1 and term.is_taught:
        return options.appeal >= 0.6 or (term.weight >= 4 and stem.quality >= 2.6)
    is_known = term.is_taught or term.in_family or term.weight >= 1.8 or stem.mention.is_coined
    return is_known and term.kind != "year" and options.appeal >= 0.7 and stem.quality >= 1


def _is_sound(stem: Stem, options: Options) -> bool:
    return stem.quality >= 0.7 and options.appeal >= (0.45 if stem.defines and stem.term.weight >= 2 else 0.6)


def _is_passable(_stem: Stem, options: Options) -> bool:
    return options.appeal >= 0.3


def _share(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / max(1, min(len(one), len(other)))


def _question(stem: Stem, options: Options) -> QuizQuestion:
    said = " ".join(statement.text for statement in stem.evidence if not statement.is_heading)
    explanation = f"{stem.mention.text}: {said}" if stem.mention.statement.is_heading else said
    return new_question(stem.text, options.key, options.wrong, explanation, [stem.evidence[0].passage.cite(stem.quote)])
