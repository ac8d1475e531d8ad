"""What code can tell about a multiple-choice question. The critic applies it; a quiz writer can apply it first."""

import re
import unicodedata
from collections.abc import Iterable

from studybus.contracts.artifacts import Issue, QuizQuestion
from studybus.text.quotes import fold
from studybus.text.words import terms, words

OPTIONS = 4
TELLING_LENGTH_RATIO = 1.3
TELLING_LENGTH_CHARACTERS = 12
_ARTICLE = re.compile(r"^(?:the|an?) (?=\w)")
_BY_POSITION = re.compile(r"\b(?:all|none|both|neither) of the (?:above|below)\b|^both [a-d] and [a-d]$")


def fold_option(option: str) -> str:
    """An option without its case, spacing, article and full stop."""
    return _ARTICLE.sub("", fold(option).strip("\"'.。 ")).replace(" ", "")


def question_fault(question: QuizQuestion, *, by_model: bool = False) -> Issue | None:
    """The first reason not to show the question. Only a model's key is held to the length of its distractors."""
    found = _broken(question) or _given_away(question, by_model)
    return Issue(type=found[0], message=found[1], quote=question.question) if found else None


def repeats(question: QuizQuestion, earlier: Iterable[QuizQuestion]) -> bool:
    """Whether an earlier question has the same stem, or the same key and nearly the same stem."""
    asked = set(terms(question.question))
    for other in earlier:
        if fold(other.question) == fold(question.question):
            return True
        if fold_option(other.key) == fold_option(question.key):
            also = set(terms(other.question))
            if len(asked & also) > 0.8 * len(asked | also):
                return True
    return False


def _broken(question: QuizQuestion) -> tuple[str, str] | None:
    options = [fold_option(option) for option in question.options]
    if not question.question.strip() or not question.explanation.strip():
        return "malformed_question", "The question or its explanation is empty."
    if len(options) != OPTIONS or not all(options):
        return "malformed_question", "A question needs exactly four options, none of them empty."
    if len(set(options)) < OPTIONS:
        return "duplicate_options", "Two of the options are the same."
    if not 0 <= question.answer_index < OPTIONS:
        return "malformed_question", "The key is not one of the options."
    if any(_BY_POSITION.search(fold(option).rstrip(".")) for option in question.options):
        return "malformed_question", "An option points to others by their place, and the options are shuffled."
    return None


def _given_away(question: QuizQuestion, by_model: bool) -> tuple[str, str] | None:
    distractors = [option for place, option in enumerate(question.options) if place != question.answer_index]
    # "Which is larger, X or Y?" names the key, but names a distractor too.
    if _names(question.question, question.key) and not any(_names(question.question, each) for each in distractors):
        return "key_given_away", "The question holds the words of its own answer."
    key, longest = _width(question.key), max(map(_width, distractors))
    if by_model and key > TELLING_LENGTH_RATIO * longest and key - longest >= TELLING_LENGTH_CHARACTERS:
        return "key_given_away", "The right option is much longer than the others. Make all four of a length."
    return None


def _names(stem: str, option: str) -> bool:
    named = words(_ARTICLE.sub("", fold(option)))
    # The answer to a calculation may well be one of its givens, and a formula is made of the stem's symbols.
    wordy = any(word.isalpha() and (len(word) > 2 or not word.isascii()) for word in terms(option))
    return wordy and f" {' '.join(named)} " in f" {' '.join(words(stem))} "


def _width(option: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) == "W" else 1 for character in option.strip())
