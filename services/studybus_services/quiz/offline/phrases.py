"""The noun phrases and names of a sentence, found by the small words around them."""

import re
from collections.abc import Iterator
from functools import lru_cache

from studybus.text import grammar
from studybus_services.quiz.offline.statements import Statement

Key = tuple[str, ...]
TITLES = grammar.word_set(
    "captain chancellor doctor dr emperor general governor king lady lieutenant lord minister pope president prime "
    "prince professor queen senator sir"
)
ACRONYM = re.compile(r"(?![IVX]+$)[A-Z]{2,}(?:-[A-Z]+|\d+|[A-Z])")
_SUPERLATIVE = re.compile(r"[a-z]{3,}(?<!for)(?<!inter)(?<!harv)(?<!prot)(?<!cont)(?<!qu)(?<!pri)(?<!arr)est")
STATED_IN_BOXES = grammar.word_set("hypothesis law postulate principle rule theorem")
_CALENDAR = grammar.word_set(
    "january february march april may june july august september october november december "
    "monday tuesday wednesday thursday friday saturday sunday"
)


def key_of(phrase: str) -> Key:
    """What all spellings of a term share."""
    return tuple(grammar.singular(token) for token in grammar.TOKEN.findall(phrase))


def noun_phrases(statement: Statement) -> Iterator[tuple[int, int]]:
    """Token spans that stand where a noun would. Some are wrong, so a phrase counts as a term only once it recurs."""
    words = [token[0] for token in statement.tokens]
    yield from _english_phrases(words) if statement.english else _foreign_nouns(words)


def _english_phrases(words: list[str]) -> Iterator[tuple[int, int]]:
    start = 0
    for at, word in enumerate([*words, "."]):
        follows_plural = at > start and word.islower() and grammar.is_plural(words[at - 1])
        is_letter = len(word) == 1 and word.islower()
        if not follows_plural and not is_letter and grammar.may_be_in_term(word) and not grammar.is_participle(word):
            continue
        end = at - 1 if word in grammar.DETERMINERS and at > start and words[at - 1].islower() else at
        before = words[start - 1].casefold() if start else ""
        is_subject = before in ("", ",") and (word in grammar.AUXILIARIES or grammar.is_verb(word) or follows_plural)
        is_object = before in grammar.PREPOSITIONS - {"to"} and not (start < end and words[start].endswith("ing"))
        is_subject |= not before and (grammar.is_participle(word) or words[at : at + 2] == [",", "such"])
        while start < end and words[start].casefold() in grammar.VAGUE_MODIFIERS:
            start += 1
        while start < end and _SUPERLATIVE.fullmatch(words[start]):
            start += 1
        is_subject |= not before and end < at
        if 0 < end - start <= 3 and (is_subject or is_object or before in grammar.DETERMINERS):
            yield from [(start, end)] if _may_be_noun(words[end - 1]) else []
        start = at + 1


def _may_be_noun(word: str) -> bool:
    return word.casefold() not in _CALENDAR and not re.search(r"(?:ous|ful|less|[aoy]tic|ical|ional|[ai]ble)$", word)


def _foreign_nouns(words: list[str]) -> Iterator[tuple[int, int]]:
    """Runs of Japanese word characters, and long words between an article and the next small word."""
    shape = "".join("U" if is_unspaced(word) and grammar.may_be_in_term(word) else "." for word in words)
    yield from (run.span() for run in re.finditer(r"(?<!U)U{1,5}(?!U)", shape))
    for at, (before, word, following) in enumerate(zip(words, words[1:], [*words[2:], "."], strict=False), 1):
        ends = word.istitle() or not following.isalpha() or following in grammar.FOREIGN_FUNCTION_WORDS
        if before.casefold() in grammar.FOREIGN_ARTICLES and len(word) > 4 and word.isalpha() and ends:
            yield at, at + 1


def of_phrases(statement: Statement) -> Iterator[tuple[int, int]]:
    """ "The principle of least action", where it is the subject."""
    if statement.english and (
        match := re.match(
            r"The ([a-z]+ of [a-z-]+(?: [a-z-]+){0,2}?) (?:\w+s (?:that|to|the|an?)|is|are) ", statement.text
        )
    ):
        parts = match[1].split()
        if all(grammar.may_be_in_term(part) or part in ("of", "and") for part in parts):
            yield 1, 1 + len(parts)


def acronyms(statement: Statement) -> Iterator[tuple[int, int]]:
    if statement.english and not statement.text.isupper():
        yield from (
            (at, at + 1)
            for at, token in enumerate(statement.tokens)
            if token[0].isupper() and ACRONYM.fullmatch(token[0])
        )


def years(statement: Statement) -> Iterator[tuple[int, int]]:
    words = [token[0] for token in statement.tokens]
    for at, word in enumerate(words[1:], 1):
        if _shape(word) == "Y" and words[at - 1].casefold() in ("in", "until", "en", "jahr"):
            yield at, at + 1


def series(statement: Statement) -> Iterator[str]:
    """The short members of "a, b and c" after a colon or dash, and the stage in "During x, ..."."""
    if (stage := re.match(r"During ([a-z]{6,}), ", statement.text)) and stage[1].endswith(("ion", "sis", "phase")):
        yield stage[1]
    item = r"(?:the )?([\w-]+(?: [\w-]+)?)"
    for listed in re.finditer(rf"(?:: |—)((?:{item}, )+{item},? and {item})(?:\.|—)", statement.text):
        for member in re.split(r",? and |, ", listed[1]):
            if all(map(grammar.may_be_in_term, member.removeprefix("the ").split())):
                yield member.removeprefix("the ")


def names(statement: Statement) -> Iterator[tuple[int, int]]:
    """Spans of capitalised words, such as "Bill of Rights", "Treaty of 1763" and "Puritans"."""
    words = [token[0] for token in statement.tokens]
    shape = "".join(_shape(word) for word in words)
    if not statement.english or shape.count("N") * 3 >= len(shape) * 2:
        return
    for match in re.finditer(r"(?<=[^No])N(?=[^No])", shape):
        if grammar.is_plural(words[match.start()]):
            yield match.span()
    for match in re.finditer(r"(?<=t)NaNN|N+oN+|NoY|NN+", shape):
        start, end = match.span()
        while end - start > 2 and words[start].casefold() in TITLES and words[start + 1] != "of":
            start += 1
        in_title = words[end : end + 1] == ["the"] or words[max(0, start - 2)] == "“"
        if end - start <= 5 and not in_title and not re.search("tNa$", shape[:start]):
            yield start, end


def is_unspaced(word: str) -> bool:
    return "\u3040" <= word[0] <= "\u9fff"


@lru_cache(maxsize=50_000)
def _shape(word: str) -> str:
    if word in ("of", "and", "the"):
        return word[0]
    if re.fullmatch(r"1\d\d\d|20\d\d", word):
        return "Y"
    lower = word.casefold()
    is_name = word[0].isupper() and len(word) > 1 and lower not in grammar.FUNCTION_WORDS and lower not in _CALENDAR
    return "N" if is_name and not (lower.endswith("ly") and not grammar.may_be_in_term(word)) else "."
