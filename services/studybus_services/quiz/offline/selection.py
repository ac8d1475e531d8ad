"""Choosing what to ask: sound questions on the topic, the weightiest terms first, spread over the material."""

import math
from collections.abc import Iterable, Iterator

from studybus.contracts.artifacts import Form, QuizQuestion
from studybus.contracts.parts import Exercise
from studybus.contracts.tasks import QuizTask
from studybus.text.words import terms
from studybus_services.quiz import forms
from studybus_services.quiz.offline.bank import Bank
from studybus_services.quiz.offline.candidate import Candidate
from studybus_services.quiz.offline.topic import Topic
from studybus_services.quiz.scope import Place, Scope, place_of

FOR_A_KEY_TERM = 0.5
"""A weak question is asked only for the sake of a likely key term: so much less will do for the likeliest."""
WILL_DO = 0.4
NONSENSE = 0.15
ASKED_BEFORE = 100
_FOR_MEANINGS = {"easy": -0.4, "medium": -0.2, "mixed": 0.1, "hard": 0.25}


class Selection:
    def __init__(self, bank: Bank, scope: Scope, task: QuizTask) -> None:
        self._bank, self._scope, self._task = bank, scope, task
        self._size = forms.size(task)
        self.last_resorts: list[QuizQuestion] = []
        self._weak: list[Candidate] = []
        """They are asked only to bring a quiz up to half of its count."""
        self.topic = Topic(task.topic, bank, scope)
        self._focus = [wanted for phrase in task.focus if (wanted := set(terms(phrase)))]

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
            if best := next((each for each in waiting[form] if not any(map(each.clashes, taken))), None):
                taken.append(best)
                asked.append(form)
            else:
                del waiting[form]
        for each in [] if self.topic.is_one_thing or task.minutes or not taken else self._weak:
            if len(taken) < task.count // 2 and not any(map(each.clashes, taken)):
                taken.append(each)
                self.last_resorts.append(each.question)
        return [each.question for each in taken]

    def _ranked(self, form: Form) -> Iterator[Candidate]:
        gentle, topic = self._task.difficulty == "easy", self.topic
        subject = topic.subject if form == "choice" and topic.is_one_thing else None
        own = self._bank.choices_on(subject, gentle=gentle) if subject else []
        beside = self._bank.candidates(form, gentle=gentle, topic=topic.words) if topic.is_one_thing else []
        every = self._worths([*self._bank.candidates(form, gentle=gentle), *own, *beside])
        worths = {each: worth for each, worth in every.items() if self._will_do(each)}
        self._weak += sorted((each for each in every if each not in worths), key=lambda each: -every[each])
        if topic.is_one_thing and not worths:
            matchings = self._worths(self._bank.matchings(subject)) if subject else {}
            # One weak question is better than none, unless its options are nonsense.
            weak = {each: worth for each, worth in every.items() if each.quality > NONSENSE or form != "choice"}
            weak |= {each: worth for each, worth in matchings.items() if not weak or topic.is_served_by(each)}
            for best in sorted(weak, key=lambda each: -weak[each])[:1]:
                self.last_resorts.append(best.question)
                yield best
        # Each term yields a little for every better one in its section and document, most of all in a short quiz.
        better: dict[Place | str, dict[object, int]] = {}
        homes = {each: self._bank.glossary.passages[each.part.passage] for each in worths}
        is_mixed = len({home.document_id for home in homes.values()}) > 1
        for each in sorted(worths, key=lambda each: -worths[each]):
            places: list[Place | str] = [place_of(homes[each]), *[homes[each].document_id] * 2 * is_mixed]
            for place in places:
                ranks = better.setdefault(place, {})
                worths[each] -= min(ranks.setdefault(each.entry or each, len(ranks)), 3) / self._size
        yield from sorted(worths, key=lambda each: -worths[each])

    def _worths(self, candidates: Iterable[Candidate]) -> dict[Candidate, float]:
        passages = {passage.id for passage in self._scope.passages}
        return {
            each: self._worth(each) + bearing
            for each in candidates
            if each.part.passage in passages and (bearing := self.topic.bearing(each)) is not None
        }

    def _will_do(self, candidate: Candidate) -> bool:
        if self.topic.is_one_thing:
            return self.topic.is_served_by(candidate)
        # Notes have few terms, and a weak question is better there than none.
        in_notes = candidate.entry is not None and self._bank.glossary.is_in_notes(candidate.part)
        return candidate.quality >= (NONSENSE if in_notes else WILL_DO - FOR_A_KEY_TERM * self._weight(candidate))

    def _weight(self, candidate: Candidate) -> float:
        if candidate.entry:
            return self._bank.weights[candidate.entry]
        return 1 if isinstance(candidate.part, Exercise) else 0.09  # The material's own question comes first.

    def _worth(self, candidate: Candidate) -> float:
        question, earlier = candidate.question, self._scope.earlier
        passage = self._bank.glossary.passages[candidate.part.passage]
        worth = 2 * candidate.quality + 0.8 * math.log(self._weight(candidate) + 0.01)
        if self._focus:
            about = candidate.shown | set(terms(f"{question.key} {passage.section or ''}"))
            worth += 3 * any(wanted <= about for wanted in self._focus)
        worth += self._scope.is_weak(passage) + _FOR_MEANINGS[self._task.difficulty] * (not candidate.asks_for_term)
        worth -= 2 * earlier.quoted(question.citations[0].quote) + 0.6 * earlier.answered_with(question.key)
        return worth - 0.1 * (passage.id in earlier.passages) - ASKED_BEFORE * earlier.asked(question.question)
