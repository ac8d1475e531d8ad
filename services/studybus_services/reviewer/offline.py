"""What can be said of a written answer without a model: only whether it is the key, or another option."""

import re

from studybus.contracts.artifacts import QuizQuestion
from studybus.contracts.reviewing import Grade
from studybus.text.quotes import fold
from studybus_services.reviewer import markdown, typed
from studybus_services.reviewer.asked import Asked
from studybus_services.reviewer.marking import Mark

_ARTICLE = re.compile(r"^(?:[Aa]n?|[Tt]he) (?=\w\w)")


def grade(asked: Asked, answer: str, why_no_model: str) -> Grade:
    """Shared words prove nothing, as "not in the nucleus" shows, so anything short of a match is left ungraded."""
    graded = Grade(
        title=markdown.GRADE_TITLE, outcome="ungraded", expected=asked.expected, citations=[*asked.citations]
    )
    if asked.typed:
        graded = graded.model_copy(update={"out_of": asked.typed.marks, "scheme": asked.typed.scheme})
    # With case first, since options may differ by case alone.
    for plain in (_plain, lambda text: _plain(text).casefold()):
        if plain(answer) == plain(asked.expected):
            return markdown.explained(graded.model_copy(update={"outcome": "correct", "marks": graded.out_of}))
        if plain(answer) in map(plain, asked.wrong_options):
            return markdown.explained(graded.model_copy(update={"outcome": "incorrect", "marks": 0}))
    if asked.typed and typed.is_word_for_word(asked.typed, answer):
        return markdown.explained(graded.model_copy(update={"outcome": "correct", "marks": graded.out_of}))
    notice = f"{why_no_model} Without a model, a word-for-word answer can be marked, but your own wording cannot."
    return markdown.explained(graded.model_copy(update={"notices": [notice]}), asked.remark)


def marked(question: QuizQuestion, mark: Mark) -> Grade:
    """For an option, a term or an amount, which code marks whatever the engine."""
    grade = Grade(
        title=markdown.GRADE_TITLE,
        outcome="correct" if mark.share else "incorrect",
        expected=question.key,
        citations=question.citations,
        marks=mark.share * question.marks,
        out_of=question.marks,
        notices=[mark.remarks] if mark.remarks else [],
    )
    is_quoted = any(fold(question.explanation) in fold(each.quote) for each in question.citations)
    return markdown.explained(grade, "" if is_quoted else question.explanation)


def _plain(text: str) -> str:
    return _ARTICLE.sub("", " ".join(text.split()).rstrip(".。"))
