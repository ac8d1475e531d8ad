"""What can be asked of a term, in the material's own words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from studybus.contracts.artifacts import Citation
from studybus.contracts.parts import Sentence, Slice, Term
from studybus.text import grammar
from studybus.text.questions import GAP
from studybus.text.words import count_words, terms
from studybus_services.quiz.offline.glossary import Entry, Glossary, key_of

Kind = Literal["described", "defined", "meaning", "sentence"]
LEAST_CLUES = 3
TELLING_WORDS = 12
EASY_WORDS = 30
MOST_WORDS = 55
MOST_DEFINITIONS = 8
MOST_OPTION_WORDS = 28
SURENESS = {"listed": 1, "stated": 1, "named": 0.95, "apposed": 0.85}
DESCRIBES = 0.72
"""How surely a sentence that is about a term, without defining it, fits that term alone."""
KEY_TERM = 0.25
"""The importance from which a term is likely to be one that a teacher would test."""
LIKELY_TERM = 0.15
_OPENS = re.compile(rf"(?:The |A\(n\) |In |During )?{GAP},? ")
_PARTICULAR = re.compile(r"(?i)\b(?:you|your|we|our|here|above|below|this|these)\b|\d\.\d|[=“\"]")
_OF_A_CASE = re.compile(
    r"(?i)\b(?:(?:our|this|the) (?:example|case|chapter|section|figure|table)|chapters|here)\b|\\\$\d"
)
_NEEDS_ITS_PAGE = re.compile(
    r"\b(?:Figure|Fig\.|Table) \d|\blabell?ed [A-Z]\b|(?:[:,]|\b(?:or|and))$"
    r"|\b(?:previously|earlier|the following|the latter|the former)\b"
    r"|^(?:Lastly|Finally|Similarly|Likewise|Again|Instead|Another|Other|There,|The (?:other|reverse|second|third))"
)
_IN_A_LIST = re.compile(rf", {GAP},|, (?:and|or) (?:the )?{GAP}|{GAP} (?:and|or) (?!is|are)")
"""Any other member of the list would be as true."""
_BRACKETS = re.compile(r"\s*\([^()]*\)")


@dataclass(frozen=True, eq=False)
class Stem:
    kind: Kind
    """Two ask for the term: by its meaning, and by a gap in its definition.
    Two name it, and ask which meaning is its own, or which sentence's gap it fills."""
    entry: Entry
    text: str
    """The meaning, or the sentence with its gap."""
    answer: str
    """The term as it is spelt there."""
    part: Term
    citation: Citation
    explanation: str
    quality: float
    """Up to 1."""

    @property
    def asks_for_term(self) -> bool:
        return self.kind not in ("meaning", "sentence")

    @cached_property
    def clues(self) -> frozenset[str]:
        return frozenset(terms(self.text))

    @cached_property
    def echoes(self) -> frozenset[str]:
        """The term's own words in the text. They point to it, unless a wrong option has them too."""
        openings = {clue[:5] for clue in self.clues}
        return frozenset(word for word in self.entry.words if word[:5] in openings)


def stems_for(entry: Entry, glossary: Glossary) -> list[Stem]:
    """The best of each kind."""
    stems = (stem for each in entry.definitions[:MOST_DEFINITIONS] for stem in _from_definition(entry, each, glossary))
    fit = sorted((stem for stem in stems if not _NEEDS_ITS_PAGE.search(stem.text)), key=lambda stem: stem.quality)
    return list({stem.kind: stem for stem in fit}.values())


