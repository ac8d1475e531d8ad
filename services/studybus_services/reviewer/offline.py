"""What can be said of a written answer without a model: only whether it is the key, or another option."""

import re

from studybus.contracts.reviewing import Grade
from studybus_services.reviewer import markdown
from studybus_services.reviewer.asked import Asked

_ARTICLE = re.compile(r"^(?:[Aa]n?|[Tt]he) (?=\w\w)")


def grade(asked: Asked, answer: str, why_no_model: str) -> Grade:
    """Shared words prove nothing, as "not in the nucleus" shows, so anything short of a match is left ungraded."""
    graded = Grade(
        title=markdown.GRADE_TITLE, outcome="ungraded", expected=asked.expected, citations=[*asked.citations]
    )
    # With case first, since options may differ by case alone.
    for plain in (_plain, lambda text: _plain(text).casefold()):
        if plain(answer) == plain(asked.expected):
            return markdown.explained(graded.model_copy(update={"outcome": "correct"}))
        if plain(answer) in map(plain, asked.wrong_options):
            return markdown.explained(graded.model_copy(update={"outcome": "incorrect"}))
    notice = f"{why_no_model} Without a model, a word-for-word answer can be marked, but your own wording cannot."
    return markdown.explained(graded.model_copy(update={"notices": [notice]}))


def _plain(text: str) -> str:
    return _ARTICLE.sub("", " ".join(text.split()).rstrip(".。"))
