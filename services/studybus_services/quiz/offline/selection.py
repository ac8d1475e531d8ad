"""Choosing what to ask: sound questions on the topic, the weightiest terms first, spread over the material."""

import math
from collections import defaultdict

from studybus.contracts.artifacts import Form, QuizQuestion
from studybus.contracts.parts import Sentence
from studybus.contracts.tasks import QuizTask
from studybus.text.words import terms
from studybus_services.quiz import forms
from studybus_services.quiz.offline.bank import Bank
from studybus_services.quiz.offline.candidate import Candidate
from studybus_services.quiz.offline.topic import Topic
from studybus_services.quiz.scope import Scope, place_of

SOUND, FOR_ITS_MEANING, IN_NOTES = 0.45, 0.4, 0.15
WORTH_KNOWING = 0.2
"""Beside a topic, questions on terms of less weight are mostly trivial or on no term at all."""
ASKED_BEFORE = 100
ONLY_USED = 1.5
"""A gap in a sentence that does not define its term has a second right option several times as often."""
_FOR_MEANINGS = {"easy": -0.4, "medium": -0.2, "mixed": 0.1, "hard": 0.25}


class Selection:
    def __init__(self, bank: Bank, scope: Scope, task: QuizTask) -> None:
        self._bank, self._glossary, self._scope, self._task = bank, bank.glossary, scope, task
        self.topic = Topic(task.topic, bank.glossary, scope)
        self._focus = [wanted for phrase in task.focus if (wanted := set(terms(phrase)))]

    def questions(self) -> tuple[list[QuizQuestion], list[QuizQuestion]]:
        """The best first, and those of earlier quizzes last. Then the weak ones that make up the least of a quiz."""
        task, taken, asked = self._task, list[Candidate](), list[Form]()
        every = {x: self._ranked(x) for x in (forms.MINUTES if task.minutes and not task.forms else self._scope.mix)}
        waiting = {form: filter(self._is_sound, ranked) for form, ranked in every.items()}
        while waiting and not forms.is_full(task, [each.question for each in taken]):
            # An exam's time is filled with other forms, where those of the past paper run out.
            mix = {form: share for form, share in self._scope.mix.items() if form in waiting}
            form = forms.next_form(mix or dict.fromkeys(waiting, 1), asked)
            if best := next((each for each in waiting[form] if not any(map(each.clashes, taken))), None):
                taken.append(best)
                asked.append(form)
            else:
                del waiting[form]
        least = 1 if self.topic.is_one_thing else task.count // 2 if taken and not task.minutes else 0
        for each in (each for ranked in every.values() for each in ranked):
            if len(taken) < least and not any(map(each.clashes, taken)):
                taken.append(each)
        return [each.question for each in taken[: len(asked)]], [each.question for each in taken[len(asked) :]]

    def _ranked(self, form: Form) -> list[Candidate]:
        gentle, topic = self._task.difficulty == "easy", self.topic
        every = [*self._bank.candidates(form, gentle), *self._bank.on_topic(topic.kinds, topic.naming, form, gentle)]
        # Where written questions will do, those are better.
        every += self._bank.by_title() if [*self._scope.mix] == ["choice"] and not self._task.minutes else []
        worths = {each: self._worth(each) + bearing for each in every if (bearing := topic.bearing(each)) is not None}
        # Each term yields a little for every better one in its section and document, most of all in a short quiz.
        better, size = defaultdict[object, dict[object, int]](dict), forms.size(self._task)
        is_mixed = len({passage.document_id for passage in self._scope.passages}) > 1
        for each in sorted(worths, key=lambda each: -worths[each]):
            home = self._glossary.passages[each.part.passage]
            title = each.part.lead if isinstance(each.part, Sentence) and not each.stem else None
            for ranks in (better[place_of(home), title], *[better[home.document_id]] * 2 * is_mixed):
                worths[each] -= min(ranks.setdefault(each.stem.entry if each.stem else each, len(ranks)), 3) / size
        return sorted(worths, key=lambda each: -worths[each])

    def _is_sound(self, candidate: Candidate) -> bool:
        # A remark on a term is no description of it, and is often as true of others.
        is_a_remark = candidate.stem and not (candidate.asks_for_term or candidate.stem.defines)
        if is_a_remark or self.topic.gives_away(candidate):
            return False
        # Notes have few terms, and a question with easy options is better there than none.
        if not candidate.stem or (candidate.part.kind == "term" and self._glossary.is_in_notes(candidate.part)):
            return candidate.quality >= IN_NOTES
        if not self.topic.is_one_thing:
            # A quiz on a chapter is to cover its terms, so less will do for the likeliest.
            return candidate.quality >= SOUND - 1.2 * self._weight(candidate)
        if candidate.stem.entry is self.topic.subject:
            return candidate.quality >= FOR_ITS_MEANING
        is_worth_knowing = self._weight(candidate) >= WORTH_KNOWING or candidate.stem.entry.home.cue == "listed"
        return is_worth_knowing and min(candidate.quality, candidate.stem.quality) >= SOUND

    def _weight(self, candidate: Candidate) -> float:
        if candidate.stem:
            return self._glossary.weights[candidate.stem.entry]
        return 1 if candidate.part.kind == "exercise" else 0.09  # The material's own question comes first.

    def _worth(self, candidate: Candidate) -> float:
        question, earlier = candidate.question, self._scope.earlier
        passage = self._glossary.passages[candidate.part.passage]
        worth = 2 * candidate.quality + 1.1 * math.log(self._weight(candidate) + 0.01)
        worth -= 5 * self.topic.gives_away(candidate)
        worth -= ONLY_USED * bool(candidate.stem and not candidate.stem.defines)
        if self._focus:
            about = candidate.shown | set(terms(f"{question.key} {passage.section or ''}"))
            worth += 3 * any(wanted <= about for wanted in self._focus)
        worth += self._scope.is_weak(passage) + _FOR_MEANINGS[self._task.difficulty] * (not candidate.asks_for_term)
        worth -= 2 * earlier.quoted(question.citations[0].quote) + 0.6 * earlier.answered_with(question.key)
        return worth - 0.1 * (passage.id in earlier.passages) - ASKED_BEFORE * earlier.asked(question.question)
