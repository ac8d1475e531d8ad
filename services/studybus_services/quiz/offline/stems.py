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
from studybus_services.quiz.offline.gaps import GAP, Gap, cut_gap
from studybus_services.quiz.offline.glossary import heading_keys
from studybus_services.quiz.offline.meanings import as_option, description
from studybus_services.quiz.offline.relations import Relations
from studybus_services.quiz.offline.statements import SPEAKS_TO_READER, Statement
from studybus_services.quiz.offline.terms import Mention, Term

LEAST_DESCRIPTION = 1.85
LEAST_MEANING = 2.0
_HEDGE = re.compile(r"\b(?:may|might|can|could|would|probably|likely|perhaps|seems?|often|sometimes|not|even)\b")
_ASKS = {"person": "Who", "concept": "Which term"}
SYMBOL = re.compile(r"(?<![\w'’.-])[B-HJ-Zb-z]\b(?![.-]\w| (?:cell|phase|chromosome))")
_PERSON_UNNAMED = re.compile(r"(?:(?! [A-Z][a-z]).)*\b(?:he|she|his|her|him)\b")
_REMARK = re.compile(
    rf"{GAP} (?:(?:is|are|was|were) (?:more|less|very|quite|so|\w+ly) (?!\w+ed\b)|ha(?:s|ve) (?:\w+ )?uses)"
)
_PRAISE = re.compile(r"\b(?:important|dominant|pervasive|crucial|essential|vital|common|foundation|basis|major|key)\b")
_UNEXPLAINED = re.compile(r"\b[Tt]he ([a-z]+)(?=[,.]| (?:had|was|were|is|are|as|and|to|in|on|\w+ed)\b)")
_OTHER_NAME_ONLY = re.compile(rf"(?:also|often|sometimes|now|what is) (?:called|known as|referred to as) {GAP}")
_CARRIES_ON = re.compile(r"(?:As|Once|When|After|If|Since) |The \w+, (?:called|known)")


@dataclass(frozen=True, eq=False)
class Stem:
    mention: Mention
    text: str
    form: Literal["gap", "term", "meaning"]
    """What the options are: words for a gap, bare terms, or descriptions of the term."""
    quality: float
    """About 3 for a definition, 1.5 for a fact about the term, and under 1 where the term is only involved."""
    evidence: tuple[Statement, ...]
    """One sentence, or two in a row."""
    clues: frozenset[str]
    defines: bool = False
    article: str = ""
    """The article that the gap has swallowed, so that every option can bring its own."""
    meaning: str = ""

    @property
    def term(self) -> Term:
        return self.mention.term

    @cached_property
    def quote(self) -> str:
        return self.evidence[0].passage.text[self.evidence[0].start : self.evidence[-1].end]


def stems_for(mention: Mention, relations: Relations) -> Iterator[Stem]:
    statement, term = mention.statement, mention.term
    definition = term.is_defined_by(statement)
    if definition and definition.term.casefold() != mention.text.casefold():
        definition = None
    made = []
    in_glossary = definition and definition.cue == "listed" and statement.english and description(statement, definition)
    if (
        not in_glossary
        and (definition or mention.is_coined or mention not in relations.in_a_list)
        and (gap := cut_gap(mention, defined=bool(definition)))
    ):
        defines = bool(definition) or len(gap.evidence) > 1
        quality = _gap_quality(mention, definition, gap)
        made.append(Stem(mention, gap.text, "gap", quality, gap.evidence, _clues(gap.text), defines, gap.article))
    if definition and term.kind != "place" and (meaning := description(statement, definition)):
        quality, evidence = _definition_quality(mention, definition, meaning) + 0.1, (statement,)
        text = f"Which term refers to {meaning}?"
        if term.kind != "concept" or definition.cue == "listed":
            text = f"{_ASKS.get(term.kind, 'What')} is described as “{meaning}”?"
        if quality >= LEAST_DESCRIPTION:
            made.append(Stem(mention, text, "term", quality, evidence, _clues(meaning), defines=True))
    if definition and term.kind == "concept" and (meaning := as_option(statement, definition)):
        quality = _definition_quality(mention, definition, meaning)
        if quality >= LEAST_MEANING:
            text = f"Which of the following best describes {_with_article(mention)}?"
            yield Stem(mention, text, "meaning", quality - 0.4, (statement,), _clues(term.name), True, meaning=meaning)
    yield from made


def _with_article(mention: Mention) -> str:
    plural = grammar.is_plural(mention.text)
    name = mention.term.spellings.get(plural, mention.term.name)
    article = mention.before() if mention.before() in grammar.ARTICLES and not plural else ""
    if not article and not plural and mention.term.takes_article:
        article = "the"
    return f"{article} {name}".strip()


