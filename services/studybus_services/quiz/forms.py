"""How many questions of which forms a quiz has, and how a timed exam fills its time."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from studybus.contracts.artifacts import Form, QuizQuestion
from studybus.contracts.tasks import QuizTask

MINUTES: dict[Form, float] = {"choice": 1.5, "cloze": 1, "numeric": 3, "written": 3}
"""What a question takes, in the order of an exam's parts. Once written, a written one takes a minute a mark."""
USUAL_MIX: dict[Form, float] = {"choice": 5, "cloze": 2, "numeric": 2, "written": 2}
MOST_QUESTIONS = 60
LONGEST_MINUTES_A_QUESTION = 3
FULL = 0.9
"""The share of its time that an exam must fill."""


def mix_of(task: QuizTask, past_paper: Sequence[Form], *, has_formulas: bool) -> dict[Form, float]:
    """Each form's share: as asked, or in an exam as the past paper has them."""
    if task.forms or not task.minutes:
        return dict(Counter(task.forms or ["choice"]))
    usual = {form: share for form, share in USUAL_MIX.items() if has_formulas or form != "numeric"}
    return dict(Counter(past_paper)) or usual


def wanted(task: QuizTask, mix: Mapping[Form, float], kept: Sequence[QuizQuestion] = ()) -> list[Form]:
    """The forms that are still to be written beside `kept`, evenly mixed."""
    forms = [question.form for question in kept]
    minutes = sum(map(minutes_of, kept))
    while not _is_full(task, len(forms), minutes, 1):
        forms.append(next_form(mix, forms))
        minutes += MINUTES[forms[-1]]
    return forms[len(kept) :]


def with_spares(forms: Sequence[Form]) -> list[Form]:
    """A quarter more, and at least two, to stand in for those that the critic drops: first one of each form."""
    mix, total = Counter(forms), len(forms) + max(2, math.ceil(len(forms) / 4))
    more = [*forms, *mix][:total]
    while 0 < len(more) < total:
        more.append(next_form(mix, more))
    return more


def next_form(mix: Mapping[Form, float], so_far: Sequence[Form]) -> Form:
    """The one that is furthest behind its share."""
    return min(mix, key=lambda form: (so_far.count(form) + 0.5) / mix[form])


def without_spares(task: QuizTask, questions: Sequence[QuizQuestion]) -> list[QuizQuestion]:
    """Where forms were asked for, a spare of another form stands in only if a form has none of its own."""
    shares = Counter(wanted(task, Counter(task.forms)) if task.forms else ())
    within, beyond = list[QuizQuestion](), list[QuizQuestion]()
    for question in questions:
        shares[question.form] -= 1
        (within if shares[question.form] >= 0 else beyond).append(question)
    taken: list[QuizQuestion] = []
    for question in [*within, *beyond]:
        if not is_full(task, taken):
            taken.append(question)
    return taken


def stood_in_for(task: QuizTask, questions: Sequence[QuizQuestion]) -> list[str]:
    """A notice for each form that came short, where the task names every question's form."""
    asked, made = Counter(task.forms if len(task.forms) == task.count else ()), Counter(each.form for each in questions)
    return [
        f"{form.replace('cloze', 'gap').title()} questions: you asked for {asked[form]}, and this has {made[form]}."
        for form in asked - made
    ]


def in_exam_order(task: QuizTask, questions: Sequence[QuizQuestion]) -> list[QuizQuestion]:
    return sorted(questions, key=lambda question: list(MINUTES).index(question.form) if task.minutes else 0)


def is_full(task: QuizTask, questions: Sequence[QuizQuestion]) -> bool:
    return _is_full(task, len(questions), sum(map(minutes_of, questions)), 1)


def is_enough(task: QuizTask, questions: Sequence[QuizQuestion]) -> bool:
    return _is_full(task, len(questions), sum(map(minutes_of, questions)), FULL)


def minutes_of(question: QuizQuestion) -> float:
    return max(1.5, question.marks) if question.form == "written" else MINUTES[question.form]


def has_count(task: QuizTask) -> bool:
    """A step does not record whether its count was given, so the default stands for none."""
    return bool(task.count != QuizTask.model_fields["count"].default)


def size(task: QuizTask) -> int:
    """About how many questions there will be."""
    return len(wanted(task, USUAL_MIX))


def _is_full(task: QuizTask, count: int, minutes: float, share: float) -> bool:
    if task.minutes is None or has_count(task):
        return count >= task.count
    fills = minutes >= share * task.minutes - 0.5 and count >= task.minutes / LONGEST_MINUTES_A_QUESTION
    return fills or count >= MOST_QUESTIONS
