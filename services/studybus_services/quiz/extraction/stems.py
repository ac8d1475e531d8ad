"""Turning a sentence about a term into something to ask, and judging how well it pins the term down."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from studybus.text import grammar
from studybus.text.definitions import Definition
from studybus.text.quotes import fold
from studybus.text.words import count_words, terms
from studybus_services.quiz.extraction.glossary import Mention, Term, heading_keys
from studybus_services.quiz.extraction.relations import Relations
from studybus_services.quiz.extraction.statements import (
    SPEAKS_TO_READER,
    Statement,
    capitalised,
    is_whole,
    stands_alone,
    untied,
)

GAP = "_____"
_NAMING = r"(?:called|known as|termed|referred to as)"
_OTHER_NAME = re.compile(
    rf"(?<={GAP})[”\"]?(?: \([^()]*\)|, (?:or|(?:also|sometimes|often) {_NAMING}) [^,.;]{{1,40}}(?:,|(?=[.;]|$)))"
)
_HEDGE = re.compile(r"\b(?:may|might|could|would|probably|likely|perhaps|seems?|often|sometimes|not|important)\b")
_OPENS_SLOT = (
    grammar.PREPOSITIONS | grammar.AUXILIARIES | grammar.SUBORDINATORS | {"", ",", ":", ";", "—", "“", '"', "that"}
)


@dataclass(frozen=True, eq=False)
class Stem:
    mention: Mention
    text: str
    form: Literal["gap", "term", "meaning"]
    """What the options are: words for a gap, bare terms, or descriptions of the term."""
    quality: float
    """About 3 for a definition, 1.5 for a fact about the term, and under 1 where the term is only involved."""
    defines: bool = False
    article: str = ""
    """The article that the gap has swallowed, so that every option can bring its own."""
    opens_with: Statement | None = None
    """The sentence before, where the stem needs it."""
    meaning: str = ""

    @property
    def term(self) -> Term:
        return self.mention.term

    @property
    def quote(self) -> str:
        statement = self.mention.statement
        return statement.passage.text[(self.opens_with or statement).start : statement.end]

    @cached_property
    def clues(self) -> frozenset[str]:
        return frozenset(terms(self.text.removeprefix("Which term refers to ")))


def stems_for(mention: Mention, relations: Relations) -> Iterator[Stem]:
    definition = next((found for where, found in mention.term.definitions if where is mention.statement), None)
    if definition and definition.term.casefold() != mention.text.casefold():
        definition = None
    made = [_gap(mention, definition, relations)]
    if definition and (meaning := description(mention.statement, definition)):
        quality = 3.1 - 0.4 * (definition.cue == "apposed") - _wordiness(meaning)
        if mention.term.kind == "concept" and definition.cue != "listed":
            made.append(Stem(mention, f"Which term refers to {meaning}?", "term", quality, defines=True))
        elif mention.term.kind != "place":
            asked = "Who" if mention.term.kind == "person" else "What"
            made.append(Stem(mention, f"{asked} is described as “{meaning}”?", "term", quality - 0.2, defines=True))
        if mention.term.kind in ("concept", "name") and definition.cue != "apposed":
            text = f"Which of the following best describes {with_article(mention.term, mention.text)}?"
            yield Stem(mention, text, "meaning", quality - 0.8, defines=True, meaning=meaning)
    names = [fold(name) for synonym in relations.synonyms(mention.term) for name in synonym.spellings.values()]
    for stem in filter(None, made):
        if not any(_holds(fold(stem.text), name) for name in names):
            yield stem


def description(statement: Statement, definition: Definition) -> str:
    """The definition's meaning, where it can be read with nothing around it."""
    meaning = re.split(
        r"[;:—]|, (?:which|but|so|and (?:it|they|the))\b| and (?:is|are|must|has|can) ", definition.meaning
    )[0]
    meaning = meaning.strip(" ,")
    first = meaning.split(" ", 1)[0]
    if (
        not statement.english
        or first in ("when", "those")
        or len(terms(meaning)) < 2
        or not 3 < count_words(meaning) < 32
    ):
        return ""
    if first.istitle() and (definition.cue == "listed" or first in ("The", "A", "An")):
        meaning = meaning[0].lower() + meaning[1:]
    elif first.istitle():
        return ""
    return meaning if stands_alone(f"{GAP} {meaning}", english=True) and not statement.is_example else ""


