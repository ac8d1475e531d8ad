"""Choosing what to ask: sound questions on the topic, the weightiest terms first, spread over the material."""

import random
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from studybus.contracts.artifacts import Form, QuizQuestion
from studybus.contracts.parts import Sentence
from studybus.contracts.tasks import QuizTask
from studybus.text.questions import question_fault
from studybus.text.words import query_terms, terms
from studybus_services.quiz import forms
from studybus_services.quiz.offline.bank import Bank
from studybus_services.quiz.offline.candidate import Candidate
from studybus_services.quiz.offline.glossary import Entry
from studybus_services.quiz.offline.stems import KEY_TERM
from studybus_services.quiz.scope import Scope, place_of

LEAST_QUALITY = 0.25
LEAST_ON_A_TOPIC = 0.5
"""A topic soon runs out, and its weakest questions would then make up most of the quiz."""
SURE_TERM = 0.5
"""The importance from which another term is worth asking beside a topic that is soon dealt with."""
AT_LENGTH = 24
"""In sentences that name the topic. They count double if a heading names it too."""
LEAST_AT_LENGTH = 0.4
LAST_RESORT = 5
ASKED_BEFORE = 100


class Selection:
    def __init__(self, bank: Bank, scope: Scope, task: QuizTask, seed: str) -> None:
        self._bank, self._scope, self._task = bank, scope, task
        self._size = forms.size(task)
        self._chance = random.Random(seed)
        self._topic = frozenset(query_terms(task.topic or ""))
        self._topic |= frozenset(terms(" ".join(scope.material.respelt.values())))
        self._topic -= frozenset(terms(" ".join(scope.material.respelt)))
        self._focus = [wanted for phrase in task.focus if (wanted := set(terms(phrase)))]
        # A topic such as a chapter's name or "the causes of the war" is no one thing that a sentence must name.
        self._subject = bank.glossary.entry_for(self._topic)
        said = [frozenset(terms(passage.text)) for passage in scope.passages]
        self._is_named = bool(self._topic) and 2 * sum(self._topic <= each for each in said) >= len(said)

    def questions(self) -> list[QuizQuestion]:
        """The best first. Those of earlier quizzes come only when nothing else is left."""
        waiting = {form: self._worths(form) for form in self._forms()}
        taken: list[Candidate] = []
        asked: list[Form] = []
        while not forms.is_full(self._task, [each.question for each in taken]):
            mix = {form: share for form, share in self._scope.mix.items() if waiting[form]}
            # An exam's time is filled with other forms, where those of the past paper run out.
            if not (mix := mix or {form: 1 for form in waiting if waiting[form]}):
                break
            asked.append(forms.next_form(mix, asked))
            worths = waiting[asked[-1]]
            sections = Counter(place_of(self._bank.glossary.passages[each.part.passage]) for each in taken)
            best = max(worths, key=lambda each: worths[each] - self._crowding(each, taken, sections))
            taken.append(best)
            enough_dates = 3 * sum(each.is_a_date for each in taken) >= self._size
            for form, others in waiting.items():
                waiting[form] = {
                    each: worth
                    for each, worth in others.items()
                    if not self._is_spent(each, best) and not (each.is_a_date and enough_dates)
                }
        return [each.question for each in taken]

    def _forms(self) -> Iterable[Form]:
        return forms.MINUTES if self._task.minutes and not self._task.forms else self._scope.mix

    def _worths(self, form: Form) -> dict[Candidate, float]:
        passages, gentle = {passage.id for passage in self._scope.passages}, self._task.difficulty == "easy"
        return {
            candidate: self._worth(candidate) + bearing + 0.1 * self._chance.random() - LAST_RESORT * (not is_sound)
            for candidate in self._bank.candidates(form, passages, gentle=gentle)
            if (
                (is_sound := self._is_sound(candidate)) or (self._own_passages and candidate.quality >= LEAST_AT_LENGTH)
            )
            and (bearing := self._bearing(candidate)) is not None
            and not question_fault(candidate.question)
        }

    def _is_sound(self, candidate: Candidate) -> bool:
        entry = candidate.entry
        if not (self._subject or self._is_named):
            return candidate.quality >= LEAST_QUALITY
        if entry and entry is self._subject:
            return True  # Only its best question is taken.
        least = KEY_TERM if self._own_passages else SURE_TERM
        return candidate.quality >= LEAST_ON_A_TOPIC + 2 * max(0, least - entry.importance if entry else 0)

    def _bearing(self, candidate: Candidate) -> float | None:
        """How squarely it is on the topic. None where it is not, or where the quiz's title would give its key away."""
        if not self._topic:
            return 0
        passage = self._bank.glossary.passages[candidate.part.passage]
        headings = [set(terms(heading)) for heading in (passage.section or "").split(" > ")]
        if (entry := candidate.entry) and self._subject and entry.names & self._subject.names:
            return None if candidate.asks_for_term or entry is not self._subject else 2.5
        question = candidate.question
        holding = [each for each in question.options or [question.key] if self._names_topic(each)]
        if question.options and holding == [question.key]:
            return None
        if self._topic <= candidate.shown | (entry.words if entry else set()):
            return 1
        # A title that only lists the term among others does not put its whole chapter on that topic.
        above = any(self._topic == each or (self._topic < each and not self._subject) for each in headings)
        is_detail = entry and self._subject and self._weight(entry) < KEY_TERM
        if (above or self._topic <= headings[-1]) and not is_detail:
            return 0.3 * (self._topic <= headings[-1])
        is_key_term = entry and entry.is_defined and not is_detail and entry.importance >= KEY_TERM
        if entry and passage.id in self._own_passages:
            return min(self._own_passages[passage.id], 4) / 2 - 3.5 - LAST_RESORT * (not is_key_term)
        return None if self._is_named or self._subject else self._scope.material.relevance.get(passage.id, 1) - 1

    @cached_property
    def _own_passages(self) -> Counter[str]:
        """How often each names a topic that the material treats at length."""
        said = [each.passage for each in self._bank.glossary.parts.of(Sentence) if self._names_topic(each.text)]
        has_heading = any(self._names_topic(each.section or "") for each in self._scope.passages)
        return Counter(said if len(said) * (1 + has_heading) >= AT_LENGTH else [])

    def _names_topic(self, text: str) -> bool:
        return self._topic <= set(terms(text))

    def _worth(self, candidate: Candidate) -> float:
        question, earlier = candidate.question, self._scope.earlier
        passage = self._bank.glossary.passages[candidate.part.passage]
        worth = candidate.quality + 2 * (self._weight(candidate.entry) if candidate.entry else 0.1)
        about = candidate.shown | set(terms(f"{question.key} {passage.section or ''}"))
        worth += 3 * any(wanted <= about for wanted in self._focus) + self._scope.is_weak(passage)
        if not candidate.asks_for_term:
            worth += {"easy": -0.2, "medium": 0, "mixed": 0.1, "hard": 0.25}[self._task.difficulty]
        worth -= 2 * earlier.quoted(question.citations[0].quote) + 0.6 * earlier.answered_with(question.key)
        return worth - 0.1 * (passage.id in earlier.passages) - ASKED_BEFORE * earlier.asked(question.question)

    def _weight(self, entry: Entry) -> float:
        """Notes list their key terms. A chapter defines its own in prose, and lists only details."""
        return entry.importance / 3 if entry.definitions[0].cue == "listed" and self._is_prose else entry.importance

    @cached_property
    def _is_prose(self) -> bool:
        cues = Counter(each.definitions[0].cue for each in self._bank.glossary.entries)
        return cues["stated"] + cues["named"] > 2 * cues["listed"]

    def _crowding(self, candidate: Candidate, taken: list[Candidate], sections: Counter[tuple[str, str]]) -> float:
        """A short quiz can afford to spread, and to name no key of another question."""
        named = sum(each.names(candidate) or candidate.names(each) for each in taken if each.entry is not self._subject)
        neighbours = sections[place_of(self._bank.glossary.passages[candidate.part.passage])]
        # A long one cannot afford to spend other terms' meanings as wrong options.
        return (neighbours + min(named, 2)) / self._size + len(candidate.reveals) * self._size / 200

    def _is_spent(self, candidate: Candidate, taken: Candidate) -> bool:
        same = candidate is taken or candidate.question.question == taken.question.question
        shares_meanings = candidate.entry in taken.reveals or taken.entry in candidate.reveals
        # The topic's own meaning is always asked, whichever others stand beside it.
        spoilt = shares_meanings and self._subject not in (candidate.entry, taken.entry)
        return same or spoilt or candidate.clashes(taken)
