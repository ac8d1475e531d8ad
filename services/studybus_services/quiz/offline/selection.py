"""Choosing what to ask: sound questions on the topic, the weightiest terms first, spread over the material."""

import math
import re
from collections.abc import Iterable, Iterator

from studybus.agents.treatment import is_heading_for
from studybus.contracts.artifacts import Form, QuizQuestion
from studybus.contracts.parts import Exercise
from studybus.contracts.tasks import QuizTask
from studybus.text.words import holds_name, query_terms, terms
from studybus_services.quiz import forms
from studybus_services.quiz.offline.bank import LIKELY_KEY_TERM, Bank
from studybus_services.quiz.offline.candidate import Candidate
from studybus_services.quiz.offline.glossary import IN_NOTES
from studybus_services.quiz.scope import Place, Scope, place_of

LEAST_QUALITY = 0
LEAST_WITH_WEIGHT = 0.2
"""A weak question is asked only for the sake of a likely key term."""
LEAST_ON_THE_TOPIC = 0.25
"""What the topic itself means is worth asking with easier wrong options."""
ASKED_BEFORE = 100
SECTIONS_OF_A_CHAPTER = 3
_FOR_MEANINGS = {"easy": -0.4, "medium": -0.2, "mixed": 0.1, "hard": 0.25}


