"""What code can tell about a quiz's question. The critic applies it; a quiz writer can apply it first."""

import re
import unicodedata

from studybus.calculation import CalculationError
from studybus.calculation.questions import worked
from studybus.contracts.artifacts import Issue, QuizQuestion
from studybus.text.quotes import fold
from studybus.text.words import terms, words

OPTIONS = 4
GAP = "_____"
ANY_GAP = re.compile(r"(?:\\?_){3,}")
TELLING_LENGTH_RATIO = 1.3
TELLING_LENGTH_CHARACTERS = 12
_ARTICLE = re.compile(r"^(?:the|an?) (?=\w)")
_BY_POSITION = re.compile(r"\b(?:all|none|both|neither) of the (?:above|below)\b|^both [a-d] and [a-d]$")
_MALFORMED = "malformed_question"
_GIVEN_AWAY = "key_given_away", "The question holds the words of its own answer."

_Fault = tuple[str, str] | None


def fold_option(option: str) -> str:
    """An option without its case, spacing, article and full stop."""
    return _ARTICLE.sub("", fold(option).strip("\"'.。 ")).replace(" ", "")


def question_fault(question: QuizQuestion) -> Issue | None:
    """The first reason not to show the question."""
    check = {"choice": _choice, "cloze": _cloze, "numeric": _numeric, "written": _written}[question.form]
    found = check(question) if question.question.strip() else (_MALFORMED, "The question is empty.")
    return Issue(type=found[0], message=found[1], quote=question.question) if found else None


def key_stands_out(question: QuizQuestion) -> bool:
    """Whether the right option is so much longer than the others that a learner could pick it by that."""
    wrong = [_width(option) for option in _wrong_options(question)]
    key, longest = _width(question.key), max(wrong, default=0)
    return bool(wrong) and key > TELLING_LENGTH_RATIO * longest and key - longest >= TELLING_LENGTH_CHARACTERS


def _choice(question: QuizQuestion) -> _Fault:
    options = [fold_option(option) for option in question.options]
    if not question.explanation.strip():
        return _MALFORMED, "The explanation is empty."
    if len(options) != OPTIONS or not all(options):
        return _MALFORMED, "A question needs exactly four options, none of them empty."
    if len(set(options)) < OPTIONS:
        return "duplicate_options", "Two of the options are the same."
    if not 0 <= question.answer_index < OPTIONS:
        return _MALFORMED, "The key is not one of the options."
    if any(_BY_POSITION.search(fold(option).rstrip(".")) for option in question.options):
        return _MALFORMED, "An option points to others by their place, and the options are shuffled."
    # "Which is larger, X or Y?" names the key, but names a wrong option too.
    names_another = any(_names(question.question, option) for option in _wrong_options(question))
    return _GIVEN_AWAY if _names(question.question, question.key) and not names_another else None


def _cloze(question: QuizQuestion) -> _Fault:
    if len(ANY_GAP.findall(question.question)) != 1 or not fold_option(question.key):
        return _MALFORMED, f"It needs exactly one gap, written {GAP}, and the words that fill it."
    return _GIVEN_AWAY if _names(question.question, question.key) else None


def _numeric(question: QuizQuestion) -> _Fault:
    if question.calculation is None:
        return _MALFORMED, "It has no formula."
    try:
        again = worked(question, question.calculation)
    except CalculationError as error:
        return "bad_calculation", f"Its formula cannot be worked out. {error.message}"
    if (again.question, again.expected) != (question.question, question.expected):
        return "wrong_key", "Its numbers or its key are not those of its formula."
    return None


def _written(question: QuizQuestion) -> _Fault:
    points = question.scheme
    if not question.key.strip() or not points or not all(each.point.strip() and each.marks > 0 for each in points):
        return _MALFORMED, "It needs a full answer, and points that each earn a mark or more."
    if sum(each.marks for each in points) != question.marks:
        return _MALFORMED, "The marks of its points do not add up to its own."
    return None


def _wrong_options(question: QuizQuestion) -> list[str]:
    return [option for place, option in enumerate(question.options) if place != question.answer_index]


def _names(stem: str, option: str) -> bool:
    named = words(_ARTICLE.sub("", fold(option)))
    # The answer to a calculation may well be one of its givens, and a formula is made of the stem's symbols.
    wordy = any(word.isalpha() and (len(word) > 2 or not word.isascii()) for word in terms(option))
    return wordy and f" {' '.join(named)} " in f" {' '.join(words(stem))} "


def _width(option: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) == "W" else 1 for character in option.strip())
