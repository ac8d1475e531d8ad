"""The terms of some passages, each with all that defines it and all that names it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from studybus.contracts.artifacts import Citation
from studybus.contracts.library import Passage
from studybus.contracts.parts import Formula, Parts, Sentence, Slice, Term
from studybus.text import grammar
from studybus.text.grammar import Key, key_of
from studybus.text.plain import heading_of
from studybus.text.words import count_words, terms

DEFINING = ("listed", "stated", "named", "apposed")
NOTES_SHARE = 0.2
"""Where this share of a document's lines give a meaning, it is notes, and all its terms are there to learn."""
IN_NOTES = 0.4
_ASPECTS = grammar.PREPOSITIONS | grammar.word_set("cause effect input output pro con advantage disadvantage")
_LISTING = re.compile(r"(?: \([^()]*\))?(?:,|,? and| or|,? (?:whereas|while)) (?:an? |the )?")
_EQUATING = re.compile(
    r"(?:(?:, | \()or|.*\b(?:called|termed|(?:known|referred to) as)| is| are|,? (?:such as|including))"
    r" (?:an? |the )?| \("
)


class Use(NamedTuple):
    """A term, where a text names it."""

    entry: "Entry"
    before: str
    name: str
    after: str

    @property
    def word_before(self) -> str:
        return "".join(grammar.TOKEN.findall(self.before[-40:])[-1:]).lower()

    @property
    def is_subject(self) -> bool:
        return self.before.lower().strip() in ("", *grammar.ARTICLES)


@dataclass(eq=False)
class Entry:
    key: Key
    spelt: str
    definitions: list[Term]
    """The surest first."""
    uses: list[tuple[Sentence, Use]] = field(default_factory=list)
    listed_with: set["Entry"] = field(default_factory=set)
    equated_with: set["Entry"] = field(default_factory=set)
    """Those that some sentence gives as its other name, or as a wider or narrower kind."""
    names: set[Key] = field(default_factory=set)
    """With those of the entries that give it as their other name."""

    @property
    def home(self) -> Term:
        """Where it is brought in."""
        return self.definitions[0]

    @cached_property
    def aliases(self) -> list[str]:
        return list(dict.fromkeys(alias for each in self.definitions for alias in each.aliases))

    @cached_property
    def name(self) -> str:
        """As it is spelt within a sentence, in the number in which it is defined."""
        term = self.spelt
        inner = Counter(use.name for _, use in self.uses if use.before and use.name.casefold() == term.casefold())
        if inner and not term.isupper():
            return inner.most_common(1)[0][0]
        is_plain = term[1:].islower() and not re.match(r"\w+['’]s |.* \d{4}$", term)
        return term[0].lower() + term[1:] if self.home.text.startswith(term) and is_plain else term

    @cached_property
    def spellings(self) -> dict[bool, str]:
        """Its name by whether it is plural, as far as the material has it."""
        spelt = [self.name, *(use.name for _, use in self.uses)]
        return {grammar.is_plural(each): self.name[0] + each[1:] for each in reversed(spelt)}

    @cached_property
    def head(self) -> str:
        return grammar.singular(grammar.head_word(self.name))

    @cached_property
    def is_proper(self) -> bool:
        return grammar.head_word(self.name).istitle() and self.name[0].isupper()

    @cached_property
    def is_defined(self) -> bool:
        return any(map(says_what_it_is, self.definitions))

    @cached_property
    def counted(self) -> float:
        """The share of its uses with an article or in the plural: a thing has them, unlike a person or process."""
        counted = sum(use.word_before in grammar.DETERMINERS or grammar.is_plural(use.name) for _, use in self.uses)
        return (counted + 0.25) / (len(self.uses) + 0.5)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(terms(self.name))

    @cached_property
    def said_in(self) -> list[tuple[Sentence, frozenset[str]]]:
        return [(sentence, frozenset(terms(sentence.text))) for sentence, _ in self.uses[:30]]

    def is_like(self, other: "Entry") -> bool:
        """Whether they are one term: under two names, or with and without more words at its end."""
        short, long = sorted((self.key, other.key), key=len)
        return not self.names.isdisjoint(other.names) or (len(short) > 1 and long[: len(short)] == short)


