"""Where an English noun phrase begins and ends."""

import re

from studybus.text import grammar


def leading_phrase(text: str) -> str:
    """The noun phrase that `text` opens with."""
    tokens = list(grammar.TOKEN.finditer(text[:120]))
    taken: list[re.Match[str]] = []
    for token, following in zip(tokens[:7], [*(each[0] for each in tokens[1:]), "."], strict=False):
        word = token[0]
        joins = bool(taken) and word in ("of", "and") and grammar.may_be_in_term(following)
        if joins and word == "and":
            joins = following[0].isupper() and taken[-1][0][0].isupper() and any(each[0] == "of" for each in taken)
        is_verb = bool(taken) and word.islower() and (following in grammar.DETERMINERS or grammar.is_participle(word))
        after_plural = bool(taken) and word.islower() and grammar.is_plural(taken[-1][0])
        if not joins and (not grammar.may_be_in_term(word) or is_verb or after_plural):
            break
        taken.append(token)
    while taken and (
        taken[-1][0] in ("of", "and") or (len(taken) > 1 and len(taken[-1][0]) == 1 and taken[-1][0].islower())
    ):
        taken.pop()
    return text[: taken[-1].end()] if taken else ""


def trailing_phrase(text: str) -> str:
    """The noun phrase that `text` ends with, where a small word or a verb shows its start."""
    tokens = grammar.TOKEN.findall(text[-120:])
    taken: list[str] = []
    for word in reversed(tokens):
        in_name = word == "of" and bool(taken) and taken[0][0].isupper()
        if not in_name and (not grammar.may_be_in_term(word) or grammar.is_participle(word)):
            break
        if taken and taken[0] == "of" and not word[0].isupper():
            break
        taken.insert(0, word)
    phrase = " ".join(taken[1:] if taken[:1] == ["of"] else taken)
    return phrase if len(taken) <= 4 and text.endswith(phrase) else ""


def has_main_verb(phrase: str) -> bool:
    main = re.split(r" (?:that|which|who|where|when|to) ", phrase)[0].split()
    return any(
        word in grammar.AUXILIARIES
        or (grammar.is_verb(word) and word.endswith("s"))
        or ((grammar.is_verb(word) or grammar.is_participle(word)) and following in grammar.DETERMINERS)
        for word, following in zip(main, [*main[1:], ""], strict=True)
    )