def with_article(term: Term, written: str) -> str:
    plural = grammar.is_plural(written)
    name = term.spellings.get(plural, term.name)
    return f"the {name}" if term.takes_article and (not plural or term.kind == "name") else name


def _gap(mention: Mention, definition: Definition | None, relations: Relations) -> Stem | None:
    statement, english = mention.statement, mention.statement.english
    article = mention.before() if english and mention.before() in grammar.ARTICLES else ""
    lead = mention.before(2) if article else mention.before()
    opens_phrase = article or lead in _OPENS_SLOT or grammar.is_verb(lead) or lead in ("called", "termed", "and")
    if english and not (opens_phrase and (mention.ends_phrase or definition)):
        return None
    if mention in relations.in_a_list and not definition:
        return None
    start = statement.tokens[mention.first - bool(article)].start()
    text = _OTHER_NAME.sub("", statement.text[:start] + GAP + statement.text[mention.span[1] :])
    text = _own_clause(re.sub(rf"[“\"]{GAP}([,.]?)[”\"]?", rf"{GAP}\1", text), english)
    opens_with = None
    if not stands_alone(text, english=english):
        before = statement.previous
        points_once = re.match(r"This\b", text) and stands_alone(f"The {text[5:]}", english=english)
        if not (definition and points_once and before and stands_alone(before.text, english=english)):
            return None
        text, opens_with = f"{before.text} {text}", before
    quality = _quality(mention, definition, text)
    if quality <= 0 or count_words(text) > 50 or not is_whole(text):
        return None
    return Stem(mention, text, "gap", quality - 0.3 * bool(opens_with), bool(definition), article, opens_with)


def _own_clause(text: str, english: bool) -> str:
    """Leaves out the clauses after a semicolon or colon, and those before it where the gap's own is enough."""
    clauses = text.split("; ")
    at = next(place for place, clause in enumerate(clauses) if GAP in clause)
    own = capitalised(untied(clauses[at])) if at else clauses[0]
    if not (count_words(own) > 6 and stands_alone(own, english=english)):
        own = "; ".join(clauses[: at + 1])
    return own if len(clauses) == at + 1 else f"{own}."


def _quality(mention: Mention, definition: Definition | None, text: str) -> float:
    statement, term = mention.statement, mention.term
    clues = len(set(terms(text)))
    if re.search(rf"{_NAMING} {GAP}", text) and re.search(rf"(?:also|often|sometimes|what is \w*) ?{_NAMING}", text):
        return 1.2 if clues > 4 else 0
    if definition:
        return (
            3 - 0.6 * (definition.cue == "apposed") - _wordiness(text) - 0.8 * statement.is_example if clues > 2 else 0
        )
    if (
        clues < 5
        or "=" in text
        or statement.is_example
        or (statement.english and not text.endswith((".", "”", '"')) and statement.previous)
    ):
        return 0
    is_setting = mention.first <= 2 and mention.after() == "," and statement.tokens[0][0] in ("During", "In", "Under")
    quality = 1.6 if mention.is_subject or is_setting else 0.7
    quality += 0.4 * (mention is term.uses[0]) + 0.3 * (heading_keys(statement.passage.section)[-1] == term.key)
    quality += 0.2 * (statement.previous is None) + 0.05 * min(clues - 7, 4)
    quality -= 0.4 * len(_HEDGE.findall(text)) + 0.8 * bool(SPEAKS_TO_READER.search(text)) + 0.5 * ("“" in text)
    return quality - _wordiness(text)


def _wordiness(text: str) -> float:
    return max(0, count_words(text) - 28) / 20


def _holds(text: str, name: str) -> bool:
    return name in text and (not name.isascii() or bool(re.search(rf"\b{re.escape(name)}(?:e?s)?\b", text)))
