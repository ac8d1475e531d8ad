"""The quiz as the learner gets it: ids, the order of the options, and its text."""

import random
import re
from collections.abc import Sequence

from studybus.contracts.artifacts import Citation, QuizQuestion
from studybus.contracts.records import derived_id
from studybus.contracts.tasks import QuizTask
from studybus_services.quiz.earlier import Earlier, wording

LETTERS = "ABCD"
REPEATED = "Some questions come from your earlier quizzes, as no new ones could be found."


def new_question(
    stem: str, key: str, wrong: Sequence[str], explanation: str, citations: Sequence[Citation]
) -> QuizQuestion:
    """Its id depends on the stem and key alone, so the same question keeps it from quiz to quiz."""
    return QuizQuestion(
        id=derived_id(wording(stem), wording(key)),
        question=stem,
        options=[key, *wrong],
        answer_index=0,
        explanation=explanation,
        citations=list(citations),
    )


def title_for(task: QuizTask, course: str | None) -> str:
    subject = " ".join((task.topic or course or "your material").split())
    return f"Quiz: {subject if len(subject) <= 80 else subject[:79] + '…'}"


def with_spares(count: int) -> int:
    return count + max(2, (count + 3) // 4)


def new_first(questions: Sequence[QuizQuestion], earlier: Earlier, count: int) -> tuple[list[QuizQuestion], list[str]]:
    """Each question once, and one of an earlier quiz only to make up the count. Also the notice that says so."""
    unique: dict[str, QuizQuestion] = {}
    for question in questions:
        unique.setdefault(wording(question.question), question)
    new = [question for question in unique.values() if not earlier.asked(question.question)]
    old = [question for question in unique.values() if earlier.asked(question.question)]
    return (new, []) if len(new) >= count or not old else (new + old, [REPEATED])


def shuffled(questions: Sequence[QuizQuestion], seed: str) -> list[QuizQuestion]:
    """No letter is the key more than once more often than another."""
    chance = random.Random(seed)
    places = chance.sample(range(len(LETTERS)), len(LETTERS)) * len(questions)
    places = chance.sample(places[: len(questions)], len(questions))
    result = []
    for question, place in zip(questions, places, strict=True):
        options = sorted(option for at, option in enumerate(question.options) if at != question.answer_index)
        chance.shuffle(options)
        place = min(place, len(options))
        options.insert(place, question.key)
        result.append(question.model_copy(update={"options": options, "answer_index": place}))
    return result


def printed(questions: Sequence[QuizQuestion]) -> str:
    """Markdown of the questions and their options, and nothing that shows a key."""
    blocks = []
    for number, question in enumerate(questions, 1):
        options = [f"- {letter}) {_inline(option)}" for letter, option in zip(LETTERS, question.options, strict=True)]
        blocks.append("\n".join([f"**{number}.** {question.question}", "", *options]))
    return "\n\n".join(blocks)


def _inline(text: str) -> str:
    return re.sub(r"\s*\n\s*", " ", text)
