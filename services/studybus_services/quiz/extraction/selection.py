"""Choosing what to ask: the weightiest terms first, each once, spread over the material."""

import heapq
import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from studybus.contracts.artifacts import QuizQuestion
from studybus.contracts.library import Passage
from studybus.contracts.tasks import QuizTask
from studybus.text.questions import question_fault, repeats
from studybus.text.words import terms
from studybus_services.quiz.earlier import Earlier
from studybus_services.quiz.extraction.glossary import Glossary, Term
from studybus_services.quiz.extraction.options import OptionFinder, Options
from studybus_services.quiz.extraction.relations import Relations
from studybus_services.quiz.extraction.statements import read_statements
from studybus_services.quiz.extraction.stems import Stem, stems_for
from studybus_services.quiz.paper import new_question

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

BEST_APPEAL = 1.0
LEAST_APPEAL = 0.15
LEAST_QUALITY = 0.8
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
        known = sorted(glossary.terms.values(), key=lambda term: -term.weight)
        chance = random.Random(seed)
        self._worth: dict[Stem, float] = {}
        for term in known:
            if term.kind == "modifier":
                continue
            uses = [use for use in term.mentions if use.statement.passage.id in relevance]
            for mention in sorted(uses, key=lambda use: (not use.statement.definitions, not use.is_subject))[:12]:
                for stem in stems_for(mention, self._relations):
                    if stem.quality >= LEAST_QUALITY:
                        self._worth[stem] = self._merit(stem) + 0.4 * chance.random()
        leading = dict.fromkeys(stem.term for stem in sorted(self._worth, key=lambda stem: -self._worth[stem]))
        keys = list(leading)[: 30 + 3 * task.count]
        self.pool: list[Term] = list(dict.fromkeys([*keys, *known[: 80 + 2 * task.count]]))
        """The terms that may be options. `questions` wants a vector for each."""

    def questions(self, vectors: "NDArray[np.float32] | None", wanted: int) -> list[QuizQuestion]:
        """The best first. Those of earlier quizzes come last."""
        chosen: list[QuizQuestion] = []
        for stem, options in self._in_order(OptionFinder(self.pool, vectors, self._relations)):
            question = _question(stem, options)
            if not question_fault(question) and not repeats(question, chosen):
                chosen.append(question)
            if len(chosen) == wanted:
                break
        return chosen

    def _in_order(self, finder: OptionFinder) -> Iterator[tuple[Stem, Options]]:
        # A stem's score only falls as others are taken, so it need be worked out only when it reaches the top.
        pool = set(self.pool)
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
            if options is None or options.appeal < LEAST_APPEAL:
                continue
            same = self._relations.synonyms(stem.term)
            score = self._worth[stem] - 2.5 * max(0, BEST_APPEAL - options.appeal)
            score -= 4.5 * sum(other.term in same for other in taken)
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
        mine, theirs = stem.mention.statement, other.mention.statement
        if stem.term in self._relations.synonyms(other.term):
            return (stem.defines and other.defines) or _share(mine.stems, theirs.stems) > 0.5
        if mine is theirs:
            return not (stem.form != "gap" and other.form != "gap")
        return _share(mine.stems, theirs.stems) > 0.85

    def _merit(self, stem: Stem) -> float:
        statement, passage = stem.mention.statement, stem.mention.statement.passage
        merit = min(stem.term.weight, 5.5) + 1.3 * stem.quality + 3 * self._relevance[passage.id]
        heading = set(terms((passage.section or "").rpartition(" > ")[2]))
        if self._topic:
            merit += 2 * (self._topic <= statement.stems) + 2.5 * (self._topic <= heading)
        merit += 4 * any(wanted <= statement.stems or wanted <= heading for wanted in self._focus)
        if stem.form == "meaning":
            merit += {"easy": -1, "medium": 0.5, "mixed": 1, "hard": 1.6}[self._task.difficulty]
        elif not stem.defines:
            merit += {"easy": -0.7, "medium": 0, "mixed": 0.8, "hard": 1.4}[self._task.difficulty]
        if self._earlier.asked(stem.text):
            return merit - ASKED_BEFORE
        return merit - 6 * self._earlier.quoted(stem.quote) - 1.5 * self._earlier.answered_with(stem.term.name)


def _share(one: frozenset[str], other: frozenset[str]) -> float:
    return len(one & other) / max(1, min(len(one), len(other)))


def _question(stem: Stem, options: Options) -> QuizQuestion:
    statement = stem.mention.statement
    said = f"{stem.opens_with.text} {statement.text}" if stem.opens_with else statement.text
    return new_question(stem.text, options.key, options.wrong, said, [statement.passage.cite(stem.quote)])
