"""Finding the terms that a text defines, and the sentences that define them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from studybus.text import grammar
from studybus.text.noun_phrases import has_main_verb, leading_phrase, trailing_phrase
from studybus.text.plain import plain_sentence
from studybus.text.sentences import sentences

Cue = Literal["listed", "stated", "named", "apposed"]
LONGEST_SENTENCE = 700


@dataclass(frozen=True)
class Definition:
    term: str
    """As the sentence spells it, without its article."""
    meaning: str
    """A phrase that could stand for the term, without markup. Empty where only the whole sentence explains it."""
    sentence: str
    """The text's exact words."""
    cue: Cue
    """listed: "Term: meaning". stated: "X is a ...". named: "... is called X". apposed: "X, a ... that ..."."""
    aliases: tuple[str, ...] = ()


_ARTICLE = r"(?:(?:[Tt]he|[Aa]n?) )?"
_WORD = r"[^\W_]+(?:['’–-][^\W_]+)*"
_PHRASE = rf"{_WORD}(?: {_WORD}){{0,5}}?"
_ALSO = r"(?:(?:also|sometimes|often|commonly) )+(?:called|known as|termed|referred to as)"
_ASIDE = r"(?: \((?P<bracket>[^()]{1,60})\)|, (?P<comma>(?:or|also|sometimes|often) [^,]{1,60}),)?"
_CLAUSE_START = r"(?:^|[;:] |, (?:and |but |while |whereas )?| while | whereas )"
_STATED = re.compile(
    rf"(?={_CLAUSE_START}(?:[Tt]he (?:term|word) )?(?P<article>{_ARTICLE})[“\"]?(?P<term>{_PHRASE})[”\"]?{_ASIDE} "
    r"(?:(?P<defines>(?:is|are|can be) defined (?:as|to be)|refers? to|means|denotes)|(?P<copula>is|are|was|were)"
    r"|(?:occurs?|happens?|arises?) when|(?:states|holds|says) that|(?P<loosely>describes|involves)) (?P<meaning>.+))"
)
_WE_DEFINE = re.compile(rf"\bdefines? {_ARTICLE}(?P<term>{_PHRASE}) as (?P<meaning>(?:the|an?) .+)")
_NAMED = re.compile(
    r"(?<!so-)\b(?:called|known as|termed|referred to as|defined to be|dubbed|renamed(?: \w+){1,6}?(?= the )"
    r"|said to be(?: in)?|we say that \w+ (?:is|are)(?: in)?|we call(?: this| it)?)"
    rf" (?!(?:for|on|upon|to|in|up|out|by)\b)(?:its |their |{_ARTICLE})[“\"]?"
)
_NAMING_VERB = re.compile(r",? (?:is|are|was|were|became|came to be)(?: (?:\w+ly|also|often|sometimes|now|then))* $")
_APPOSED = re.compile(
    r"(?:, (?:which (?:is|are) |or )?|— ?| – |: )"
    r"(?=(?P<meaning>(?<=or )the \w+ of [^;—]+|(?:an?|the) [^,;—]+|(?<=[—:] )\w[^;—]+|(?<=—)\w[^;—]+))"
)
_LISTED = re.compile(
    r"(?P<term>[^:=|—()]{2,60}?)(?: ?\((?P<bracket>[^()]{1,60})\))?(?:: | ?— ?| [-–=] |：)(?P<meaning>.+)"
)
_ALIAS = re.compile(rf"(?:,? \(?or|,? \(?{_ALSO}|,? \(abbreviated) {_ARTICLE}[“\"]?|[”\"]? \((?=[A-Z]\w*[A-Z]s?\))")
_FOREIGN_ARTICLE = r"(?:(?i:d(?:er|ie|as|e)|eine?|l[eao]s?|un[eoa]?|el|il|[oa]s?|uma?|het|een) |[lL]['’])"
_OTHER_LANGUAGES = [
    re.compile(pattern)
    for pattern in (
        rf"^{_FOREIGN_ARTICLE}?(?P<term>{_PHRASE}) (?:ist|sind|bezeichnet|est|sont|désigne|es(?! ein| d)|son|è|sono"
        rf"|é|são"
        rf"|is|zijn) (?P<meaning>{_FOREIGN_ARTICLE}.+)",
        r"\b(?:heißt|heißen|nennt man|s['’]appelle|appelée?s?|se (?:llama|denomina|chama)n?|si chiama|heet|называется)"
        rf" {_FOREIGN_ARTICLE}?(?P<term>{_WORD}(?: {_WORD}){{0,2}}?)(?:[,.]| \(|$)",
        r"^(?P<term>[^、。，\s]{2,12}?)(?:とは、?|是指|是一种)(?P<meaning>.+)",
    )
]
_ADJECTIVE = re.compile(r"(?:ble|ful|ous|ive|ent|ant|ic|al|ar|ed|ing|aware|true|clear|free|sure|such)$")
_EXPLAINS = re.compile(r" (?:of|that|which|who|in|for|\w+ing) ")
_DEFINES_NOTHING = re.compile(
    # Remarks, enumerations and "the wagon and its rider" have the form of a definition, but say nothing of a meaning.
    r"the (?:same|only|most|best|opposite|two|three|four|five)\b|the (?:\S+ ){1,3}(?:and|or) (?:the|its|their) "
    r"|(?:an?|the) (?:\w+ )?(?:case|cause|challenge|consequence|example|indication|reason|reflection|result|sign)\b"
    r"|examples\b|the \w+ of which"
    r"|the [A-Z].* and the "
)
_NOUN_GOES_ON = grammar.word_set("of about that which who whose where during")


