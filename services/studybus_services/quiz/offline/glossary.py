"""The terms of some passages, each with all that defines it and all that names it."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

from studybus.contracts.library import Passage
from studybus.contracts.parts import Parts, Sentence, Slice, Term
from studybus.text import grammar
from studybus.text.grammar import Key, key_of
from studybus.text.words import count_words, terms

DEFINING = ("listed", "stated", "named", "apposed")
NOTES_SHARE = 0.2
"""Where this share of a document's lines give a meaning, it is notes, and all its terms are there to learn."""
IN_NOTES = 0.4
_EDGE = r"[A-Za-zÀ-ɏͰ-ӿ0-9-]"
_LISTING = re.compile(r"(?: \([^()]*\))?(?:,|,? and| or|,? (?:whereas|while)) (?:an? |the )?")
_EQUATING = re.compile(
    r"(?:(?:, | \()or|.*\b(?:called|termed|(?:known|referred to) as)| is| are|,? (?:such as|including))"
    r" (?:an? |the )?| \("
)


@dataclass(eq=False)
class Entry:
    key: Key
    definitions: list[Term]
    """The surest first."""
    weight: float
    """How likely a teacher is to test it."""
    uses: list[tuple[Sentence, re.Match[str]]] = field(default_factory=list)
    listed_with: set["Entry"] = field(default_factory=set)
    equated_with: set["Entry"] = field(default_factory=set)
    """Those that some sentence gives as its other name, or as a wider or narrower kind."""

    @cached_property
    def aliases(self) -> list[str]:
        return list(dict.fromkeys(alias for each in self.definitions for alias in each.aliases))

    @cached_property
    def names(self) -> set[Key]:
        return {self.key, *map(key_of, self.aliases)}

    @cached_property
    def name(self) -> str:
        """As it is spelt within a sentence, in the number in which it is defined."""
        term = self.definitions[0].term
        if inner := Counter(use[0] for _, use in self.uses if use.start() and use[0].casefold() == term.casefold()):
            return inner.most_common(1)[0][0]
        opens = self.definitions[0].text.startswith(term) and term[1:].islower()
        return term[0].lower() + term[1:] if opens else term

    @cached_property
    def spellings(self) -> dict[bool, str]:
        """Its name by whether it is plural, as far as the material has it."""
        spelt = [self.name, *(use[0] for _, use in self.uses[:30])]
        return {grammar.is_plural(each): self.name[0] + each[1:] for each in reversed(spelt)}

    @cached_property
    def head(self) -> str:
        return grammar.singular(grammar.head_word(self.name))

    @cached_property
    def is_proper(self) -> bool:
        return grammar.head_word(self.name).istitle() and self.name[0].isupper()

    @cached_property
    def is_defined(self) -> bool:
        return any(each.cue in DEFINING for each in self.definitions)

    @cached_property
    def counted(self) -> float:
        """The share of its uses with an article or in the plural: a thing has them, unlike a person or process."""
        before = (sentence.text[: use.start()].lower().split()[-2:] for sentence, use in self.uses)
        counted = [not grammar.DETERMINERS.isdisjoint(words[-1:]) for words in before]
        return 1 if True in self.spellings else (sum(counted) + 0.25) / (len(counted) + 0.5)

    @cached_property
    def is_a_term(self) -> bool:
        """Whether a learner would know it for one. A lone word that nothing defines is mostly an everyday one."""
        is_sure = self.is_proper or any(each.cue in ("listed", "stated", "named") for each in self.definitions)
        return self.weight >= (0.06 if is_sure else 0.15 if len(self.key) > 1 else 0.3)

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(terms(self.name))

    @cached_property
    def said_in(self) -> list[tuple[Sentence, frozenset[str]]]:
        return [(sentence, frozenset(terms(sentence.text))) for sentence, _ in self.uses[:30]]

    @cached_property
    def sort(self) -> str:
        """What its definition says that it is, such as "protein"; empty where that does not say."""
        for each in self.definitions:
            called = re.search(rf"(\w+),? (?:called|known as) (?:the |an? )?{re.escape(each.term)}", each.text)
            noun = ""
            for word in grammar.TOKEN.findall(each.meaning or (called[1] if called else "")):
                if grammar.may_be_in_term(word) and not (noun and word.endswith(("ed", "ing"))):
                    noun = grammar.singular(word)
                elif noun:
                    break
            if noun:
                return noun
        return ""

    def is_like(self, other: "Entry") -> bool:
        """Whether they are one term: under two names, or with and without more words at its end."""
        short, long = sorted((self.key, other.key), key=len)
        return not self.names.isdisjoint(other.names) or (len(short) > 1 and long[: len(short)] == short)


