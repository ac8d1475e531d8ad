"""Choosing what to ask: the weightiest terms first, each once, spread over the material."""

import heapq
import itertools
import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from studybus.contracts.artifacts import QuizQuestion
from studybus.contracts.library import Passage
from studybus.contracts.tasks import QuizTask
from studybus.text.questions import question_fault, repeats
from studybus.text.words import terms
from studybus_services.quiz.earlier import Earlier
from studybus_services.quiz.offline.completions import Completions
from studybus_services.quiz.offline.distractors import OptionFinder, Options
from studybus_services.quiz.offline.glossary import Glossary
from studybus_services.quiz.offline.layout import from_boxes, from_slides
from studybus_services.quiz.offline.likeness import SORTS, Likeness, subject_of
from studybus_services.quiz.offline.relations import Relations
from studybus_services.quiz.offline.statements import Statement, read_statements, share
from studybus_services.quiz.offline.stems import Stem, names_its_key, stems_for
from studybus_services.quiz.offline.terms import Term
from studybus_services.quiz.paper import new_question, with_spares

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

BEST_APPEAL = 1.05
BEST_MEANING_APPEAL = 0.7
LEAST_WEIGHT = 1.0
LONG_QUIZ = 15
WORDS_A_QUESTION = 70
LEAST_CLAIM_APPEAL = 0.3
LAST_CLAIM_APPEAL = 0.1
WEAKER = "The last ones are weaker: your material has few more sentences to ask about."
ASKED_BEFORE = 1000