def find_definitions(text: str) -> list[Definition]:
    """In reading order. A term may be defined more than once."""
    return [found for sentence in sentences(text) for found in definitions_in(sentence)]


def definitions_in(sentence: str) -> list[Definition]:
    if len(sentence) > LONGEST_SENTENCE or sentence.startswith("#") or sentence.endswith("?"):
        return []
    text = plain_sentence(sentence)
    found: dict[str, Definition] = {}
    finders: tuple[tuple[Cue, Callable[[str], _Found]], ...] = (
        ("named", _named),
        ("stated", _stated),
        ("listed", _listed),
        ("apposed", _apposed),
    )
    for cue, finder in finders:
        for term, meaning, aliases in finder(text):
            if not _is_vague(term):
                definition = Definition(term, meaning.strip(" .,;。"), sentence, cue, aliases)
                first = found.setdefault(term.casefold(), definition)
                if cue == "apposed" and not first.meaning:
                    found[term.casefold()] = replace(first, meaning=definition.meaning)
    return list(found.values())


def aliases_after(text: str) -> tuple[str, ...]:
    """The other name that `text`, which follows a term, opens with: ", or X", "(also called X)" or "(ABC)"."""
    cue = _ALIAS.match(text)
    if not cue or not (cue[0].lstrip('”"').startswith((",", " (")) or "or" not in cue[0].split()):
        return ()
    alias = leading_phrase(text[cue.end() :])
    is_whole = not re.match(r" (?!is |are )\w", text[cue.end() + len(alias) :])
    return (alias,) if alias and is_whole else ()


_Found = Iterator[tuple[str, str, tuple[str, ...]]]


def _listed(text: str) -> _Found:
    match = _LISTED.fullmatch(text)
    if not match or (len(match["meaning"].split()) < 3 and match["meaning"].isascii()):
        return
    term = re.sub(rf"^{_ARTICLE}", "", match["term"].strip())
    wordy = "=" not in match["meaning"] and (
        not text.isascii() or len(re.findall(r"\b[a-z]{3,}", match["meaning"])) > 1
    )
    if wordy and _is_phrase(term) and not re.search(r"\b\d+\b|ed$|^Use ", term) and match["meaning"][0] not in '“"0':
        yield term, match["meaning"], (match["bracket"],) if match["bracket"] else ()


def _stated(text: str) -> _Found:
    for match in _STATED.finditer(text):
        term, meaning = match["term"], match["meaning"]
        if not _is_phrase(term) or (match["copula"] and not _opens_with_noun(meaning)):
            continue
        if match["loosely"] and match["article"] and " " not in term:
            continue
        past = match["copula"] in ("was", "were")
        if past and not (term.rsplit(" ", 1)[-1][0].isupper() and meaning.startswith(("a ", "an "))):
            continue
        aside = match["bracket"] or match["comma"] or ""
        aliases = aliases_after(f", {aside}") or aliases_after(f" ({aside})")
        meaning = re.split(rf";|, (?:and|but|while|whereas) {_PHRASE} (?:is|are) ", meaning)[0]
        yield term, meaning if match["copula"] or match["defines"] else "", aliases
    if (defined := _WE_DEFINE.search(text)) and _is_phrase(defined["term"]):
        yield defined["term"], defined["meaning"], ()
    for pattern in _OTHER_LANGUAGES:
        if (other := pattern.search(text)) and not grammar.is_english(text):
            small = grammar.FOREIGN_FUNCTION_WORDS
            if (
                (parts := other["term"].casefold().split())
                and small.isdisjoint((parts[0], parts[-1]))
                and len(parts) < 4
                and not (len(parts) == 1 and parts[0].endswith(("lich", "weise")))
                and min(map(len, parts)) > 1
            ):
                yield other["term"], other.groupdict().get("meaning", ""), ()


