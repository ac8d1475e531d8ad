"""Where an English noun phrase begins and ends."""

import re

from studybus.text import grammar

ARTICLE = r"(?:(?:[Tt]he|[Aa]n?) )?"
ADJECTIVE = re.compile(r"(?:ble|ful|ous|ive|ent|ant|ic|al|ar|ed|ing)$")


def is_phrase(text: str) -> bool:
    """Whether it could be a term: a few words, joined by nothing but "of" or "in"."""
    words = text.split()
    if not 0 < len(words) <= 6 or not all(re.fullmatch(r"[^\W_]+(?:['’–-][^\W_]+)*", word) for word in words):
        return False
    ends = grammar.may_be_in_term(words[0]) and grammar.may_be_in_term(words[-1])
    return ends and all(grammar.may_be_in_term(word) or word in ("of", "in", "I") for word in words[1:-1])


def leading_phrase(text: str) -> str:
    """The noun phrase that `text` opens with."""
    tokens = list(grammar.TOKEN.finditer(text[:120]))
    words, end = [*(each[0] for each in tokens), ".", "."], 0
    for at, word in enumerate(words[:7]):
        if at and word == "of" and grammar.may_be_in_term(words[at + 1]):
            continue
        if not grammar.may_be_in_term(word) or (at and words[at - 1] != "of" and _is_verb(*words[at - 1 : at + 2])):
            break
        end = tokens[at].end()
    return text[:end]


def trailing_phrase(text: str) -> str:
    """The noun phrase that `text` ends with, where a small word or a verb shows its start."""
    words, taken = ["", *grammar.TOKEN.findall(text[-120:])], list[str]()
    for before, word in zip(words[-2::-1], words[:0:-1], strict=True):
        joins = word == "of" and taken and before and grammar.may_be_in_term(before) and not is_vague(before)
        joins = joins and before[0].isupper() == taken[0][0].isupper()
        is_verb = taken and taken[0] != "of" and word.islower() and grammar.is_plural(word)
        is_verb = is_verb or (grammar.is_participle(word) and not (taken and before in grammar.ARTICLES))
        if not joins and (not grammar.may_be_in_term(word) or is_verb):
            break
        taken.insert(0, word)
    if len(taken) > 1 and words[-len(taken) - 1] == "to" and taken[0].islower() and not ADJECTIVE.search(taken[0]):
        del taken[0]  # It is mostly a verb, as in "to display courage".
    phrase = " ".join(taken).removeprefix("of ")
    return phrase if len(taken) <= 5 and text.endswith(phrase) else ""


def has_main_verb(phrase: str) -> bool:
    main = re.split(r" (?:that|which|who|where|when|to) ", phrase)[0].split()
    return any(
        word in grammar.AUXILIARIES
        or (grammar.is_verb(word) and word.endswith("s"))
        or ((grammar.is_verb(word) or grammar.is_participle(word)) and following in grammar.DETERMINERS)
        for word, following in zip(main, [*main[1:], ""], strict=False)
    )


def is_vague(term: str) -> bool:
    """Whether it would fit any subject, as "the main reason" does."""
    words = [grammar.singular(word) for word in term.split(" of ")[0].split()]
    return words[-1:] == ["example"] or all(
        word in grammar.VAGUE_NOUNS or word in grammar.VAGUE_MODIFIERS for word in words
    )


def _is_verb(before: str, word: str, after: str) -> bool:
    """Whether a word that could be a noun is, by its neighbours, the verb of the phrase before it."""
    if not word.islower():
        return False
    if after in grammar.DETERMINERS or grammar.is_plural(before):
        return True
    return grammar.is_participle(word) and after not in grammar.AUXILIARIES and after != "."