class Selection:
    def __init__(self, bank: Bank, scope: Scope, task: QuizTask) -> None:
        self._bank, self._scope, self._task = bank, scope, task
        self._size = forms.size(task)
        self.last_resorts: list[QuizQuestion] = []
        self._weak: list[Candidate] = []
        """They are asked only to bring a quiz up to half of its count."""
        self._topic = frozenset(query_terms(task.topic or ""))
        self._topic |= frozenset(terms(" ".join(scope.material.respelt.values())))
        self._topic -= frozenset(terms(" ".join(scope.material.respelt)))
        self._focus = [wanted for phrase in task.focus if (wanted := set(terms(phrase)))]
        # A topic such as a chapter's name or "the causes of the war" is no one thing that a sentence must name.
        self._subject = bank.glossary.entry_for(self._topic, task.topic or "")
        said = [frozenset(terms(passage.text)) for passage in scope.passages]
        is_named = bool(self._topic) and 2 * sum(self._topic <= each for each in said) >= len(said)
        self._is_one_thing = (is_named or self._subject is not None) and not self._is_a_chapter()

    @property
    def lacks_its_subject(self) -> bool:
        """Whether the topic is one thing, of which no definition was found."""
        return self._is_one_thing and not (self._subject and self._subject.is_defined)

    def questions(self) -> list[QuizQuestion]:
        """The best first. Those of earlier quizzes come only when nothing else is left."""
        task, taken, asked = self._task, list[Candidate](), list[Form]()
        waiting = {
            form: self._ranked(form) for form in (forms.MINUTES if task.minutes and not task.forms else self._scope.mix)
        }
        while waiting and not forms.is_full(task, [each.question for each in taken]):
            # An exam's time is filled with other forms, where those of the past paper run out.
            mix = {form: share for form, share in self._scope.mix.items() if form in waiting}
            form = forms.next_form(mix or dict.fromkeys(waiting, 1), asked)
            if best := next((each for each in waiting[form] if self._goes_with(each, taken)), None):
                taken.append(best)
                asked.append(form)
            else:
                del waiting[form]
        for each in [] if self._is_one_thing or task.minutes or not taken else self._weak:
            if len(taken) < task.count // 2 and self._goes_with(each, taken):
                taken.append(each)
                self.last_resorts.append(each.question)
        return [each.question for each in taken]

    def _is_a_chapter(self) -> bool:
        """Whether the topic is the title over several sections, all of which are then on it."""
        paths = {tuple((passage.section or "").split(" > ")[:2]) for passage in self._scope.passages}
        return sum(self._topic == set(terms(path[0])) for path in paths if path[1:]) >= SECTIONS_OF_A_CHAPTER

    def _goes_with(self, candidate: Candidate, taken: list[Candidate]) -> bool:
        enough_numbers = candidate.is_a_number and 3 * sum(each.is_a_number for each in taken) >= self._size
        return not enough_numbers and not any(map(candidate.clashes, taken))

    def _ranked(self, form: Form) -> Iterator[Candidate]:
        gentle, is_narrow = self._task.difficulty == "easy", form == "choice" and self._is_one_thing
        own = self._bank.choices_on(self._subject, gentle=gentle) if is_narrow and self._subject else []
        beside = self._bank.mentions(self._topic, form, gentle=gentle) if self._is_one_thing else []
        every = self._worths([*self._bank.candidates(form, gentle=gentle), *own, *beside])
        worths = {each: worth for each, worth in every.items() if self._will_do(each)}
        self._weak += sorted((each for each in every if each not in worths), key=lambda each: -every[each])
        if self._is_one_thing and not worths:
            # One weak question is better than none.
            for best in sorted(every, key=lambda each: -every[each])[:1]:
                self.last_resorts.append(best.question)
                yield best
        # Each term yields a little for every better one in its section. A short quiz can afford to spread the most.
        better: dict[Place, dict[object, int]] = {}
        for each in sorted(worths, key=lambda each: -worths[each]):
            ranks = better.setdefault(place_of(self._bank.glossary.passages[each.part.passage]), {})
            worths[each] -= min(ranks.setdefault(each.entry or each, len(ranks)), 3) / self._size
        yield from sorted(worths, key=lambda each: -worths[each])

    def _worths(self, candidates: Iterable[Candidate]) -> dict[Candidate, float]:
        passages = {passage.id for passage in self._scope.passages}
        return {
            each: self._worth(each) + bearing
            for each in candidates
            if each.part.passage in passages and (bearing := self._bearing(each)) is not None
        }

    def _will_do(self, candidate: Candidate) -> bool:
        weight = self._bank.weights[candidate.entry] if candidate.entry else 0
        if self._is_one_thing:
            if self._subject and candidate.entry is self._subject:
                return candidate.quality >= LEAST_ON_THE_TOPIC
            least = LIKELY_KEY_TERM if self._is_named_by(candidate) else IN_NOTES
            if candidate.is_a_number or (candidate.entry and candidate.entry.home.cue == "listed" and weight < least):
                return candidate.is_sound and self._is_in_its_section(candidate)
            return candidate.is_sound and (candidate.entry is None or weight >= least)
        return candidate.quality >= LEAST_QUALITY and candidate.quality + weight >= LEAST_WITH_WEIGHT

    def _bearing(self, candidate: Candidate) -> float | None:
        """How squarely it is on the topic. None where it is not, or where the quiz's title would give its key away."""
        if not self._topic:
            return 0
        passage, entry, question = (
            self._bank.glossary.passages[candidate.part.passage],
            candidate.entry,
            candidate.question,
        )
        if entry and self._subject and entry.names & self._subject.names:
            return None if candidate.asks_for_term or entry is not self._subject else 4
        if candidate.asks_for_term and entry and entry.words <= self._topic:
            return None
        if [each for each in question.options if self._topic <= set(terms(each))] == [question.key]:
            return None
        if self._is_named_by(candidate):
            return 1
        if self._is_in_its_section(candidate):
            return 0.3
        # A title that only lists the term among others does not put its whole chapter on that topic.
        headings = [set(terms(heading)) for heading in (passage.section or "").split(" > ")]
        is_detail = entry and self._subject and self._is_one_thing and self._bank.weights[entry] < IN_NOTES
        if not is_detail and any(
            self._topic == each or (self._topic < each and not self._subject) for each in headings
        ):
            return 0.3 * (self._topic <= headings[-1])
        return None if self._is_one_thing else self._scope.material.relevance.get(passage.id, 1) - 1

    def _is_in_its_section(self, candidate: Candidate) -> bool:
        """A heading that lists it among other things does not say which part of the section is on it."""
        path = (self._bank.glossary.passages[candidate.part.passage].section or "").split(" > ")
        name = self._subject.name if self._subject else ""
        return any(
            holds_name(each, name) and is_heading_for(name, each) and not re.search(r", | and ", each.replace(name, ""))
            for each in (path[1:] if name else ())
        )

    def _is_named_by(self, candidate: Candidate) -> bool:
        if not self._subject:
            return self._topic <= candidate.shown | (candidate.entry.words if candidate.entry else set())
        # Stems would take "govern" for "government", and a list in brackets is only in passing.
        said = re.sub(r"\([^()]*,[^()]*\)", "", f"{candidate.question.question} {candidate.question.key}")
        return any(holds_name(said, name) for name in (self._subject.name, *self._subject.aliases))

    def _worth(self, candidate: Candidate) -> float:
        question, earlier = candidate.question, self._scope.earlier
        passage = self._bank.glossary.passages[candidate.part.passage]
        weight = self._bank.weights[candidate.entry] if candidate.entry else 0.02 if candidate.is_a_number else 0.09
        weight = 1 if isinstance(candidate.part, Exercise) else weight  # The material's own, with its answer.
        worth = candidate.quality + math.log(weight + 0.01)
        if self._focus:
            about = candidate.shown | set(terms(f"{question.key} {passage.section or ''}"))
            worth += 3 * any(wanted <= about for wanted in self._focus)
        worth += self._scope.is_weak(passage) + _FOR_MEANINGS[self._task.difficulty] * (not candidate.asks_for_term)
        worth -= 2 * earlier.quoted(question.citations[0].quote) + 0.6 * earlier.answered_with(question.key)
        return worth - 0.1 * (passage.id in earlier.passages) - ASKED_BEFORE * earlier.asked(question.question)