class Glossary:
    """`topic` is taken for a term even where nothing defines it, since the learner has named it."""

    def __init__(self, passages: Sequence[Passage], parts: Parts, topic: str | None = None) -> None:
        self.passages, self.parts = {passage.id: passage for passage in passages}, parts
        self.is_english = grammar.is_english(" ".join(passage.text for passage in passages[:20]))
        self.words = sum(count_words(passage.text) for passage in passages)
        by_key = defaultdict[Key, list[Term]](list)
        for term in sorted([*parts.of(Term), *_said_of(topic, parts)], key=lambda each: -each.importance):
            by_key[key_of(term.term)].append(term)
        self.entries = [Entry(key, definitions, self._weight(definitions)) for key, definitions in by_key.items()]
        self._by_name = {key_of(alias): entry for entry in self.entries for alias in entry.aliases}
        self._by_name |= {entry.key: entry for entry in self.entries}
        self._names = _finder(sorted(self._by_name, key=lambda key: -len(" ".join(key))))
        self.sentences = {(each.passage, each.end): each for each in parts.of(Sentence)}
        for sentence in self.sentences.values():
            self._note_uses(sentence)

    def named_in(self, text: str) -> Iterator[tuple[Entry, re.Match[str]]]:
        """The longest name at each place."""
        return (
            (entry, found) for found in self._names.finditer(text) if (entry := self._by_name.get(key_of(found[0])))
        )

    def entry_for(self, words: frozenset[str]) -> Entry | None:
        """The term of which these are the words, in its name or in another."""
        by_alias = (each for each in self.entries if words in map(frozenset, map(terms, each.aliases)))
        return next((each for each in self.entries if each.words == words), next(by_alias, None)) if words else None

    def is_in_notes(self, part: Slice) -> bool:
        return self.passages[part.passage].document_id in self._notes

    @cached_property
    def _notes(self) -> set[str]:
        lines, meanings = Counter[str](), Counter[str]()
        for part in self.parts.parts:
            document = self.passages[part.passage].document_id
            lines[document] += part.kind in ("sentence", "row")
            meanings[document] += isinstance(part, Term) and bool(part.meaning)
        return {document for document, count in lines.items() if meanings[document] >= NOTES_SHARE * count}

    def _weight(self, definitions: Sequence[Term]) -> float:
        weight, first = 1 - math.prod(1 - each.importance for each in definitions[:3]), definitions[0]
        if self.is_in_notes(first):
            is_meant = any(each.cue in (*DEFINING, "marked") for each in definitions)
            return max(weight, IN_NOTES) if is_meant else weight / 2
        # A chapter defines its key terms in prose, and lists only details.
        return weight / 5 if first.cue == "listed" else weight

    def _note_uses(self, sentence: Sentence) -> None:
        named = list(self.named_in(sentence.text))
        for entry, use in named:
            if key_of(use[0]) == entry.key:
                entry.uses.append((sentence, use))
        for (one, first), (other, second) in pairwise(named):
            between = sentence.text[first.end() : second.start()]
            if _EQUATING.fullmatch(between):
                one.equated_with.add(other)
            elif _LISTING.fullmatch(between):
                one.listed_with.add(other)


def _said_of(topic: str | None, parts: Parts) -> list[Term]:
    """The statements that come soonest to the topic's name."""
    name = _finder([key_of(topic)] if topic else [])
    found = [(each, use) for each in parts.of(Sentence) if each.stands_alone and (use := name.search(each.text))]
    return [
        Term(**each.model_dump(include=set(Slice.model_fields)), term=use[0], meaning="", cue="marked", importance=0.1)
        for each, use in sorted(found, key=lambda pair: pair[1].start() // 8)[:6]
    ]


def _finder(names: Sequence[Key]) -> re.Pattern[str]:
    """Finds them in any case and number."""

    def spelt(word: str) -> str:
        escaped = re.escape(word).replace("'", "['’]")
        return f"{escaped[:-1]}(?:ys?|ies)" if word.endswith("y") else f"{escaped}(?:e?s)?"

    choices = "|".join("[\\s–-]".join(map(spelt, name)) for name in names)
    return re.compile(rf"(?<!{_EDGE})(?:{choices or '(?!)'})(?!{_EDGE})", re.IGNORECASE)
