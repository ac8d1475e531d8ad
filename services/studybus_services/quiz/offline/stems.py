"""What can be asked of a term: the author's own sentence with a gap for it, or the meaning that the author gives."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from studybus.contracts.artifacts import Citation
from studybus.contracts.parts import Sentence, Slice, Term
from studybus.text.grammar import key_of
from studybus.text.questions import GAP
from studybus.text.words import count_words, terms
from studybus_services.quiz.offline.glossary import DEFINING, Entry, Glossary

SURENESS = {
    "listed": 1,
    "stated": 1,
    "named": 0.95,
    "apposed": 0.8,
    "marked": 0.75,
    "described": 0.7,
    "introduced": 0.6,
}
"""How surely a sentence fits its term alone, by how it brings the term in."""
A_FACT = 0.65
LIKELY_TERM = 0.12
KEY_TERM = 0.25
"""The weight from which a term is likely to be one that a teacher would test."""
LEAST_CLUES = 4
EASY_WORDS = 30
MOST_WORDS = 60
MOST_DEFINITIONS = 5
_PARTICULAR = re.compile(r"(?i)\b(?:I|you|your|we|our|here|above|below|this|these|those)\b|\d\.\d|[=$]")
_NEEDS_ITS_PAGE = re.compile(
    r"\b(?:Figure|Fig\.|Table) \d|\blabell?ed [A-Z]\b|\b(?:previously|earlier|the (?:following|latter|former))\b"
    r"|\b(?:our|this|the) (?:example|case|chapter|section|figure|table)\b|\bthe two\.?$"
)
_POINTS_BACK = re.compile(
    r"(?i)^(?:\S+ ){0,7}(?:its?|they|them|their|he|him|his|she|her|this|these|those|such(?! as)|the same)\b"
    r"|^(?:that|both|each|one|for|here|then|the (?:other|first|second|third|result|reason))\b"
)
_OPENS_VAGUELY = re.compile(r"^(?:\w+ ){0,3}(?:its?|they|their|this|these|those)\b|^one\b|\b(?:this|these) \w+$")
_SUBJECT = re.compile(rf"(?:The |A\(n\) |In |During )?{GAP}")
_ENDS_A_PHRASE = re.compile(rf"{GAP}(?:[,.;]| (?:is|are|that|which) )")
_IN_A_NAME = re.compile(rf"{GAP} [A-Z]|(?<=.)\b(?!The )[A-Z](?:\w+|\.) {GAP}")
_IN_A_LIST = re.compile(
    rf", {GAP},|\b(?:and|or|such as|including) (?:the )?{GAP}|{GAP},? (?:and|or) (?!is|are)|{GAP}, [\w -]{{2,25}}, and"
)
"""Any other member of the list would be as true."""
_HINT = re.compile(rf"(?<={GAP})(?: \((?:\S+ ){{0,3}}\S+?\)| \$[^$]{{1,30}}\$)+|(?<=\.) \([^()]*\)$")
"""A term's initials, symbol or plural would spell it out."""


@dataclass(frozen=True, eq=False)
class Stem:
    entry: Entry
    text: str
    """The sentence with its gap, or the meaning."""
    answer: str
    """The term as it is spelt there."""
    part: Slice
    citation: Citation
    explanation: str
    quality: float
    """Up to 1."""

    @property
    def has_gap(self) -> bool:
        return GAP in self.text

    @cached_property
    def clues(self) -> frozenset[str]:
        return frozenset(terms(self.text.replace("(n) ", " ")))

    @cached_property
    def echoes(self) -> frozenset[str]:
        """The term's own words in the text. They point to it, unless a wrong option has them too."""
        openings = {clue[:5] for clue in self.clues}
        return frozenset(word for word in self.entry.words if word[:5] in openings)


def stems_for(entry: Entry, glossary: Glossary) -> Iterator[Stem]:
    for each in entry.definitions[:MOST_DEFINITIONS]:
        # A term is defined where it is brought in. Later sentences of that form mostly give examples.
        sureness = SURENESS[each.cue] - 0.6 * (entry.definitions[0].importance - each.importance)
        # What stands between commas is as often a list or an aside as a meaning.
        sureness -= 0.3 * (each.cue == "apposed" and each.importance < LIKELY_TERM)
        if each.meaning and not _NEEDS_ITS_PAGE.search(each.text):
            yield from _by_meaning(entry, each, glossary, sureness)
        if each.cue != "listed" and (glossary.is_english or not each.meaning):
            yield from _by_gap(entry, each, glossary, sureness)