def _definition_quality(mention: Mention, definition: Definition, text: str) -> float:
    clues = len(_clues(text) - _clues(mention.text))
    quality = 3 - 0.4 * (definition.cue == "apposed") - 0.8 * mention.statement.is_example - wordiness(text)
    quality += 0.3 * _in_own_section(mention) - 0.3 * (mention.statement is not mention.term.definitions[0][0])
    quality -= 0.8 * bool(_PRAISE.search(" ".join(text.split()[:5]))) + 0.3 * (
        not definition.meaning and definition.cue == "stated"
    )
    quality += 0.3 * bool(re.search(r"\bdefine|refers to", mention.statement.text))
    # A word that is met only in a tale about someone is no term of the subject.
    places = {each.statement.passage.id for each in mention.term.mentions}
    is_passing = mention.term.kind == "concept" and len(places) < 3 and definition.cue == "named"
    quality -= 2 * (is_passing and bool(re.search(r" [A-Z][a-z]+['’]s [a-z]", text)))
    # In a sentence with variables, a pair of capitals is one more.
    quality -= 1.5 * bool(re.search(r"\b[A-Z]{2}\b", text) and SYMBOL.search(mention.statement.text))
    return quality - 0.3 * max(0, 5 - clues) - 0.2 * min(3, len(SYMBOL.findall(text)))


def _gap_quality(mention: Mention, definition: Definition | None, gap: Gap) -> float:
    statement, term, text = mention.statement, mention.term, gap.text
    clues = len(_clues(text))
    if _OTHER_NAME_ONLY.search(text):
        return 1.0 if clues > 4 else 0
    if definition:
        is_full = clues > 3 if term.english else sum(len(clue) > 3 or not clue.isascii() for clue in _clues(text)) > 2
        crowded = len(gap.evidence) > 1 or len(statement.definitions) > 1
        crowded |= text.startswith("The ") and bool(_CARRIES_ON.match(text))
        return _definition_quality(mention, definition, text) - 0.7 * crowded if is_full else 0
    if len(gap.evidence) > 1:
        return 2.2 - wordiness(text)
    if clues < 5 or statement.is_example or (statement.previous and not statement.following and statement.is_bullet):
        return 0
    if (SYMBOL.search(text) and not mention.is_coined) or (term.kind != "person" and _PERSON_UNNAMED.match(text)):
        return 0
    if term.kind == "year":
        quality = 1.3 if re.search(r" [A-Z]\w+ [A-Z]", text) and not re.search(r"\d{4}", text) else 0
    elif mention.is_subject or (
        mention.first <= 2 and mention.after() == "," and text.startswith(("During", "In", "Under"))
    ):
        quality = 1.6
    elif re.search(rf"{GAP}(?: (?:of|in) [\w ]*\d{{4}})?, (?:which|where|in which) ", text):
        quality = 1.5
    else:
        is_known = mention.is_coined or (term.kind == "name" and term.weight >= 2) or not statement.english
        quality = 1.0 if is_known else 0.3
    quality += 0.4 * (mention is term.uses[0]) + 0.3 * _in_own_section(mention) + 0.2 * (statement.previous is None)
    quality += 0.15 * min(len(statement.telling & _clues(text)) - 4, 2) - 1.5 * bool(_REMARK.search(text))
    # A sentence that opens with a step or a condition is mostly the middle of an account.
    quality -= doubts(SYMBOL.sub("", text)) + 0.9 * bool(_CARRIES_ON.match(text))
    quality -= (0.2 if mention.is_coined else 0.8) * bool(SPEAKS_TO_READER.search(text)) + 0.3 * ("“" in text)
    # "The event" or "the riots" were named in an earlier sentence, unless the whole section is about them.
    context = terms(statement.passage.section or "")
    quality -= 0.45 * sum(not set(terms(noun)) <= set(context) for noun in _UNEXPLAINED.findall(text) if noun != "same")
    return quality - wordiness(text)


def doubts(text: str) -> float:
    """How far a sentence hedges, praises or works with symbols, where a question needs it to state something."""
    return 0.4 * len(_HEDGE.findall(text)) + 0.45 * bool(_PRAISE.search(text)) + bool(SYMBOL.search(text))


def _in_own_section(mention: Mention) -> bool:
    return heading_keys(mention.statement.passage.section)[-1] == mention.term.key


def _clues(text: str) -> frozenset[str]:
    return frozenset(terms(text.replace(" refers to ", " ")))


def wordiness(text: str) -> float:
    return max(0, count_words(text) - 28) / 20


def names_its_key(stem: Stem, relations: Relations) -> bool:
    """By any of the key's names."""
    if stem.form == "meaning":
        return False
    folded = fold(stem.text)
    spellings = {fold(name) for synonym in relations.synonyms(stem.term) for name in synonym.spellings.values()}
    return any(
        name in folded and (not name.isascii() or re.search(rf"\b{re.escape(name)}(?:e?s)?\b", folded))
        for name in spellings
    )
