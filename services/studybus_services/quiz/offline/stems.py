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

Kind = Literal["described", "defined", "used", "meaning", "claim"]
LEAST_CLUES = 3
EASY_WORDS = 30
MOST_WORDS = 55
MOST_OPTION_WORDS = 28
SURENESS = {"listed": 1, "stated": 1, "named": 0.95, "apposed": 0.85}
DESCRIBES = 0.72
"""How surely a sentence that is about a term, without defining it, fits that term alone."""
KEY_TERM = 0.25
"""The importance from which a term is likely to be one that a teacher would test."""
MOST_USES = 25
_OPENS = re.compile(rf"(?:The |A\(n\) |In |During )?{GAP},? ")
_PARTICULAR = re.compile(r"(?i)\b(?:you|your|we|our|here|above|below|this|these)\b|\d\.\d|[=“\"]")
_OF_A_CASE = re.compile(r"(?i)\b(?:(?:our|this|the) (?:example|case|chapter|section|figure|table)|chapters)\b|\\\$\d")
_NEEDS_A_FIGURE = re.compile(r"\b(?:Figure|Fig\.|Table) \d|\blabell?ed [A-Z]\b")
_BRACKETS = re.compile(r"\s*\([^()]*\)")


@dataclass(frozen=True, eq=False)
class Stem:
    kind: Kind
    """Three ask for the term: by its meaning, by a gap in its definition, and by a gap in another sentence.
    Two name it, and ask which meaning is its own, or which statement about it is true."""
    entry: Entry
    text: str
    """The meaning, or the sentence with its gap."""
    answer: str
    """The term as it is spelt there."""
    part: Slice
    citation: Citation
    explanation: str
    quality: float
    """Up to 1."""

    @property
    def asks_for_term(self) -> bool:
        return self.kind not in ("meaning", "claim")

    @cached_property
    def clues(self) -> frozenset[str]:
        return frozenset(terms(self.text))

    @cached_property
    def echoes(self) -> frozenset[str]:
        """The term's own words in the text. They point to it, unless a wrong option has them too."""
        openings = {clue[:5] for clue in self.clues}
        return frozenset(word for word in self.entry.words if word[:5] in openings)


def stems_for(entry: Entry, glossary: Glossary) -> Iterator[Stem]:
    stems = [stem for each in entry.definitions[:4] for stem in _from_definition(entry, each, glossary)]
    if entry.importance >= KEY_TERM and glossary.is_english:
        stems += _from_uses(entry, glossary)
    return (stem for stem in stems if not _NEEDS_A_FIGURE.search(stem.text))


def _from_uses(entry: Entry, glossary: Glossary) -> Iterator[Stem]:
    defining = {(each.passage, each.end) for each in entry.definitions[:4]}
    for sentence, use in entry.uses[:MOST_USES]:
        is_new = (sentence.passage, sentence.end) not in defining and not sentence.is_note
        is_fit = is_new and sentence.stands_alone and _is_general(sentence.text) and _is_whole_phrase(use)
        if is_fit and (gapped := _gapped(sentence.text, entry, glossary)):
            text, citation = sentence.text, _cite(sentence, glossary)
            # A learner who knows what the term means can tell that it belongs here.
            known = len(entry.said & set(terms(text)))
            quality = min(0.4 + 0.07 * known, 0.65) - _wordiness(gapped[0])
            if known >= 2:
                yield Stem("used", entry, *gapped, sentence, citation, text, quality)
            if _OPENS.match(gapped[0]) and count_words(gapped[0]) <= MOST_OPTION_WORDS:
                yield Stem("claim", entry, *gapped, sentence, citation, text, quality + 0.1)


def _from_definition(entry: Entry, definition: Term, glossary: Glossary) -> Iterator[Stem]:
    citation, text = _cite(definition, glossary), definition.text
    sureness = SURENESS.get(definition.cue, DESCRIBES)
    if definition.cue != "listed":
        sureness -= (0.6 if entry.is_proper else 1.2) * max(0, KEY_TERM - definition.importance)
    # A worked example says what a term is in one case, and not what it means.
    sureness -= 0.5 * bool(_OF_A_CASE.search(definition.meaning or text))
    meaning = _without_aliases(definition.meaning, entry).strip(" .:")
    clues = set(terms(meaning)) - entry.words
    is_telling = len(clues) >= (2 if definition.cue == "listed" or entry.words & set(terms(meaning)) else LEAST_CLUES)
    names_itself = any(other is entry for other, _ in glossary.named_in(meaning))
    # Within a bare phrase, an early "they" or "this" has nothing to stand for.
    leans = not {"it", "its", "they", "their", "this", "these", "those"}.isdisjoint(meaning.lower().split()[:4])
    leans |= meaning.startswith("one ") and definition.cue == "stated"
    if is_telling and not names_itself and not leans and count_words(meaning) <= MOST_WORDS:
        quality = sureness - _wordiness(meaning) - 0.1 * (len(clues) <= LEAST_CLUES and definition.cue != "listed")
        quality -= 0.25 * (not definition.stands_alone)
        yield Stem("described", entry, meaning, entry.name, definition, citation, text, quality)
        if count_words(meaning) <= MOST_OPTION_WORDS:
            yield Stem("meaning", entry, meaning, entry.name, definition, citation, text, quality - 0.1)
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
        quality = sureness - 0.08 - _wordiness(gapped[0])
        yield Stem("defined", entry, *gapped, definition, citation, text, quality)
        if glossary.is_english and not any(other is entry for other, _ in glossary.named_in(gapped[0])):
            is_about_it = _OPENS.match(gapped[0]) or gapped[0].endswith(f"{GAP}.")
            quality -= 0.05 + 0.1 * (not is_about_it) + _wordiness(gapped[0]) + 0.1 * (". " in gapped[0])
            yield Stem("claim", entry, *gapped, definition, citation, text, quality)


def _gapped(text: str, entry: Entry, glossary: Glossary) -> tuple[str, str] | None:
    """The text with a gap for the term, and what stood there. None if it names the term again, or says too little."""
    text = _without_aliases(text, entry)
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
    """Without the brackets that give its other names."""
    for alias in entry.aliases:
        named = re.compile(rf"(?<!\w){re.escape(alias)}", re.IGNORECASE)
        text = _BRACKETS.sub(lambda found: "" if named.search(found[0]) else found[0], text)  # noqa: B023
    return text


def _is_whole_phrase(use: re.Match[str]) -> bool:
    """Whether it is no part of a longer name, and no member of a list, where any other member would be as true."""
    before = grammar.TOKEN.findall(use.string[: use.start()])[-1:]
    after = grammar.TOKEN.findall(use.string[use.end() :])[:1]
    beside = [word.lower() for word in (*before, *after)]
    return not any(grammar.may_be_in_term(word) or word in ("and", "or", "as", "(") for word in beside) and not (
        before == after == [","]
    )


def _is_general(text: str) -> bool:
    """Whether it is a whole sentence that speaks neither to the reader nor of one case's figures."""
    return text[:1].isupper() and text.endswith(".") and not _PARTICULAR.search(text)


def _wordiness(text: str) -> float:
    return max(0, count_words(text) - EASY_WORDS) / 80


def _cite(part: Slice, glossary: Glossary) -> Citation:
    return glossary.passages[part.passage].cite(part.quote)
