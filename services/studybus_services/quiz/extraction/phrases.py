"""The noun phrases and names of a sentence, found by the small words around them."""

import re
from collections.abc import Iterator

from studybus.text import grammar
from studybus_services.quiz.extraction.statements import Statement

Key = tuple[str, ...]
TITLES = grammar.word_set(
    "captain chancellor doctor dr emperor general governor king lady lieutenant lord minister pope president prime "
    "prince professor queen senator sir"
)
_CALENDAR = grammar.word_set(
    "january february march april may june july august september october november december "
    "monday tuesday wednesday thursday friday saturday sunday"
)


def key_of(phrase: str) -> Key:
    """What all spellings of a term share."""
    return tuple(grammar.singular(token) for token in grammar.TOKEN.findall(phrase))


def noun_phrases(statement: Statement) -> Iterator[tuple[int, int]]:
    """Token spans. Some are wrong, so a phrase counts as a term only once it recurs."""
    words = [token[0] for token in statement.tokens]
    start = 0
    for at, word in enumerate([*words, "."]):
        follows_plural = statement.english and at > start and word.islower() and grammar.is_plural(words[at - 1])
        if not follows_plural and _is_content(word, statement.english):
            continue
        end = at - 1 if word in grammar.DETERMINERS and at > start and words[at - 1].islower() else at
        while start < end and words[start].casefold() in grammar.VAGUE_MODIFIERS:
            start += 1
        longest = 6 if start < end and is_unspaced(words[start]) else 3
        if 0 < end - start <= longest and words[end - 1].casefold() not in _CALENDAR:
            yield start, end
        start = at + 1


def names(statement: Statement) -> Iterator[tuple[int, int]]:
    """Spans of two or more capitalised words, such as "Bill of Rights" and "Treaty of 1763"."""
    if not statement.english:
        return
    words = [token[0] for token in statement.tokens]
    shape = "".join(_shape(word) for word in words)
    for match in re.finditer(r"N+(?:oN+|oY)?|N+aN{2,}", shape):
        start, end = match.span()
        joined = re.match(r"aN{2}", shape[end:]) and end - start == 1 and words[start - 1] == "the"
        if joined:
            end += 3
        elif (
            re.search(r"the Na$", f"{words[start - 3] if start > 2 else ''} {shape[start - 2 : start]}")
            and "o" not in match[0]
        ):
            continue
        while end - start > 2 and words[start].casefold() in TITLES and words[start + 1] != "of":
            start += 1
        if 2 <= end - start <= 5 and shape.count("N") * 3 < len(shape) * 2:
            yield start, end


def is_unspaced(word: str) -> bool:
    return "\u3040" <= word[0] <= "\u9fff"


def _shape(word: str) -> str:
    if word in ("of", "and"):
        return word[0]
    if re.fullmatch(r"1\d\d\d|20\d\d", word):
        return "Y"
    lower = word.casefold()
    is_name = word[0].isupper() and len(word) > 1 and lower not in grammar.FUNCTION_WORDS and lower not in _CALENDAR
    return "N" if is_name and not (lower.endswith("ly") and not grammar.may_be_in_term(word)) else "."


def _is_content(word: str, english: bool) -> bool:
    if english:
        return (grammar.may_be_in_term(word) and not grammar.is_participle(word)) or word in ("S", "T", "B", "M")
    if is_unspaced(word):
        return grammar.may_be_in_term(word) and word not in "的是在和了与为由中"
    return word[0].isalpha() and len(word) > 3 and word.casefold() not in grammar.FOREIGN_FUNCTION_WORDS