def facts_in(sentence: Sentence, glossary: Glossary) -> Iterator[Stem]:
    """A gap for each key term that a statement uses, where the rest of it points to that term."""
    if not sentence.stands_alone or sentence.is_note:
        return
    for entry in (each for each in dict(glossary.named_in(sentence.text)) if each.weight >= KEY_TERM):
        meant = set(terms(entry.definitions[0].text)) - entry.words
        for stem in _by_gap(entry, sentence, glossary, A_FACT):
            is_subject = _SUBJECT.match(stem.text) and len(stem.clues) > LEAST_CLUES + 2
            if is_subject or (len(meant & stem.clues) > 2 and _ENDS_A_PHRASE.search(stem.text)):
                yield stem


def _by_meaning(entry: Entry, definition: Term, glossary: Glossary, sureness: float) -> Iterator[Stem]:
    meaning, is_listed = definition.meaning.strip(" .:"), definition.cue == "listed"
    if not is_listed and glossary.is_english:
        # In "X is a cell for Y and is found in Z", the second verb needs X as its subject.
        meaning = re.sub(r"^([^,]{12,})(?:, (?:and|but|so)| and (?:is|are|has|have|can)) .*", r"\1", meaning)
        meaning = re.sub(r"^(?:The|An?) ", lambda found: found[0].lower(), meaning)
        if _OPENS_VAGUELY.search(meaning) or meaning.count("(") != meaning.count(")"):
            return
        # The whole sentence is safer than a phrase cut from it.
        sureness -= 0.15 + 0.3 * (definition.cue == "apposed" and not meaning.startswith(("a ", "an ", "the ")))
    is_telling = len(set(terms(meaning)) - entry.words) >= (2 if is_listed or glossary.is_in_notes(definition) else 3)
    if is_telling and entry not in dict(glossary.named_in(meaning)) and count_words(meaning) <= MOST_WORDS:
        citation = glossary.passages[definition.passage].cite(definition.quote)
        yield Stem(entry, meaning, entry.name, definition, citation, definition.text, sureness - _wordiness(meaning))


def _by_gap(entry: Entry, part: Term | Sentence, glossary: Glossary, sureness: float) -> Iterator[Stem]:
    passage, defines = glossary.passages[part.passage], isinstance(part, Term) and part.cue in DEFINING
    if not (sentence := glossary.sentences.get((part.passage, part.end))):
        return
    start, opening, whole = sentence.start, sentence.text, sentence.text
    if _leans(sentence):
        before = glossary.parts.before(sentence)
        if not isinstance(before, Sentence) or before.role != "statement" or before.paragraph != part.paragraph:
            return
        start, opening, whole = before.start, before.text, f"{before.text} {whole}"
        sureness -= 0.2 * _leans(before)
    text = re.sub(r" \([^()]{20,}\)", "", whole) if count_words(whole) > EASY_WORDS else whole
    first = text.partition("; ")[0]
    text = f"{first}." if first != text and count_words(first) >= 10 and entry.name in first else text
    uses = [use for other, use in glossary.named_in(text) if other is entry and key_of(use[0]) == entry.key]
    if len({use[0].casefold() for use in uses}) != 1 or len(uses) > 2 or _NEEDS_ITS_PAGE.search(text):
        return
    for use in reversed(uses):
        text = re.sub(r"\b([Aa])n? ([“\"]?)$", r"\1(n) \2", text[: use.start()]) + GAP + text[use.end() :]
    text = _HINT.sub("", text)
    is_telling = len(set(terms(text)) - entry.words) >= LEAST_CLUES - defines
    is_whole = text.endswith((".", ".”", "。")) and not (entry.is_proper and _IN_A_NAME.search(text))
    if is_telling and is_whole and count_words(text) <= MOST_WORDS:
        doubts = 0.3 * bool(_IN_A_LIST.search(text)) + 0.1 * (len(uses) - 1 + sentence.leans) + _wordiness(text)
        doubts += (0.1 if defines else 0.35) * bool(_PARTICULAR.search(opening))
        yield Stem(
            entry, text, uses[0][0], part, passage.cite(passage.text[start : part.end]), whole, sureness - doubts
        )


def _leans(sentence: Sentence) -> bool:
    """An "also" or a "however" takes nothing from a sentence's sense, as a pronoun does."""
    return sentence.leans and (bool(_POINTS_BACK.search(sentence.text)) or not sentence.text[0].isascii())


def _wordiness(text: str) -> float:
    return max(0, count_words(text) - EASY_WORDS) / 100
