"""The ways in which a sentence brings in a term."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from studybus.contracts.parts import Cue, Sentence
from studybus.text import grammar
from studybus.text.date_words import MONTH
from studybus_services.library.parts import standing
from studybus_services.library.parts.phrases import (
    ADJECTIVE,
    ARTICLE,
    has_main_verb,
    is_phrase,
    is_vague,
    leading_phrase,
    trailing_phrase,
)

_LONGEST = 700
_WORD = r"[^\W_]+(?:['’–-][^\W_]+)*"
_PHRASE = rf"{_WORD}(?: {_WORD}){{0,5}}?"
_CLAUSE = re.compile(
    rf"(?:^|[;:] |, (?:and |but |while |whereas )?| while | whereas )(?:[Tt]he (?:term|word) )?{ARTICLE}[“\"]?"
)
_ASIDE = (
    r"[”\"]?(?P<aside> \([^()]{1,60}\)| \$[^$]{1,30}\$|, however,"
    r"|, (?:or|also|sometimes|often|which|on|in|\w+ed) [^,]{1,70},)?"
)
_FRAMED = re.compile(rf"(?:^|; )(?i:in|during|with|according to) {ARTICLE}(?P<term>{_PHRASE}){_ASIDE}(?:,|(?<=,)) ")
_STATED = re.compile(
    rf"(?P<term>{_PHRASE}){_ASIDE} (?:(?P<defines>(?:is|are|can be) (?:\w+ly )?defined (?:as|to be)|refers? to|means"
    r"|denotes)|(?P<copula>is|are|was|were)|(?:occurs?|happens?|arises?) (?:when|if)|(?:states|holds|says) that"
    r") (?:(?:simply|just|then|therefore|thus) )?(?P<meaning>.+)"
)
_NEXT_STATEMENT = re.compile(rf";|, (?:and|but|while|whereas) {_PHRASE} (?:is|are) |, which mean")
_NAMED = re.compile(
    r"\b(?:called|known as|termed|referred to as|refer to (?:\w+ ){1,4}as|dubbed|designated"
    r"|said to be(?: in)?|what \w+ calls?|calls? (?:this|these|it|them)"
    rf"|(?<![Aa]s )the (?:term|name)) (?:its |their |{ARTICLE})[“\"]?"
)
_NAMING_VERB = re.compile(r",? (?:is|are|was|were|became|came to be)(?: (?:\w+ly|also|often|sometimes|now|then))* $")
_CALLER = re.compile(r"\b(?i:I|you|s?he|they|who|ha[ds]|have)(?: \w+ly)? $")
_ALSO = re.compile(r",? \(?(?:also|often|sometimes|commonly) $")
_APPOSED = re.compile(
    r"[”\"]?(?: \((?P<bracket>[^()]{1,40})\))?(?:"
    r"(?P<clause>,? (?:in which|wherein|whereby|meaning)|, which (?:means|holds|states)) "
    r"|(?P<aside>, which (?:is|are) |(?:, |—| \()(?:that is|i\.e\.),? |— ?| – |: )"
    r"|, (?P<or>or )?| (?P<gloss>\()(?=an? |the ))"
)
_INTRODUCED = re.compile(
    r"(?P<abbreviated> \([A-Za-z]\w*[A-Z]\w?\))|(?P<explained>, which (?!is |are )| \((?:[a-z-]+ ){1,12}[a-z-]+\))"
    r"|\b(?:concept|idea|notion|process|policy|practice|phenomenon|principles?|theory) of (?:an? )?"
    r"|“(?P<quoted>[\w -]{4,40})[,.]?”|(?<=\b[Tt]he )(?P<name>[A-Z][\w’-]+(?: (?:of )?[A-Z][\w’-]+)+)"
)
_LISTED = re.compile(
    r"(?P<term>[^:=|—()>→]{2,60}?)(?: ?\((?P<bracket>[^()]{1,60})\))?(?::+ | ?— ?| (?:--?|[–=]) |：| ?(?:-+>|=>|→) ?)"
    r"(?P<meaning>.+)"
)
_NO_MEANING = re.compile(r"(?<![<>])=|^(?:[“\"]|[+-] )")
"""A formula, a quotation, or what speaks for and against a thing."""
_A_LINK = re.compile(r"\W*(?:https?://|www\.)")
_A_MONTH = re.compile(rf"(?i){MONTH} \d")
_ALIAS = re.compile(
    r"[”\"]?(?:(?:, | \()(?:or|abbreviated)|,? \(?(?:(?:also|sometimes|often|commonly) )+(?:called|known as|termed"
    rf"|referred to as)) {ARTICLE}[“\"]?|[”\"]? \((?=[A-Za-z]\w*[A-Z]\w?\))"
)
_FOREIGN_ARTICLE = r"(?:(?i:d(?:er|ie|as|e)|eine?|l[eao]s?|un[eoa]?|el|il|[oa]s?|uma?|het|een) |[lL]['’])"
_OTHER_LANGUAGES = [
    re.compile(pattern)
    for pattern in (
        rf"^{_FOREIGN_ARTICLE}?(?P<term>{_PHRASE}) (?:ist|sind|bezeichnet|est|sont|désigne|es(?! ein| d)|son|è|sono"
        rf"|é|são|is|zijn) (?P<meaning>{_FOREIGN_ARTICLE}.+)",
        r"\b(?:heißt|heißen|nennt man|s['’]appelle|appelée?s?|se (?:llama|denomina|chama)n?|si chiama|heet|называется)"
        rf" {_FOREIGN_ARTICLE}?(?P<term>{_WORD}(?: {_WORD}){{0,2}}?)(?:[,.]| \(|$)",
        r"^(?P<term>[^、。，\s]{2,12}?)(?:とは、?|是指|是一种)(?P<meaning>.+)",
    )
]
_REMARK = re.compile(
    # These have the form of a definition, and say nothing of a meaning.
    r"the (?:same|only|most|best|opposite|reverse|two|three|four|five)\b|the (?:\S+ ){1,3}(?:and|or) (?:the|its|their) "
    r"|(?:an?|the) (?:\w+ )?(?:case|cause|consequence|example|reason|result|sign)\b"
    r"|an? (?:very )?(?:great|major|important|key|common)\b"
)


@dataclass(frozen=True)
class Definition:
    term: str
    cue: Cue
    meaning: str = ""
    aliases: tuple[str, ...] = ()


def definitions_in(sentence: Sentence) -> list[Definition]:
    """Each term once, under the surest cue that it has."""
    text = sentence.text
    if len(text) > _LONGEST:
        return []
    found: dict[str, Definition] = {}
    in_english = (_named, _stated, _introduced) if sentence.is_note else (_named, _stated, _apposed, _introduced)
    finders = in_english if grammar.is_english(text) else (_foreign,)
    marked = (Definition(each, "marked") for each in sentence.marked if is_phrase(each) and len(each) < len(text) / 2)
    for each in (*_listed(sentence), *(each for finder in finders for each in finder(text)), *marked):
        if len(each.term) > 1 and not _A_LINK.match(each.meaning) and (each.cue == "named" or not is_vague(each.term)):
            each = replace(each, meaning=each.meaning.strip(" .,;。"))
            first = found.setdefault(each.term.casefold(), each)
            if first.cue == "described" or (each.meaning and not first.meaning):
                found[each.term.casefold()] = replace(each, cue=each.cue if first.cue == "described" else first.cue)
    aliases = {alias.casefold() for each in found.values() if each.cue != "described" for alias in each.aliases}
    return [each for name, each in found.items() if name not in aliases or each.aliases]


def _aliases(text: str) -> tuple[str, ...]:
    """The other name that `text`, which follows a term, opens with: ", or X", "(also called X)" or "(ABC)"."""
    cue = _ALIAS.match(text)
    alias = leading_phrase(text[cue.end() :]) if cue else ""
    return (alias,) if cue and alias and not re.match(r" (?!is |are )\w", text[cue.end() + len(alias) :]) else ()


def _listed(sentence: Sentence) -> Iterator[Definition]:
    if not (match := _LISTED.fullmatch(sentence.text)):
        return
    term, meaning = re.sub(rf"^{ARTICLE}", "", match["term"].strip()), match["meaning"]
    is_jotted = sentence.is_note or sentence.is_item or term in sentence.marked
    # A case or a law is noted with its year.
    name = re.sub(r"(?<=\w) (?:1\d|20)\d\d$", "", term) if is_jotted and not _A_MONTH.match(term) else term
    is_wordy = not meaning.isascii() or len(re.findall(r"\b[A-Za-z]{3,}", meaning)) > (not is_jotted)
    goes_on = not is_jotted and ("—" in meaning or re.match(r"(?:s?he|they|we|you|I) ", meaning))
    is_a_name = is_phrase(name) and not re.search(r"\b\d+\b", name) and not standing.is_signpost(term)
    is_a_verb = sentence.is_note and grammar.is_verb(term) and term.islower()
    if is_wordy and not goes_on and (is_a_name or is_a_verb) and not _NO_MEANING.search(meaning):
        # An arrow may as well mean "leads to", so what follows it cannot stand for the term.
        is_arrow = re.search("[>→]", sentence.text[match.end("term") : match.start("meaning")])
        yield Definition(term, "listed", "" if is_arrow else meaning, (match["bracket"],) if match["bracket"] else ())


def _stated(text: str) -> Iterator[Definition]:
    for clause in _CLAUSE.finditer(text):
        rest = text[clause.end() :]
        match = _STATED.match(rest)
        if match and is_phrase(term := match["term"]) and not has_main_verb(term):
            meaning, aliases = _NEXT_STATEMENT.split(match["meaning"])[0], _aliases(match["aside"] or "")
            is_past = match["copula"] in ("was", "were") and not term.rsplit(" ", 1)[-1][0].isupper()
            if match["copula"] and (is_past or not _opens_with_noun(meaning)):
                yield Definition(term, "described", "", aliases)
            else:
                whole = (match["copula"] or match["defines"]) and not meaning.startswith(("when", "where", "that"))
                yield Definition(term, "stated", meaning if whole else "", aliases)
        elif term := leading_phrase(rest):
            after = re.match(rf"{_ASIDE} ([a-z]+) (?:\S+ ){{2}}", rest[len(term) :])
            if after and (after[2] in grammar.AUXILIARIES or after[2] not in grammar.FUNCTION_WORDS):
                yield Definition(term, "described", "", _aliases(after["aside"] or ""))
    # As in "During a thaw, the ice breaks up."
    for match in _FRAMED.finditer(text):
        if is_phrase(match["term"]):
            yield Definition(match["term"], "described", "", _aliases(match["aside"] or ""))


def _named(text: str) -> Iterator[Definition]:
    for cue in _NAMED.finditer(text):
        before, term = text[: cue.start()], leading_phrase(text[cue.end() :])
        after = text[cue.end() + len(term) :]
        if not term or _CALLER.search(before) or re.match(r", [\w-]+,? and | or \w+ \w+\.", after):
            continue
        aliases, verb, also = _aliases(after), _NAMING_VERB.search(before), _ALSO.search(before)
        subject = re.split("[;:] ", before[: verb.start()])[-1] if verb else ""
        bare = re.sub(rf"^{ARTICLE}", "", subject)
        if is_phrase(bare) and bare.casefold() != term.casefold() and len(bare.split()) < 4 and " of " not in bare:
            aliases, subject = (*aliases, bare), ""
        elif also and (first := trailing_phrase(before[: also.start()])):
            # The name that comes first is the one that the text goes on to use.
            term, aliases = first, (term, *aliases)
        yield Definition(term, "named", subject if _is_description(subject) else "", aliases)


def _apposed(text: str) -> Iterator[Definition]:
    for match in _APPOSED.finditer(text):
        before, rest = text[: match.start()], text[match.end() :]
        if before.count("—") % 2 or before.count("(") > before.count(")") or not (term := trailing_phrase(before)):
            continue
        meaning = re.split(r"[;—)]" if match["aside"] or match["gloss"] else r"[,;—]", rest)[0]
        aliases, clause = _aliases(text[match.start() :]), re.split(r"[;:,] ", before)[-1]
        opener = clause.split(" ", 1)[0].casefold()
        # "On the frontier, the army of ..." and the members of a list only look like appositions.
        leads_in = opener in grammar.PREPOSITIONS | grammar.SUBORDINATORS or opener.endswith(("ing", "ed"))
        in_list = re.match(r", (?:and|or|the|an?) ", rest[len(meaning) :]) or (
            before.count(", ") > 1 and len(clause.split()) < (6 if match["or"] else 4)
        )
        is_set_off = match["aside"] or match["gloss"] or match["clause"]
        if not is_set_off and (in_list or (leads_in and not re.match(r"(?:an?|or) .*, ", text[match.start() + 2 :]))):
            continue
        if not match["clause"] and _opens_with_noun(meaning) and not ("=" in meaning or has_main_verb(meaning)):
            # After a comma, a list may have been cut short.
            is_cut = re.match(r", (?:\d|(?:\w+ )?\w+,|(?:and|or) [A-Z])", rest[len(meaning) :])
            yield Definition(term, "apposed", "" if is_cut else meaning, () if match["or"] else aliases)
        elif match["clause"] or (match["or"] and aliases):
            yield Definition(term, "apposed", "", aliases)


def _introduced(text: str) -> Iterator[Definition]:
    for match in _INTRODUCED.finditer(text):
        if match["abbreviated"]:
            term, initials = trailing_phrase(text[: match.start()]), match[0].strip(" ()")
            while " " in term and term[0].casefold() != initials[0].casefold():
                term = term.split(" ", 1)[1]
            yield Definition(term, "introduced", "", (initials,))
        elif match["explained"]:
            yield Definition(trailing_phrase(text[: match.start()]), "introduced")
        elif is_phrase(term := match["quoted"] or match["name"] or leading_phrase(text[match.end() :])):
            yield Definition(term, "introduced")


def _foreign(text: str) -> Iterator[Definition]:
    for match in filter(None, (pattern.search(text) for pattern in _OTHER_LANGUAGES)):
        words = match["term"].casefold().split()
        if len(words) < 4 and min(map(len, words)) > 1 and grammar.FOREIGN_FUNCTION_WORDS.isdisjoint(words):
            yield Definition(match["term"], "stated", match.groupdict().get("meaning", ""))


def _is_description(subject: str) -> bool:
    first = subject.split(" ", 1)[0].casefold()
    if len(subject.split()) < 4 or "," in subject or _REMARK.match(subject.casefold()) or has_main_verb(subject):
        return False
    return first in grammar.ARTICLES or grammar.may_be_in_term(first)


def _opens_with_noun(meaning: str) -> bool:
    tokens = grammar.TOKEN.findall(meaning)
    if len(tokens) < 4 or meaning.istitle() or _REMARK.match(meaning):
        return False
    if tokens[0] in (*grammar.ARTICLES, "when", "where", "those", "any", "one", "how"):
        return True
    length = next((at for at, token in enumerate(tokens) if not grammar.may_be_in_term(token)), 0)
    if not 0 < length < 4 or grammar.is_participle(tokens[0]) or ADJECTIVE.search(tokens[length - 1]):
        return False
    goes_on = tokens[length] in ("of", "about", "that", "which", "who", "whose", "where", "during", "or")
    return goes_on or length > 1 or grammar.is_plural(tokens[0])
