"""The terms of some passages, each with all that defines it and all that names it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from studybus.contracts.artifacts import Citation
from studybus.contracts.library import Passage
from studybus.contracts.parts import Parts, Sentence, Slice, Term
from studybus.text import grammar
from studybus.text.grammar import Key, key_of
from studybus.text.plain import heading_of
from studybus.text.words import count_words, terms

DEFINING = ("listed", "stated", "named", "apposed")
NOTES_SHARE = 0.2
"""Where this share of a document's lines give a meaning, or half are jotted, it is notes and all its terms count."""
IN_NOTES = 0.4
_TITLE_WORDS = 5
_ASPECTS = grammar.PREPOSITIONS | grammar.word_set("cause effect input output pro con advantage disadvantage")
_LISTING = re.compile(r"(?: \([^()]*\))?(?:,|,? and| or|,? (?:whereas|while)) (?:an? |the )?")
_EQUATING = re.compile(r"(?:, or| \(or|.*\b(?:called|termed|known as)| is| are|,? such as) (?:an? |the )?| \(")

Spot = tuple[str, int]
"""A sentence's passage and end."""


@dataclass(eq=False)
class Entry:
    key: Key
    definitions: list[Term] = field(default_factory=list)
    """The surest first."""
    names: set[Key] = field(default_factory=set)
    uses: dict[Spot, Sentence] = field(default_factory=dict)
    spellings: dict[bool, str] = field(default_factory=dict)
    """Its name within a sentence, by whether it is plural."""
    listed_with: set["Entry"] = field(default_factory=set)
    equated_with: set["Entry"] = field(default_factory=set)
    """Those that some sentence gives as its other name, or as a wider or narrower kind."""

    @property
    def home(self) -> Term:
        return self.definitions[0]

    @cached_property
    def name(self) -> str:
        term = self.home.term
        is_plain = self.home.text.startswith(term) and term[1:].islower() and not re.search(r"['’]s |\d", term)
        return (
            term if term.isupper() else self.spellings.get(grammar.is_plural(term), term.lower() if is_plain else term)
        )

    @cached_property
    def aliases(self) -> list[str]:
        return list(dict.fromkeys(alias for each in self.definitions for alias in each.aliases))

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(terms(self.name))

    @cached_property
    def is_proper(self) -> bool:
        return grammar.head_word(self.name).istitle() and self.name[0].isupper()

    @cached_property
    def is_defined(self) -> bool:
        return any(map(says_what_it_is, self.definitions))