class Selection:
    """`relevance` holds the passages that may be asked about. The others only supply wrong options."""

    def __init__(
        self, passages: Sequence[Passage], relevance: Mapping[str, float], task: QuizTask, earlier: Earlier, seed: str
    ) -> None:
        self._task, self._earlier, self._relevance = task, earlier, relevance
        self._topic = set(terms(task.topic or ""))
        self._topic_proper = set(terms((task.topic or "").partition("(")[0]))
        self._focus = [wanted for phrase in task.focus if (wanted := set(terms(phrase)))]
        glossary = Glossary(read_statements(passages))
        self._relations = Relations(glossary)
        self._statements = glossary.statements
        usable = (term for term in glossary.terms.values() if term.kind not in ("modifier", "place"))
        known = sorted(dict.fromkeys(usable), key=lambda term: -term.weight)
        chance = random.Random(seed)
        stems = (*self._from_sentences(known), *from_boxes(glossary), *from_slides(glossary))
        self._worth = {
            stem: self._merit(stem) + 0.4 * chance.random()
            for stem in stems
            if stem.quality > 0
            and stem.evidence[0].passage.id in relevance
            and not names_its_key(stem, self._relations)
            and (stem.form == "meaning" or not self._is_the_topic(stem.term))
        }
        leading = dict.fromkeys(stem.term for stem in sorted(self._worth, key=lambda stem: -self._worth[stem]))
        keys = list(leading)[: 30 + 3 * task.count]
        heads = {term.key[-1] for term in keys}
        kin = [term for term in known if term.in_family and (term.key[-1] in heads or "of" in term.key)]
        years = [term for term in known if term.kind == "year"][:20]
        self._pool = list(dict.fromkeys([*keys, *known[: 60 + 2 * task.count], *kin[:60], *years]))
        self._completions = Completions(self._statements, self._pool, relevance.keys(), self._bearing, chance)
        self.to_embed = [*map(subject_of, self._pool), *SORTS]
        """`questions` wants a vector for each."""

    def _is_the_topic(self, term: Term) -> bool:
        """The quiz's title would give such a key away."""
        names = (set(terms(each.name)) for each in self._relations.synonyms(term)) if self._topic else ()
        named = [name for name in names if name <= self._topic]
        return 2 * len(set().union(*named)) > len(self._topic) or self._topic_proper in named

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
        # Thin material is better served by a short quiz, but a long text should fill the count, and a spare or two.
        words = sum(len(each.tokens) for each in self._statements if each.passage.id in self._relevance)
        wanted = min(count + 2, words // WORDS_A_QUESTION)
        for question in self._last_resorts(finder, used) if sound < wanted else ():
            if not question_fault(question) and not repeats(question, chosen):
                chosen.append(question)
            if len(chosen) == wanted:
                break
        return chosen, [WEAKER] * (sound < min(count, len(chosen)))

    def _best_first(self, finder: OptionFinder, used: set[Statement]) -> Iterator[QuizQuestion]:
        """Each term that has good options, then the other weighty terms, the text's claims, and whatever is left."""
        weighty: list[tuple[Stem, Options]] = []
        again: list[tuple[Stem, Options]] = []
        weaker: list[tuple[Stem, Options]] = []
        met: set[Term] = set()
        strayed = False
        for stem, options in self._in_order(finder, _is_sound):
            is_new, is_strong = stem.term not in met, _is_strong(stem, options)
            if not strayed and not self._topic <= stem.evidence[-1].stems:
                strayed = True
                yield from itertools.islice(self._completions.about(self._topic, used), 2)
            if is_new and is_strong:
                if stem.evidence[-1] in used and strayed:
                    continue
                used.update(stem.evidence)
                yield _question(stem, options)
            elif is_new and self._task.count > LONG_QUIZ and _is_weighty(stem):
                weighty.append((stem, options))
            else:
                (again if is_strong and not options.odd else weaker).append((stem, options))
                continue
            met |= self._relations.synonyms(stem.term)
        yield from _unused((*weighty, *again), used)
        yield from self._completions.best_first(used, LEAST_CLAIM_APPEAL)
        yield from _unused((each for each in weaker if not each[0].mention.is_coined), used)
        # Telling one set of initials from another says little of what was understood.
        if initials := [each for each in weaker if each[0].mention.is_coined]:
            yield from self._completions.best_first(used, LAST_CLAIM_APPEAL)
            yield from _unused(initials, used)

    def _last_resorts(self, finder: OptionFinder, used: set[Statement]) -> Iterator[QuizQuestion]:
        yield from self._completions.best_first(used, LAST_CLAIM_APPEAL)
        yield from _unused(self._in_order(finder, _is_passable), used)

    def _in_order(
        self, finder: OptionFinder, accepts: Callable[[Stem, Options], bool]
    ) -> Iterator[tuple[Stem, Options]]:
        # A stem's score only falls as others are taken, so it need be worked out only when it reaches the top.
        pool = set(self._pool)
        queue = [(-worth, place, stem) for place, (stem, worth) in enumerate(self._worth.items()) if stem.term in pool]
        heapq.heapify(queue)
        # A short quiz can pick the questions with the best options; a long one must reach every weighty term.
        care = 1.0 if self._task.count > LONG_QUIZ else 1.7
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
            best = BEST_MEANING_APPEAL if stem.form == "meaning" else BEST_APPEAL
            score = self._worth[stem] - care * min(4 * max(0, best - options.weakest), 1.8)
            score -= care * _oddness(stem, options)
            score -= 4 / self._task.count * sum(other.form == stem.form == "meaning" for other in taken)
            score -= 1.5 * sum(other.term.kind == stem.term.kind == "year" for other in taken)
            score -= 0.15 * care * sum(other.term.key[-1] == stem.term.key[-1] for other in taken) * (not self._topic)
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
            return share(mine.stems - name, theirs.stems - name) > (0.3 if stem.defines and other.defines else 0.5)
        if set(stem.evidence) & set(other.evidence):
            return "gap" in (stem.form, other.form)
        return share(mine.stems, theirs.stems) > 0.85

    def _bearing(self, statement: Statement) -> float:
        """How squarely a sentence is on the topic and the focus."""
        bearing = 3 * self._relevance[statement.passage.id]
        heading = set(terms((statement.passage.section or "").rpartition(" > ")[2]))
        if self._topic:
            bearing += 3 * (self._topic <= statement.stems) + 2.5 * (self._topic <= heading)
        return bearing + 9 * any(wanted <= statement.stems or wanted <= heading for wanted in self._focus)

    def _merit(self, stem: Stem) -> float:
        term = stem.term
        merit = min(term.weight, 5) + 1.6 * stem.quality + self._bearing(stem.evidence[-1])
        merit -= 1.5 * (term.kind == "concept" and not (term.is_taught or term.in_family or stem.defines))
        if stem.form == "meaning":
            merit += {"easy": -1.5, "medium": 0, "mixed": 0.6, "hard": 1.5}[self._task.difficulty]
            merit += 5 * self._is_the_topic(term)
        elif not stem.defines:
            merit += {"easy": -0.7, "medium": 0, "mixed": 0.8, "hard": 1.4}[self._task.difficulty]
        if self._earlier.asked(stem.text):
            return merit - ASKED_BEFORE
        return merit - 6 * self._earlier.quoted(stem.quote) - 1.5 * self._earlier.answered_with(term.name)


def _unused(found: Iterable[tuple[Stem, Options]], used: set[Statement]) -> Iterator[QuizQuestion]:
    for stem, options in found:
        if used.isdisjoint(stem.evidence):
            used.update(stem.evidence)
            yield _question(stem, options)


def _oddness(stem: Stem, options: Options) -> float:
    """One option of another kind spoils a list of terms, and shows less among descriptions."""
    return options.odd + (0.3 if stem.form == "meaning" else 1.8) * (options.odd > 0)


def _is_strong(stem: Stem, options: Options) -> bool:
    term = stem.term
    if stem.form == "meaning":
        return term.is_taught
    if stem.defines and stem.quality >= 2.1 and term.is_taught:
        return options.appeal >= 0.6 or (term.weight >= 4 and stem.quality >= 2.6)
    is_known = (term.is_taught or term.in_family or term.weight >= 1.8) and not stem.mention.is_coined
    return is_known and not options.odd and term.kind != "year" and options.appeal >= 0.7 and stem.quality >= 1


def _is_weighty(stem: Stem) -> bool:
    is_subject_matter = stem.term.kind in ("concept", "name") and not stem.mention.is_coined
    return is_subject_matter and stem.quality >= 1.5 and (stem.defines or stem.term.weight >= 2)


def _is_sound(stem: Stem, options: Options) -> bool:
    if stem.form == "meaning":
        return options.weakest >= 0.25
    return stem.quality >= 0.7 and options.appeal >= (0.45 if stem.defines and stem.term.weight >= 2 else 0.6)


def _is_passable(_stem: Stem, options: Options) -> bool:
    return options.appeal >= 0.15


def _question(stem: Stem, options: Options) -> QuizQuestion:
    said = " ".join(statement.text for statement in stem.evidence if not statement.is_heading)
    explanation = f"{stem.mention.text}: {said}" if stem.mention.statement.is_heading else said
    return new_question(stem.text, options.key, options.wrong, explanation, [stem.evidence[0].passage.cite(stem.quote)])
