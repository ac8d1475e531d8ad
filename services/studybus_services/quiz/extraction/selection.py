"""Choosing what to ask: the weightiest terms first, each once, spread over the material."""

import heapq
import itertools
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from studybus.contracts.artifacts import QuizQuestion
from studybus.contracts.library import Passage
from studybus.contracts.tasks import QuizTask
from studybus.text.questions import question_fault, repeats
from studybus.text.words import terms
from studybus_services.quiz.earlier import Earlier
from studybus_services.quiz.extraction.claims import find_claims, wrong_endings
from studybus_services.quiz.extraction.glossary import Glossary, Mention, Term
from studybus_services.quiz.extraction.likeness import SORTS, Likeness, subject_of
from studybus_services.quiz.extraction.options import OptionFinder, Options
from studybus_services.quiz.extraction.relations import Relations
from studybus_services.quiz.extraction.statements import Statement, read_statements
from studybus_services.quiz.extraction.stems import Stem, stem_under_heading, stem_under_label, stems_for
from studybus_services.quiz.paper import new_question

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

BEST_APPEAL = 1.0
LEAST_APPEAL = 0.45
LEAST_WEIGHT = 1.0
LEAST_QUALITY = 0.7
MOST_POINTS_A_SLIDE = 15
LEAST_CLAIM_APPEAL = 0.36
_STATEMENTS = frozenset({"law", "principle", "theorem", "rule", "hypothesis", "postulate"})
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
        stems = (*self._from_sentences(known), *self._from_boxes(glossary), *self._from_slides(glossary))
        self._worth = {
            stem: self._merit(stem) + 0.4 * chance.random() for stem in stems if stem.quality >= LEAST_QUALITY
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

    def _from_boxes(self, glossary: Glossary) -> Iterator[Stem]:
        for label, stated in itertools.pairwise(glossary.statements):
            is_box = label.is_heading and label.end and label.passage is stated.passage and stated.english
            for title in glossary.mentions[label][:1] if is_box and label.passage.id in self._relevance else ():
                if title.text == label.text and not _STATEMENTS.isdisjoint(title.term.key):
                    yield from stem_under_label(title, stated, self._relations)

    def _from_slides(self, glossary: Glossary) -> Iterator[Stem]:
        titles: dict[str | None, Mention] = {}
        sections: dict[str | None, list[Statement]] = defaultdict(list)
        for statement, mentions in glossary.mentions.items():
            if not statement.is_heading:
                sections[statement.passage.section].append(statement)
            elif (
                not statement.end
                and mentions
                and mentions[0].text == statement.text
                and mentions[0].term.key in glossary.terms
            ):
                titles[statement.passage.section] = mentions[0]
        said = Counter(statement.stems for statement in glossary.statements if statement.is_bullet)
        for section, title in titles.items():
            bullets = [each for each in sections[section] if each.is_bullet and each.passage.id in self._relevance]
            if len(sections[section]) < min(2 * len(bullets), MOST_POINTS_A_SLIDE):
                for bullet in bullets:
                    yield from stem_under_heading(title, bullet, self._relations) if said[bullet.stems] == 1 else ()

    def questions(self, vectors: "NDArray[np.float32] | None", wanted: int) -> list[QuizQuestion]:
        """The best first. Those of earlier quizzes come last."""
        chosen: list[QuizQuestion] = []
        old: list[QuizQuestion] = []
        for question in self._best_first(OptionFinder(Likeness(self._pool, vectors, self._relations), self._relations)):
            if not question_fault(question) and not repeats(question, chosen):
                (old if self._earlier.asked(question.question) else chosen).append(question)
            if len(chosen) == wanted:
                break
        return [*chosen, *old][:wanted]

    def _best_first(self, finder: OptionFinder) -> Iterator[QuizQuestion]:
        """Questions on the material's own terms, then on its other claims, and last on whatever it names."""
        weaker: list[tuple[Stem, Options]] = []
        used: set[Statement] = set()
        for stem, options in self._in_order(finder):
            if _is_strong(stem, options):
                used.update(stem.evidence)
                yield _question(stem, options)
            else:
                weaker.append((stem, options))
        yield from self._from_claims(used)
        yield from (_question(stem, options) for stem, options in weaker if used.isdisjoint(stem.evidence))

    def _from_claims(self, used: set[Statement]) -> Iterator[QuizQuestion]:
        claims = find_claims(self._statements)
        open_to_ask = [claim for claim in claims if self._relevance.get(claim.statement.passage.id, -1) > 0]
        ranked = []
        for claim in self._chance.sample(open_to_ask, min(len(open_to_ask), 200)):
            wrong, appeal = wrong_endings(claim, claims)
            if appeal >= LEAST_CLAIM_APPEAL:
                ranked.append((appeal + 0.1 * self._bearing(claim.statement), claim, wrong))
        for _, claim, wrong in sorted(ranked, key=lambda each: -each[0]):
            if (statement := claim.statement) not in used:
                used.add(statement)
                yield new_question(
                    claim.stem, claim.predicate, wrong, statement.text, [statement.passage.cite(statement.quote)]
                )

    def _in_order(self, finder: OptionFinder) -> Iterator[tuple[Stem, Options]]:
        # A stem's score only falls as others are taken, so it need be worked out only when it reaches the top.
        pool = set(self._pool)
        queue = [(-worth, place, stem) for place, (stem, worth) in enumerate(self._worth.items()) if stem.term in pool]
        heapq.heapify(queue)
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
            if options is None or options.appeal < LEAST_APPEAL + 0.15 * (not stem.defines or stem.term.weight < 2):
                continue
            same = self._relations.synonyms(stem.term)
            score = self._worth[stem] - min(6 * max(0, BEST_APPEAL - options.appeal), 2.4)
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
        return bearing + 4 * any(wanted <= statement.stems or wanted <= heading for wanted in self._focus)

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


def _share(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / max(1, min(len(one), len(other)))


def _question(stem: Stem, options: Options) -> QuizQuestion:
    said = " ".join(statement.text for statement in stem.evidence if not statement.is_heading)
    explanation = f"{stem.mention.text}: {said}" if stem.mention.statement.is_heading else said
    return new_question(stem.text, options.key, options.wrong, explanation, [stem.evidence[0].passage.cite(stem.quote)])
