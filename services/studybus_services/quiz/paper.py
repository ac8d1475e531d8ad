"""The quiz as the learner gets it: ids, the order of the options, and its text."""

import random
import re
from collections.abc import Sequence
from typing import Any

from studybus.contracts.artifacts import Citation, Form, QuizQuestion
from studybus.contracts.parts import Exercise
from studybus.contracts.records import derived_id
from studybus.contracts.tasks import QuizTask
from studybus.text.fitting import clipped
from studybus.text.plain import heading_of
from studybus.text.words import words
from studybus_services.quiz import forms
from studybus_services.quiz.earlier import Earlier, wording

LETTERS = "ABCD"
PAST_PAPER = "These questions are your past paper's own."
NO_MORE_OFFLINE = "no more could be made from your material without a language model"
REPEATED = "Some questions come from your earlier quizzes, as no new ones could be found."


def choice(stem: str, key: str, wrong: Sequence[str], explanation: str, citations: Sequence[Citation]) -> QuizQuestion:
    """Its id depends on the stem and key alone, so the same question keeps it from quiz to quiz."""
    return QuizQuestion(
        id=derived_id(wording(stem), wording(key)),
        question=stem,
        options=[key, *wrong],
        answer_index=0,
        explanation=explanation,
        citations=list(citations),
    )


def typed(
    form: Form, stem: str, expected: str, citations: Sequence[Citation], explanation: str = "", **marking: Any
) -> QuizQuestion:
    """A question that the learner answers in their own words or figures."""
    return QuizQuestion(
        id=derived_id(form, wording(stem), wording(expected)),
        form=form,
        question=stem,
        options=[],
        answer_index=-1,
        expected=expected,
        explanation=explanation,
        citations=list(citations),
        **marking,
    )


def title_for(task: QuizTask, course: str | None) -> str:
    heading = heading_of(task.sections[0]) if len(task.sections) == 1 else None
    document = None if re.fullmatch("[0-9a-f]{16,}", task.document or "") else task.document
    subject = " ".join((task.topic or heading or document or course or "your material").split())
    return f"{'Mock exam' if task.minutes else 'Quiz'}: {clipped(subject, 80)}"


def new_first(
    questions: Sequence[QuizQuestion], earlier: Earlier, task: QuizTask
) -> tuple[list[QuizQuestion], list[str]]:
    """Each question once, and one of an earlier quiz only to make up the count. Also the notice that says so."""
    unique: dict[str, QuizQuestion] = {}
    for question in questions:
        if not earlier.is_assigned(question.question):
            unique.setdefault(wording(question.question), question)
    new = [question for question in unique.values() if not earlier.asked(question.question)]
    old = [question for question in unique.values() if earlier.asked(question.question)]
    return (new, []) if forms.is_enough(task, new) or not old else (new + old, [REPEATED])


def shortfall(task: QuizTask, questions: Sequence[QuizQuestion], *, by_model: bool) -> list[str]:
    if forms.is_enough(task, questions):
        return []
    reason = "the model wrote no more that passed the checks" if by_model else NO_MORE_OFFLINE
    if task.minutes and not forms.has_count(task):
        return [f"These questions fill about {sum(map(forms.minutes_of, questions)):.0f} of the minutes: {reason}."]
    wanted = f"{task.count} questions that you asked for" if forms.has_count(task) else f"usual {task.count} questions"
    return [f"This quiz has {len(questions)} of the {wanted}: {reason}."]


def unset(exercises: Sequence[Exercise], questions: Sequence[QuizQuestion]) -> list[str]:
    """Names the past paper's questions that were left out. Those that were set keep their wording."""
    said = [set(words(each.text)) for each in exercises]
    asked = (set(words(" ".join((each.question, *each.options)))) for each in questions)
    kept = {max(range(len(said)), key=lambda at: len(said[at] & own) / len(said[at] | own), default=0) for own in asked}
    if not (left := [each.number or str(at + 1) for at, each in enumerate(exercises) if at not in kept]):
        return []
    return [
        f"Left out, as no key could be confirmed from your material: {len(left)} of its {len(exercises)} questions "
        f"({', '.join(left)}). Your notes may lack what they need. Ask “solve question {left[0]} of the past paper”."
    ]


def shuffled(questions: Sequence[QuizQuestion], seed: str) -> list[QuizQuestion]:
    """No letter is the key more than once more often than another."""
    chance, count = random.Random(seed), sum(question.form == "choice" for question in questions)
    places = chance.sample(range(len(LETTERS)), len(LETTERS)) * count
    places = chance.sample(places[:count], count)

    def with_key_at(question: QuizQuestion, place: int) -> QuizQuestion:
        options = sorted(option for at, option in enumerate(question.options) if at != question.answer_index)
        chance.shuffle(options)
        options.insert(place, question.key)
        return question.model_copy(update={"options": options, "answer_index": min(place, len(options) - 1)})

    return [with_key_at(each, places.pop()) if each.form == "choice" else each for each in questions]
