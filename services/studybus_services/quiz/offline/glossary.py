"""The terms of some passages, each with all that defines it and all that names it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from studybus.contracts.library import Passage
from studybus.contracts.parts import Parts, Sentence, Slice, Term
from studybus.text import grammar
from studybus.text.words import count_words, terms

Key = tuple[str, ...]
_EDGE = r"[A-Za-zÀ-ɏͰ-ӿ0-9-]"


def key_of(name: str) -> Key:
    """The same for a name in any case or number."""
    return tuple(map(grammar.singular, re.split(r"[\s–-]+", name.strip())))


@dataclass(eq=False)
class Entry:
    key: Key
    definitions: list[Term] = field(default_factory=list)
    """The surest first."""
    uses: list[tuple[Sentence, re.Match[str]]] = field(default_factory=list)

    @property
    def importance(self) -> float:
        return self.definitions[0].importance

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
        inner = Counter(use[0] for _, use in self.uses if use.start() and use[0].casefold() == term.casefold())
        if inner:
            return inner.most_common(1)[0][0]
        opens = self.definitions[0].text.startswith(term) and term[1:].islower()
        return term[0].lower() + term[1:] if opens else term

    @cached_property
    def is_proper(self) -> bool:
        return grammar.head_word(self.name).istitle() and self.name[0].isupper()

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(terms(self.name))

    @cached_property
    def said(self) -> frozenset[str]:
        """The words that its definitions use of it."""
        return frozenset(terms(" ".join(each.meaning or each.text for each in self.definitions[:3]))) - self.words

    @cached_property
    def said_in(self) -> list[tuple[str, frozenset[str]]]:
        """The words of the sentences that name it, each with its passage."""
        return [(sentence.passage, frozenset(terms(sentence.text))) for sentence, _ in self.uses[:30]]

    @cached_property
    def is_defined(self) -> bool:
        """Whether the material says what it is, and does not only speak of it."""
        return any(each.cue in ("listed", "stated", "named", "apposed") for each in self.definitions)

    @cached_property
    def is_a_term(self) -> bool:
        """Whether a learner would know it for one: the reader also finds phrases that occur once, in passing."""
        if self.key[1:2] == ("of",) and self.key[0] in grammar.VAGUE_NOUNS:
            return False
        return self.is_proper or self.importance >= (0.1 if len(self.uses) > 2 and not self.is_defined else 0.2)

    @cached_property
    def sort(self) -> str:
        """What its definition says that it is, such as "a protein"; empty where that does not say."""
        for definition in self.definitions:
            before = re.search(
                rf"(\w+)\W+(?:(?:is|are) )?(?:called|known as|termed)\W+(?:the |an? )?{re.escape(definition.term)}",
                definition.text,
            )
            opening = grammar.TOKEN.findall(definition.meaning) or ([before[1]] if before else [])
            nouns = ""
            for word in opening:
                if grammar.may_be_in_term(word) and not (nouns and word.endswith(("ed", "ing"))):
                    nouns = grammar.singular(word)
                elif nouns:
                    break
            if nouns:
                return nouns
        return ""

    def is_like(self, other: "Entry") -> bool:
        """Whether they are one term: under two names, or with and without the "of ..." at its end."""
        short, long = sorted((self.key, other.key), key=len)
        return bool(self.names & other.names) or (len(short) > 1 and long[: len(short) + 1] == (*short, "of"))

    def in_number(self, *, plural: bool) -> str | None:
        """Its name in that number, if the material has it so."""
        return self._spellings.get(plural)

    @cached_property
    def _spellings(self) -> dict[bool, str]:
        spellings = [self.name, *(use[0] for _, use in self.uses[:30])]
        opening = self.name[0]
        return {grammar.is_plural(each): opening + each[1:] for each in reversed(spellings)}


class Glossary:
    """`topic` is taken for a term even where nothing defines it, since the learner has named it."""

    def __init__(self, passages: Sequence[Passage], parts: Parts, topic: str | None = None) -> None:
        self.passages = {passage.id: passage for passage in passages}
        self.parts = parts
        by_key: dict[Key, list[Term]] = defaultdict(list)
        for term in sorted(
            [*parts.of(Term), *_said_of(topic, parts)], key=lambda each: (-each.importance, not each.stands_alone)
        ):
            by_key[key_of(term.term)].append(term)
        self.entries = [Entry(key, definitions) for key, definitions in by_key.items()]
        self._by_name = {key_of(alias): entry for entry in self.entries for alias in entry.aliases}
        self._by_name |= {entry.key: entry for entry in self.entries}
        spelt = map(_pattern, sorted(self._by_name, key=_length, reverse=True))
        self._names = re.compile(rf"(?<!{_EDGE})(?:{'|'.join(spelt) or '(?!)'})(?!{_EDGE})", re.IGNORECASE)
        for sentence in parts.of(Sentence):
            for entry, use in self.named_in(sentence.text):
                if key_of(use[0]) == entry.key:
                    entry.uses.append((sentence, use))
        self.is_english = grammar.is_english(" ".join(passage.text for passage in passages[:20]))
        self.words = sum(count_words(passage.text) for passage in passages)

    def named_in(self, text: str) -> Iterator[tuple[Entry, re.Match[str]]]:
        """The longest name at each place."""
        for found in self._names.finditer(text):
            if entry := self._by_name.get(key_of(found[0])):
                yield entry, found

    def entry_for(self, words: frozenset[str]) -> Entry | None:
        """The term of which these are the words, in its name or in another."""
        by_alias = (each for each in self.entries if words in map(frozenset, map(terms, each.aliases)))
        return next((each for each in self.entries if each.words == words), next(by_alias, None)) if words else None

    def home(self, entry: Entry) -> Passage:
        return self.passages[entry.definitions[0].passage]


def _said_of(topic: str | None, parts: Parts) -> list[Term]:
    """The statements that come soonest to the topic's name."""
    if not topic:
        return []
    name = re.compile(rf"(?<!{_EDGE}){_pattern(key_of(topic))}(?!{_EDGE})", re.IGNORECASE)
    found = [(each, use) for each in parts.of(Sentence) if each.stands_alone and (use := name.search(each.text))]
    return [
        Term(**each.model_dump(include=set(Slice.model_fields)), term=use[0], meaning="", cue="marked", importance=0.3)
        for each, use in sorted(found, key=lambda pair: pair[1].start() // 8)[:6]
    ]


def _pattern(name: Key) -> str:
    return "[\\s–-]".join(map(_in_any_number, name))


def _in_any_number(word: str) -> str:
    escaped = re.escape(word).replace("'", "['’]")
    return (
        f"{escaped[:-1]}(?:y|ies)"
        if word.endswith("y") and not word.endswith(("ay", "ey", "oy"))
        else f"{escaped}(?:e?s)?"
    )


def _length(key: Key) -> int:
    return len(" ".join(key))
