"""Marking a typed term, by code."""

import re
import unicodedata
from collections.abc import Iterator
from string import ascii_uppercase

from rapidfuzz.distance import OSA

from studybus.calculation.quantities import is_unit
from studybus.contracts.artifacts import QuizQuestion
from studybus.text.numbers import CARDINALS, SCALES
from studybus.text.questions import ANY_GAP
from studybus.text.quotes import fold
from studybus.text.typed import is_a_slip, unhedged
from studybus.text.words import STOP_WORDS, name_key, words
from studybus_services.reviewer.choices import LETTER_AND_TEXT

_ARTICLE = re.compile(r"^(?:an?|the) (?=\w)")
# What tells Na+ from Na, -5 from 5 and 2.5 from 25. A hyphen inside a name tells nothing.
_SIGN = re.compile(r"[+#<>=]|(?<!\w)-(?=\d)|(?<=\w)-(?!\w)|(?<=\d)[./](?=\d)")
_WITH_ANOTHER_NAME = re.compile(r"([^()]+) \(([^()]+)\)\.?")
_THE_ONE = re.compile(r"(?i)^the (.+) one\W*$")
_LINKS = ("a", "an", "the", "is", "are", "means")
_AROUND = 4
_OPENERS = ("in", "on", "at", "by", "the")
_DENIALS = frozenset({"not", "no", "non"})
_QUALIFIERS = _DENIALS.union({"or", "and", "bc", "bce", *SCALES})
_LEARNED_PLURALS = (("on", "a"), ("um", "a"), ("us", "i"), ("a", "ae"), ("is", "es"), ("ex", "ices"), ("ix", "ices"))


def names_the_key(question: QuizQuestion, answer: str) -> bool:
    """Whatever its case, article, hyphens and number, and any "I think it's"."""
    if (both := _WITH_ANOTHER_NAME.fullmatch(answer.strip())) and names_the_key(question, both[1]):
        initials = "".join(word[0] for word in words(both[1]))
        if names_the_key(question, both[2]) or words(both[2]) == [initials]:
            return True
    # The "one" of "the type one" may be a number.
    readings = [_words(each) for each in (answer, unhedged(answer), _THE_ONE.sub(r"\1", unhedged(answer)))]
    return any(
        (len(key) == len(typed) and all(map(_same_word, key, typed)))
        or ("".join(key).isalpha() and "".join(key) == "".join(typed))
        for key in _keys(question, answer)
        for typed in (*readings, *(core for each in readings[1:] for core in _cores(each, key, question)))
    )


def is_word_for_word(question: QuizQuestion, answer: str) -> bool:
    """The key, perhaps without an opening such as "Latency is" that the question gives."""
    key, said = (fold(each).rstrip(".") for each in (question.key, answer))
    opening = key.removesuffix(said)
    is_given = {*words(opening)} <= {*words(question.question), *_LINKS} and opening[-1:] in ("", " ")
    return bool(said) and key.endswith(said) and is_given


def options_named(question: QuizQuestion, answer: str) -> list[int]:
    """The options that the answer names, as it might name a gap's key, or else the one that it points to."""
    each_as_key = (question.model_copy(update={"answer_index": at}) for at in range(len(question.options)))
    if named := [each.answer_index for each in each_as_key if names_the_key(each, answer)]:
        return named
    lettered, pointed = LETTER_AND_TEXT.fullmatch(answer.strip()), _THE_ONE.fullmatch(unhedged(answer))
    said = _words(lettered[2] if lettered else pointed[1] if pointed else unhedged(answer))
    holding = [at for at, option in enumerate(question.options) if {*said} <= {*_words(option)}]
    if lettered:
        # Or the letter is an initial, as in "E. coli".
        whole = [at for at in holding if {*_words(answer)} <= {*_words(question.options[at])}]
        return whole or [at for at in holding if ascii_uppercase[at] == lettered[1].upper()]
    if holding:
        option = question.options[holding[0]]
        # One word of a long option may be in it by chance.
        is_enough = pointed or 3 * len(said) >= len(_words(option))
        return holding if not holding[1:] and is_enough and _keeps_the_sense(said, answer, option) else []
    return [at for at, option in enumerate(question.options) if _is_nearly(said, option, question)]


def _keeps_the_sense(said: list[str], answer: str, option: str) -> bool:
    """Some of its words, in their order, with no denial, scale or sign left out."""
    whole = _words(option)
    remaining = iter(whole)
    is_whole_sense = _QUALIFIERS.isdisjoint({*whole} - {*said}) and _SIGN.findall(fold(option)) == _SIGN.findall(answer)
    return is_whole_sense and not STOP_WORDS.issuperset(said) and all(word in remaining for word in said)