class Glossary:
    def __init__(self, passages: Sequence[Passage], parts: Parts) -> None:
        self.passages, self.parts = {passage.id: passage for passage in passages}, parts
        self.is_english = grammar.is_english(" ".join(passage.text for passage in passages[:20]))
        self.sentences = {(each.passage, each.end): each for each in parts.of(Sentence)}
        lines = Counter(self.passages[x.passage].document_id for x in parts.parts if x.kind in ("sentence", "row"))
        meanings = Counter(self.passages[x.passage].document_id for x in parts.of(Term) if x.meaning)
        jotted = Counter(self.passages[x.passage].document_id for x in parts.of(Sentence) if x.is_note)
        self._notes = {x for x, count in lines.items() if max(meanings[x] / NOTES_SHARE, 2 * jotted[x]) >= count}
        self.labels = list(self._labels())
        """Such as "antidote:" under a drug's name, each with that title. They mean nothing without it."""
        labels, defined = {id(label) for label, _ in self.labels}, dict[Key, Entry]()
        for term in sorted(parts.of(Term), key=lambda x: -x.importance * (0.2 + (x.sureness or 0))):
            if id(term) not in labels:
                entry = defined.setdefault(key := key_of(term.term), Entry(key))
                entry.definitions.append(term)
                initials = "".join(re.findall(r"\b[A-Z]", term.term))
                entry.names |= {key, *map(key_of, (*term.aliases, *[initials] * (len(initials) > 2)))}
        self.by_name = {name: entry for entry in defined.values() for name in entry.names} | defined
        self._openings = {token for name in self.by_name for token in grammar.TOKEN.findall(" ".join(name))[:1]}
        for sentence in self.sentences.values():
            self._note_uses(sentence)
        self.weights = {entry: self._weight(entry) for entry in defined.values()}
        """From 0 to 1: how likely a teacher is to test each."""

    def named_in(self, text: str) -> Iterator[tuple[Entry, int, int]]:
        """The longest name at each place, with its start and end."""
        tokens, end = list(grammar.TOKEN.finditer(text)), 0
        for at, first in enumerate(tokens):
            for last in reversed(tokens[at : at + 8]) if key_of(first[0])[0] in self._openings else ():
                if first.start() >= end and (entry := self.by_name.get(key_of(text[first.start() : last.end()]))):
                    yield entry, first.start(), (end := last.end())

    def cite(self, part: Slice) -> Citation:
        return self.passages[part.passage].cite(part.quote)

    def is_in_notes(self, part: Slice) -> bool:
        return self.passages[part.passage].document_id in self._notes

    def title_over(self, item: Sentence) -> str:
        title = item.lead or heading_of(self.passages[item.passage].section)
        return re.sub(r" \(.*\)$", "", title.rstrip(":"))

    def title_of(self, part: Slice) -> str:
        """The few words over a note, without which it may mean nothing. Empty in prose."""
        own = self.sentences.get((part.passage, part.end))
        title = self.title_over(own) if own else heading_of(self.passages[part.passage].section)
        return title if self.is_in_notes(part) and count_words(title) <= _TITLE_WORDS else ""

    @cached_property
    def lists(self) -> dict[tuple[str, str], list[Sentence]]:
        """The items of each list, by its passage and title."""
        found = defaultdict(list)
        for item in (
            each for each in self.sentences.values() if (each.is_item or each.lead) and each.role == "statement"
        ):
            found[item.passage, self.title_over(item)].append(item)
        return found

    def _labels(self) -> Iterator[tuple[Term, str]]:
        """Single plain words that open the items of a list which is mostly no glossary, or the items of several."""
        listed = {(each.passage, each.start): each for each in self.parts.of(Term) if each.cue == "listed"}
        paired = {
            place: [(term, item) for item in items if (term := listed.get((place[0], item.start)))]
            for place, items in self.lists.items()
        }
        uses = Counter(term.term for pairs in paired.values() for term, _ in pairs)
        for (passage, title), pairs in paired.items():
            items = self.lists[passage, title]
            is_glossary = sum(bool(term.meaning) for term, _ in pairs) >= max(2, len(items) / 2)
            # "Causes" and "effects" say what is noted of something else, and so do the words beside them.
            are_aspects = not is_glossary or any(key_of(term.term)[0] in _ASPECTS for term, _ in pairs)
            plain = (x for x, item in pairs if title and not (" " in x.term or x.term.istitle() or item.marked))
            yield from ((x, title) for x in plain if are_aspects or (uses[x.term] > 1 and x.term.islower()))

    def _weight(self, entry: Entry) -> float:
        best = max(each.importance for each in entry.definitions)
        if self.is_in_notes(entry.home):
            return max(best, IN_NOTES) if entry.is_defined or entry.home.cue == "marked" else best / 2
        # A chapter defines its key terms in prose, and lists only details.
        return best / 4 if entry.home.cue == "listed" else best

    def _note_uses(self, sentence: Sentence) -> None:
        named = list(self.named_in(sentence.text))
        for entry, start, end in named:
            if key_of(name := sentence.text[start:end]) == entry.key:
                entry.uses[sentence.passage, sentence.end] = sentence
                if start and (name.islower() or grammar.is_plural(name) not in entry.spellings):
                    entry.spellings[grammar.is_plural(name)] = name
        listed = {entry for entry, _, _ in named[:1]}
        for (first, _, end), (second, start, _) in pairwise(named):
            if _EQUATING.fullmatch(sentence.text[end:start]):
                first.equated_with.add(second)
            listed = {second, *(listed if _LISTING.fullmatch(sentence.text[end:start]) else ())}
            for each in listed:
                each.listed_with |= listed - {each}


def says_what_it_is(term: Term) -> bool:
    return term.cue in DEFINING if term.sureness is None else term.sureness > 0.7 - 0.4 * (term.cue in DEFINING)