def _named(text: str) -> _Found:
    for cue in _NAMED.finditer(text):
        term, before = leading_phrase(text[cue.end() :]), text[: cue.start()]
        if (
            not term
            or (text[cue.end() + len(term) :].startswith(" and ") and term[0].isupper())
            or re.search(r"\b(?:I|[Ww]e|[Yy]ou|[Hh]e|[Ss]he|[Tt]hey|who|had|has|have)(?: \w+ly)? $", before)
        ):
            continue
        if re.match(r", [\w-]+,? and ", text[cue.end() + len(term) :]):
            continue
        aliases = aliases_after(text[cue.end() + len(term) :])
        verb = _NAMING_VERB.search(before)
        subject = re.split("[;:] ", before[: verb.start()])[-1] if verb else ""
        bare_subject = re.sub(rf"^{_ARTICLE}", "", subject)
        if _is_phrase(bare_subject) and bare_subject.casefold() != term.casefold():
            aliases, subject = (*aliases, bare_subject), ""
        elif also := re.search(r",? \(?(?:also|often|sometimes|commonly) $", before):
            aliases = (*aliases, *filter(None, [trailing_phrase(before[: also.start()])]))
        yield term, subject if _is_description(subject) else "", aliases


def _apposed(text: str) -> _Found:
    for match in _APPOSED.finditer(text):
        before, meaning = text[: match.start()], match["meaning"]
        clause = re.split(r"[;:,] ", before)[-1]
        opener = clause.split(" ", 1)[0].casefold()
        introduces = opener in grammar.PREPOSITIONS | grammar.SUBORDINATORS or opener.endswith(("ing", "ed"))
        is_aside = "which" in match[0] or match[0][0] != ","
        in_list = re.match(r", (?:and|or|the|an?) ", text[match.end("meaning") :]) and not is_aside
        if (introduces and not is_aside) or in_list or before.count("—") % 2 or len(meaning.split()) < 4:
            continue
        term = trailing_phrase(before)
        # "On the frontier, the army of ..." only looks like an apposition.
        led_in = re.search(rf"\b(?:in|on|at|to|for|from|by|with|and|or) {_ARTICLE}{re.escape(term)}$", before)
        explains = is_aside or (
            _EXPLAINS.search(meaning) and not (led_in and meaning.startswith("the ") and " that " not in meaning)
        )
        if term and explains and _opens_with_noun(meaning) and not has_main_verb(meaning):
            yield term, meaning, ()


def _is_description(subject: str) -> bool:
    first = subject.split(" ", 1)[0].casefold()
    opens_well = first in grammar.ARTICLES or (bool(first) and grammar.may_be_in_term(first))
    return (
        opens_well
        and not _DEFINES_NOTHING.match(subject.casefold())
        and len(subject.split()) > 3
        and "," not in subject
        and not has_main_verb(subject)
    )


def _opens_with_noun(meaning: str) -> bool:
    tokens = grammar.TOKEN.findall(meaning)
    if len(tokens) < 4 or _DEFINES_NOTHING.match(meaning):
        return False
    if (
        tokens[0] in grammar.ARTICLES
        or tokens[0] in ("when", "those", "any")
        or meaning.startswith(("one in which", "one that"))
    ):
        return True
    length = next((at for at, token in enumerate(tokens) if not grammar.may_be_in_term(token)), 0)
    if not 0 < length < 4 or grammar.is_participle(tokens[length - 1]) or grammar.is_participle(tokens[0]):
        return False
    return not _ADJECTIVE.search(tokens[length - 1]) and (tokens[length] in _NOUN_GOES_ON or tokens[length] == "or")


def _is_phrase(text: str) -> bool:
    parts = text.split()
    if not 0 < len(parts) <= 6 or not all(re.fullmatch(_WORD, part) for part in parts):
        return False
    inner = all(grammar.may_be_in_term(part) or part == "of" or (part.isupper() and part != "I") for part in parts)
    if not grammar.is_english(text) or any(len(part) == 1 and part.islower() for part in parts):
        inner = inner and all(len(part) > 1 and part.casefold() not in grammar.FOREIGN_FUNCTION_WORDS for part in parts)
    return inner and "called" not in parts and parts[0] not in ("of", "A") and parts[-1] != "of"


def _is_vague(term: str) -> bool:
    parts = [grammar.singular(part) for part in term.split()]
    first_part = parts[: parts.index("of")] if "of" in parts else parts
    if len(term) < 2 or (parts[0] in grammar.VAGUE_MODIFIERS and not term.istitle() and parts[-1] != "law"):
        return True
    return all(part in grammar.VAGUE_NOUNS or part in grammar.VAGUE_MODIFIERS for part in first_part) and not (
        "of" in parts and grammar.is_plural(term) and len(parts) == 3
    )
