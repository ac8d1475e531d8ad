"""Cutting a term out of its sentence so that what is left reads well and stands alone."""

import re
from dataclasses import dataclass

from studybus.text import grammar
from studybus.text.words import count_words
from studybus_services.quiz.offline.glossary import abbreviations
from studybus_services.quiz.offline.statements import Statement, capitalised, stands_alone, untied
from studybus_services.quiz.offline.terms import Mention

GAP = "_____"
MOST_WORDS = 50
_OTHER_NAME = re.compile(
    rf"(?<={GAP})[”\"]?(?: \([^()]*\)|, (?:or|(?:also|sometimes|often) (?:called|known as|referred to as)) "
    r"[^,.;]{1,40}(?:,|(?=[.;]|$)))"
)
_NAMING_CLAUSE = re.compile(rf".{{20,}} (?:is|are) (?:called|known as|defined to be|termed) {GAP}(?=,| and )")
_IN_OPEN_LIST = re.compile(rf"(?:including|such as|like) {GAP}|{GAP}, [\w-]+(?: [\w-]+)?(?:,| and)|, [\w-]+, {GAP},")
_OPENERS = {"", ",", ":", ";", "—", "“", '"', "that", "called", "termed", "and"}
_OPENS_PHRASE = grammar.PREPOSITIONS | grammar.AUXILIARIES | grammar.SUBORDINATORS | _OPENERS


@dataclass(frozen=True)
class Gap:
    text: str
    article: str
    evidence: tuple[Statement, ...]


def cut_gap(mention: Mention, *, defined: bool) -> Gap | None:
    statement, english = mention.statement, mention.statement.english
    articles = grammar.ARTICLES if english else grammar.FOREIGN_ARTICLES
    article = mention.before() if mention.before() in articles else ""
    if english and not _is_whole_phrase(mention, article, defined):
        return None
    if mention.is_coined and grammar.may_be_in_term(_next_word(mention)) and not mention.is_subject:
        # The article belongs to the noun that follows, and "a" or "an" would give the key away.
        if article in ("a", "an"):
            return None
        article = ""
    start = statement.tokens[mention.first - bool(article)].start()
    text = statement.text[:start] + GAP + statement.text[mention.span[1] :]
    if mention.before() == "(":
        # Asked for by its initials, a coined name shares no word with the rest of its sentence.
        spelled_out = next((long for long, short in abbreviations(statement.text) if short == mention.text), None)
        if spelled_out is None or re.search(rf"\ban? {re.escape(spelled_out)}", text):
            return None
        text = text.replace(f"{spelled_out} ({GAP})", GAP)
    closes_introduction = mention.first <= 2 and text.split(" ", 1)[0].casefold() in grammar.PREPOSITIONS
    text = _OTHER_NAME.sub(lambda name: "," * (closes_introduction and name[0].endswith(",")), text)
    text = _own_clause(re.sub(rf"[“\"]{GAP}([,.]?)[”\"]?", rf"{GAP}\1", text), english)
    if not defined and _IN_OPEN_LIST.search(text):
        return None
    is_entry = defined and text.startswith(f"{GAP}:")
    if not english and not is_entry and (statement.is_bullet or text[0].islower()):
        return None
    if defined and not stands_alone(text, english=english) and (naming := _NAMING_CLAUSE.match(text)):
        text = f"{naming[0]}."
    before, after = statement.previous, statement.following
    evidence: tuple[Statement, ...] = (statement,)
    if not stands_alone(text, english=english):
        if not (defined and before and _points_back_once(text) and stands_alone(before.text, english=english)):
            return None
        text, evidence = f"{before.text} {text}", (before, statement)
    elif after and not defined and text.endswith(f"{GAP}.") and _describes(after.text, mention):
        text, evidence = f"{text} {after.text}", (statement, after)
    return Gap(text, article, evidence) if count_words(text) <= MOST_WORDS else None


def _is_whole_phrase(mention: Mention, article: str, defined: bool) -> bool:
    lead, following = mention.before(2 if article else 1), mention.after()
    if mention.is_coined:
        return "/" not in (lead, following)
    opens = article or lead in _OPENS_PHRASE or grammar.is_verb(lead) or grammar.is_participle(lead)
    is_dated = mention.after(2)[:4].isdigit()
    goes_on = following == "of" and not is_dated and not (defined and mention.is_subject)
    in_pair = following in ("and", "or") and mention.after(2) not in grammar.FUNCTION_WORDS
    if not opens or mention.before(2) in ("a", "an") or goes_on or in_pair:
        return False
    return defined or (mention.ends_phrase and lead not in ("of", "and"))


def _next_word(mention: Mention) -> str:
    return (mention.after(4) if mention.after() == "(" else mention.after()) or "."


def _points_back_once(text: str) -> bool:
    opener = re.match(r"(?:This|These) ", text)
    return opener is not None and stands_alone(f"The {text[opener.end() :]}", english=True)


def _describes(following: str, mention: Mention) -> bool:
    """Whether the next sentence explains a term just introduced: "... in X. These are ..."."""
    agrees = following.startswith("These " if grammar.is_plural(mention.text) else "This ")
    is_new = mention in mention.term.uses[:1] and len(mention.term.key) > 1
    return (
        agrees and is_new and _points_back_once(following) and not re.match(r"This (?:is|was|\w+(?:s|ed))\b", following)
    )


def _own_clause(text: str, english: bool) -> str:
    """Leaves out the clauses after a semicolon, and those before it where the gap's own is enough."""
    clauses = re.split(rf"; |—(?={GAP} \w)", text)
    at = next(place for place, clause in enumerate(clauses) if GAP in clause)
    own = capitalised(untied(clauses[at])) if at else clauses[0]
    if not (count_words(own) > 6 and stands_alone(own, english=english)):
        own = "; ".join(clauses[: at + 1])
    return own if len(clauses) == at + 1 else f"{own}."