def _from_definition(entry: Entry, definition: Term, glossary: Glossary) -> Iterator[Stem]:
    # What stands between commas is as often a list or an aside as a meaning.
    if definition.cue == "apposed" and (definition.importance < LIKELY_TERM or not _is_a_gloss(definition.meaning)):
        return
    citation, text = _cite(definition, glossary), definition.text
    sureness = SURENESS.get(definition.cue, DESCRIBES)
    if definition.cue != "listed":
        sureness -= (0.6 if entry.is_proper else 1.2) * max(0, KEY_TERM - definition.importance)
    # A worked example says what a term is in one case, and not what it means.
    sureness -= 0.5 * bool(_OF_A_CASE.search(text))
    meaning = _without_aliases(definition.meaning, entry).strip(" .:")
    if definition.cue != "listed":
        meaning = re.sub(r"^(?:The|An?) ", lambda found: found[0].lower(), _first_clause(meaning).rstrip(","))
        sureness -= 0.3 * _is_a_remark(meaning)
        # A term is defined where it is brought in. Later sentences of that form mostly give examples.
        sureness -= 0.5 * (entry.importance - definition.importance)
    clues = set(terms(meaning)) - entry.words
    is_telling = len(clues) >= (2 if definition.cue == "listed" or entry.words & set(terms(meaning)) else LEAST_CLUES)
    names_itself = any(other is entry for other, _ in glossary.named_in(meaning))
    # Within a bare phrase, an early "they" or "this" has nothing to stand for.
    leans = not {"it", "its", "they", "their", "this", "these", "those"}.isdisjoint(meaning.lower().split()[:4])
    leans |= meaning.startswith(("one ", "you ", "we ")) and definition.cue == "stated"
    leans |= not definition.stands_alone and bool(_PARTICULAR.search(meaning))
    leans |= bool(re.search(r"\b(?:at|in|of|for|to|on) (?:that|this|these|those) \w+$", meaning))
    is_whole = meaning.count("(") == meaning.count(")")
    if is_telling and is_whole and not names_itself and not leans and count_words(meaning) <= MOST_WORDS:
        quality = sureness - _wordiness(meaning) - 0.1 * (len(clues) <= LEAST_CLUES and definition.cue != "listed")
        quality -= 0.25 * (not definition.stands_alone)
        yield Stem("described", entry, meaning, entry.name, definition, citation, text, quality)
        if count_words(meaning) <= MOST_OPTION_WORDS:
            name = entry.in_number(plural=grammar.is_plural(definition.term)) or entry.name
            yield Stem("meaning", entry, meaning, name, definition, citation, text, quality - 0.1)
    if definition.cue == "listed":
        return
    if definition.cue not in SURENESS and not _is_general(text.replace("“", "").replace("”", "")):
        return
    if not definition.stands_alone:
        before = glossary.parts.before(definition)
        if not isinstance(before, Sentence) or not before.stands_alone or before.paragraph != definition.paragraph:
            return
        passage = glossary.passages[definition.passage]
        citation, text = passage.cite(passage.text[before.start : definition.end]), f"{before.text} {text}"
        sureness -= 0.15
    if gapped := _gapped(text, entry, glossary):
        quality = sureness - 0.08 - _wordiness(gapped[0]) - 0.3 * bool(_IN_A_LIST.search(gapped[0]))
        yield Stem("defined", entry, *gapped, definition, citation, text, quality)
        if glossary.is_english and not any(other is entry for other, _ in glossary.named_in(gapped[0])):
            quality -= 0.15 + 0.1 * (not _OPENS.match(gapped[0])) + _wordiness(gapped[0]) + 0.1 * (". " in gapped[0])
            quality -= 0.1 * (count_words(gapped[0]) < TELLING_WORDS)
            yield Stem(
                "sentence", entry, gapped[0].replace("(n) ", "/an "), gapped[1], definition, citation, text, quality
            )


def _gapped(text: str, entry: Entry, glossary: Glossary) -> tuple[str, str] | None:
    """The text with a gap for the term, and what stood there. None if it names the term again, or says too little."""
    text = re.sub(r"(?<=\.) \([^()]*\)$", "", _without_aliases(text, entry))
    first, semicolon, _ = text.partition("; ")
    if semicolon and count_words(first) >= 10 and any(other is entry for other, _ in glossary.named_in(first)):
        text = f"{first}."
    # Another name for it may stay as a clue, but its initials would spell it out.
    uses = [use for other, use in glossary.named_in(text) if other is entry]
    uses = [use for use in uses if key_of(use[0]) == entry.key or use[0].rstrip("s").isupper() or entry.name.isupper()]
    if len(uses) != 1 or key_of(uses[0][0]) != entry.key:
        return None
    (use,) = uses
    before, after = text[: use.start()], text[use.end() :]
    if entry.is_proper and re.match(" [A-Z]", after):
        return None
    if count_words(text) > MOST_WORDS or len(set(terms(f"{before} {after}")) - entry.words) < LEAST_CLUES + 1:
        return None
    return re.sub(r"\b([Aa])n? ([“\"]?)$", r"\1(n) \2", before) + GAP + after, use[0]


def _without_aliases(text: str, entry: Entry) -> str:
    """Without the brackets that give its other names, or any term's other number."""
    text = re.sub(r" \((?:singular|plural)\b[^()]*\)", "", text)
    for alias in entry.aliases:
        named = re.compile(rf"(?<!\w){re.escape(alias)}", re.IGNORECASE)
        text = _BRACKETS.sub(lambda found: "" if named.search(found[0]) else found[0], text)  # noqa: B023
    return text


def _first_clause(meaning: str) -> str:
    """In "X is a cell for Y and is found in Z", the second verb needs X as its subject."""
    # A list would have had an earlier comma.
    meaning = re.sub(r"^([^,]{12,}), (?:and|but) .*", r"\1", meaning)
    joins = re.finditer(r" (?:and|but) (\w+) ", meaning)
    second = next((each for each in joins if each[1] in grammar.AUXILIARIES or grammar.is_verb(each[1])), None)
    is_relative = second and re.search(r"\b(?:that|which|who|when|where)\b", meaning[: second.start()])
    return meaning[: second.start()] if second and not is_relative else meaning


def _is_a_remark(meaning: str) -> bool:
    """Whether it opens by judging the thing, as "a surprisingly good ..." does, and not by saying what it is."""
    opening = re.match(r"an? (\w+)", meaning)
    return bool(opening and (opening[1].endswith("ly") or opening[1] in grammar.VAGUE_MODIFIERS - {"small", "large"}))


def _is_a_gloss(meaning: str) -> bool:
    return not meaning or meaning.split()[0] in (*grammar.ARTICLES, "when") or " that " in meaning


def _is_general(text: str) -> bool:
    """Whether it is a whole sentence that speaks neither to the reader nor of one case's figures."""
    return text[:1].isupper() and text.endswith(".") and not _PARTICULAR.search(text)


def _wordiness(text: str) -> float:
    return max(0, count_words(text) - EASY_WORDS) / 80


def _cite(part: Slice, glossary: Glossary) -> Citation:
    return glossary.passages[part.passage].cite(part.quote)