class Glossary:
    def __init__(self, passages: Sequence[Passage], parts: Parts) -> None:
        self.passages, self.parts = {passage.id: passage for passage in passages}, parts
        self.is_english = grammar.is_english(" ".join(passage.text for passage in passages[:20]))
        self.words = sum(count_words(passage.text) for passage in passages)
        self.sentences = {(each.passage, each.end): each for each in parts.of(Sentence)}
        self.labels = _labels(parts, self.passages)
        """Such as "antidote:" under a drug's name. They mean nothing without that heading."""
        defined: dict[Key, Entry] = {}
        labels = {id(label) for label, _ in self.labels}
        for term in sorted((x for x in parts.of(Term) if id(x) not in labels), key=_merit, reverse=True):
            entry = defined.setdefault(key := key_of(term.term), Entry(key, term.term, []))
            entry.definitions.append(term)
            initials = "".join(re.findall(r"\b[A-Z]", term.term))
            entry.names |= {key, *map(key_of, (*term.aliases, *[initials] * (len(initials) > 2)))}
        self._by_name = {name: entry for entry in defined.values() for name in entry.names} | defined
        for entry in defined.values():
            for other in filter(None, map(defined.get, entry.names - {entry.key})):
                other.names |= entry.names
        self._longest = defaultdict[str, int](int)
        for tokens in filter(None, (grammar.TOKEN.findall(" ".join(name)) for name in self._by_name)):
            self._longest[tokens[0]] = max(self._longest[tokens[0]], len(tokens))
        for sentence in self.sentences.values():
            self._note_uses(sentence)
        self.entries = list(defined.values())
        self.weights = {entry: self._weight(entry) for entry in self.entries}
        """From 0 to 1: how likely a teacher is to test each."""

    def named_in(self, text: str) -> Iterator[Use]:
        """The longest name at each place."""
        tokens, end = list(grammar.TOKEN.finditer(text)), 0
        for at, first in enumerate(tokens):
            for last in reversed(tokens[at : at + self._longest.get(key_of(first[0])[0], 0)]):
                name = text[first.start() : last.end()]
                if first.start() >= end and (entry := self._by_name.get(key_of(name))):
                    end = last.end()
                    yield Use(entry, text[: first.start()], name, text[end:])

    def entry_for(self, words: frozenset[str], spelt: str = "") -> Entry | None:
        """The term of which these are the words, in its name or in another. Several may share their stems."""
        by_alias = (each for each in self.entries if words in map(frozenset, map(terms, each.aliases)))
        alike = (*(each for each in self.entries if each.words == words), *by_alias)
        return max(alike, key=lambda each: key_of(spelt) in each.names, default=None) if words else None

    @cached_property
    def worked(self) -> set[str]:
        """The passages that work an example out."""
        return {each.passage for each in self.parts.of(Formula) if not each.is_general}

    def _weight(self, entry: Entry) -> float:
        best, cues = max(each.importance for each in entry.definitions), {each.cue for each in entry.definitions}
        if self.is_in_notes(entry.home):
            return max(best, IN_NOTES) if cues & {*DEFINING, "marked"} or entry.is_defined else best / 2
        # A chapter defines its key terms in prose, and lists only details.
        return best / 4 if entry.home.cue == "listed" else best

    def cite(self, part: Slice) -> Citation:
        return self.passages[part.passage].cite(part.quote)

    def is_in_notes(self, part: Slice) -> bool:
        return self.passages[part.passage].document_id in self.notes

    @cached_property
    def notes(self) -> set[str]:
        """The documents that are notes."""
        lines, meanings = Counter[str](), Counter[str]()
        for part in self.parts.parts:
            document = self.passages[part.passage].document_id
            lines[document] += part.kind in ("sentence", "row")
            meanings[document] += isinstance(part, Term) and bool(part.meaning)
        return {document for document, count in lines.items() if meanings[document] >= NOTES_SHARE * count}

    def _note_uses(self, sentence: Sentence) -> None:
        named = list(self.named_in(sentence.text))
        for use in named:
            if key_of(use.name) == use.entry.key:
                use.entry.uses.append((sentence, use))
        listed = {use.entry for use in named[:1]}
        for first, second in pairwise(named):
            between = second.before[len(first.before + first.name) :]
            if _EQUATING.fullmatch(between):
                first.entry.equated_with.add(second.entry)
            listed = {second.entry, *(listed if _LISTING.fullmatch(between) else ())}
            for each in listed:
                each.listed_with |= listed - {each}


def _merit(term: Term) -> float:
    return term.importance * (1 if term.sureness is None else 0.2 + term.sureness)


def says_what_it_is(term: Term) -> bool:
    return term.cue in DEFINING if term.sureness is None else term.sureness > 0.7 - 0.4 * (term.cue in DEFINING)


def _labels(parts: Parts, passages: Mapping[str, Passage]) -> list[tuple[Term, str]]:
    """Single plain words that open items of a list which is mostly no glossary, each with that list's title."""
    items = {(each.passage, each.start): each for each in parts.of(Sentence) if each.is_item}
    listed = [
        (each, items[each.passage, each.start])
        for each in parts.of(Term)
        if each.cue == "listed" and (each.passage, each.start) in items
    ]
    size = Counter((each.passage, each.lead) for each in items.values())
    pairs = Counter((item.passage, item.lead) for each, item in listed if each.meaning)
    # "Causes", "effects" and "inside" say what is noted of something else, and so do the words beside them.
    of_aspects = {(item.passage, item.lead) for each, item in listed if grammar.singular(each.term.lower()) in _ASPECTS}
    return [
        (each, title)
        for each, item in listed
        if (title := item.lead or heading_of(passages[each.passage].section))
        and ((key := (item.passage, item.lead)) in of_aspects or pairs[key] < max(2, size[key] / 2))
        and " " not in each.term
        and not (each.term.istitle() or item.marked)
    ]