def _is_nearly(said: list[str], option: str, question: QuizQuestion) -> bool:
    """With a slip, spelt out where the option is initials, or with a last noun that the question gives."""
    whole = _words(option)
    is_spelt_out = option.isupper() and len(said) > 2 and whole == ["".join(word[0] for word in said)]
    has_the_noun = said[:-1] == whole and any(_same_word(said[-1], word) for word in words(question.question))
    return is_spelt_out or has_the_noun or is_a_slip(" ".join(said), " ".join(whole))


def slip_in(question: QuizQuestion, answer: str) -> str | None:
    """The one word that keeps the answer from being the key, if it may be a slip of spelling."""
    said = _words(unhedged(answer))
    for key in _keys(question, answer):
        for typed in (said, *_cores(said, key, question)):
            other = [pair for pair in zip(key, typed, strict=False) if not _same_word(*pair)]
            if len(key) == len(typed) and len(other) == 1 and _may_be_a_slip(*other[0]):
                return other[0][1]
    return None


def with_other_accents(question: QuizQuestion, answer: str) -> str | None:
    """A word of the answer that is the key's but for its accents, and so may be another word."""
    right = as_spelt(" ".join((question.key, *question.accepted)))
    return next((x for x in as_spelt(answer) if x not in right and words(x) in map(words, right)), None)


def as_spelt(text: str) -> list[str]:
    return re.findall(r"\w+", unicodedata.normalize("NFC", text).casefold())


def _cores(typed: list[str], key: list[str], question: QuizQuestion) -> Iterator[list[str]]:
    """Without the words that stand around the gap, as in "in the year 1767", or what a number counts."""
    if len(sides := ANY_GAP.split(question.question)) != 2 or not _QUALIFIERS.isdisjoint(typed):
        return
    before, after = set(words(sides[0])[-_AROUND:]), set(words(sides[1])[:_AROUND])
    may_open, may_follow = before.union(_OPENERS), before | after
    is_a_number = len(key) == 1 and key[0].isdigit() and sum(map(str.isdigit, typed)) == 1
    for start in range(len(typed) - len(key) + 1):
        rest = typed[start + len(key) :]
        # Where the question names a unit, another may not take its place.
        is_counted = (
            is_a_number and len(rest) == 1 and not is_unit(rest[0]) and not any(map(is_unit, after - STOP_WORDS))
        )
        if may_open.issuperset(typed[:start]) and (may_follow.issuperset(rest) or is_counted):
            yield typed[start : start + len(key)]


def _keys(question: QuizQuestion, answer: str) -> Iterator[list[str]]:
    for key in (question.key, *question.accepted, *_abbreviations(question)):
        if _SIGN.findall(fold(key)) == _SIGN.findall(fold(answer)) and (said := _words(key)):
            yield said
            if len(said) > 1 and all(word.isalpha() and len(word) > 1 for word in said):
                yield from _reworded(said, question)


def _abbreviations(question: QuizQuestion) -> list[str]:
    """Those that the source gives in brackets after the key, unless the question shows them."""
    after_key = rf"(?i:\b{re.escape(question.key)}s?) \((\w*[A-Z]\w*[A-Z])s?\)"
    given = (short for each in question.citations for short in re.findall(after_key, each.quote))
    return [short for short in given if short not in question.question]


def _reworded(key: list[str], question: QuizQuestion) -> Iterator[list[str]]:
    """Such as "flow of blood", "J. Watt", "elastic PE", or the key without a last noun that the question gives."""
    *modifiers, noun = key
    yield [noun, "of", *modifiers]
    if question.key.istitle():
        yield [*(name[0] for name in modifiers), noun]
    if len(key) > 2:
        yield [*key[:-2], key[-2][0] + noun[0]]
    is_given = any(_same_word(noun, word) for word in words(question.question))
    if is_given and not set(modifiers) & {*words(question.question), *STOP_WORDS}:
        yield modifiers


def _words(text: str) -> list[str]:
    plain = re.sub(r"(?<=\d),(?=\d{3}\b)|(?<=\w)'s\b", "", fold(text))
    return [str(CARDINALS.get(word, word)) for word in words(_ARTICLE.sub("", plain))]


def _same_word(one: str, other: str) -> bool:
    if one == other or (min(len(one), len(other)) > 2 and name_key(one) == name_key(other)):
        return True
    return any(
        len(single) > 4 and single.endswith(ending) and single.removesuffix(ending) + plural == many
        for single, many in ((one, other), (other, one))
        for ending, plural in _LEARNED_PLURALS
    )


def _may_be_a_slip(key: str, typed: str) -> bool:
    # Terms often differ at the front alone: afferent and efferent, hypertonic and hypotonic.
    if len(key) < 5 or not (key + typed).isalpha() or key[0] != typed[0]:
        return False
    allowed = 2 if len(key) >= 10 and key[:6] == typed[:6] and key[-2:] == typed[-2:] else 1
    return min(OSA.distance(key, typed), OSA.distance(key, typed.removesuffix("s"))) <= allowed
