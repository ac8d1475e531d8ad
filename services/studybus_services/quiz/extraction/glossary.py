"""The terms of the material, where each occurs, and how much the author makes of it."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from studybus.text import grammar
from studybus.text.definitions import Definition
from studybus_services.quiz.extraction import phrases
from studybus_services.quiz.extraction.phrases import Key, key_of
from studybus_services.quiz.extraction.statements import Statement

Kind = Literal["concept", "name", "person", "place", "modifier"]
_CUE_WEIGHTS = {"listed": 3.0, "named": 3.0, "stated": 3.0, "apposed": 2.0}
_BOLD = re.compile(r"\*\*([^*\n]{2,50}?)[:.]?\*\*")


@dataclass(frozen=True, eq=False)
class Mention:
    term: "Term" = field(repr=False)
    statement: Statement
    first: int
    last: int
    """One past its last token."""

    @property
    def span(self) -> tuple[int, int]:
        return self.statement.tokens[self.first].start(), self.statement.tokens[self.last - 1].end()

    @property
    def text(self) -> str:
        return self.statement.text[slice(*self.span)]

    def before(self, distance: int = 1) -> str:
        return self.statement.tokens[self.first - distance][0].casefold() if self.first >= distance else ""

    def after(self, distance: int = 1) -> str:
        at = self.last + distance - 1
        return self.statement.tokens[at][0] if at < len(self.statement.tokens) else ""

    @cached_property
    def ends_phrase(self) -> bool:
        """False where the term only modifies a noun, as "spindle" does in "spindle fibres"."""
        following, then = self.after(), self.after(2)
        if not following or not self.statement.english or not grammar.may_be_in_term(following):
            return following not in ("-", "/", "_", "’", "'")
        if not following.islower():
            return False
        ends_like_verb = following.endswith("s") and then not in grammar.AUXILIARIES | {"of", "that", "and", ",", "."}
        is_verb = grammar.is_participle(following) or then in grammar.DETERMINERS or grammar.is_plural(self.text)
        return is_verb or (ends_like_verb and self.is_subject and not grammar.is_verb(then or "."))

    @property
    def is_subject(self) -> bool:
        """Whether it opens the sentence, or the clause after an introduction."""
        lead = self.first - (self.before() in grammar.ARTICLES)
        words = [token[0] for token in self.statement.tokens[:lead]]
        introduced = words[-1:] == [","] and words.count(",") == 1
        return not words or (introduced and words[0].casefold() in grammar.PREPOSITIONS | grammar.SUBORDINATORS)


@dataclass(eq=False)
class Term:
    key: Key
    mentions: list[Mention] = field(default_factory=list, repr=False)
    definitions: list[tuple[Statement, Definition]] = field(default_factory=list, repr=False)
    is_heading: bool = False
    is_bold: bool = False
    in_series: bool = False
    """Listed alongside a term that is defined."""

    @cached_property
    def uses(self) -> list[Mention]:
        return [mention for mention in self.mentions if mention.ends_phrase]

    @cached_property
    def spellings(self) -> dict[bool, str]:
        """As written inside a sentence, by whether it is plural."""
        counted: dict[bool, Counter[str]] = defaultdict(Counter)
        for mention in self.mentions:
            text, english = mention.text, mention.statement.english
            opens = mention.first == 0 and english and text[1:].islower() and " " not in text[:2]
            spelling = text[0].lower() + text[1:] if opens and not self.is_capitalised else text
            counted[english and grammar.is_plural(text)][spelling] += 1 + 2 * spelling.islower()
        return {plural: found.most_common(1)[0][0] for plural, found in counted.items()}

    @cached_property
    def name(self) -> str:
        return self.spellings.get(False) or self.spellings[True]

    @cached_property
    def is_capitalised(self) -> bool:
        inner = [mention.text[0].isupper() for mention in self.mentions if mention.first]
        return sum(inner) > 0.7 * len(inner) if inner else bool(re.search(r" [A-Z]|['’]s", self.mentions[0].text))

    @cached_property
    def takes_article(self) -> bool:
        """Whether it is "the nucleus" or plain "mitosis"."""
        clear = [use for use in self.uses if not (use.before() and grammar.may_be_in_term(use.before()))]
        if False in self.spellings:
            clear = [use for use in clear if not grammar.is_plural(use.text)]
        articles = sum(use.before() in grammar.DETERMINERS for use in clear)
        return articles * 2 > len(clear) or (not articles and not clear and bool(self.uses))

    @cached_property
    def kind(self) -> Kind:
        if len(self.uses) * 4 < len(self.mentions) and not self.definitions:
            return "modifier"
        words = self.name.split()
        if (
            not self.english
            or not self.is_capitalised
            or not all(word[1:2].islower() for word in words if word[0] > "9")
        ):
            return "concept"
        if not words[-1][0].isupper() and not words[-1].isdigit():
            return "concept"
        if self.takes_article or grammar.is_plural(self.name) and len(words) == 1 or re.search("['’]s", self.name):
            return "name"
        if any(use.before() in ("in", "at", "near", "throughout") for use in self.uses):
            return "place"
        return "person" if len(words) > 1 and "of" not in words else "name"

    @property
    def english(self) -> bool:
        return self.mentions[0].statement.english

    @cached_property
    def weight(self) -> float:
        """Near 1 for a phrase that merely recurs, and 5 or more for one that a section is written to teach."""
        cues = [_CUE_WEIGHTS[definition.cue] for _, definition in self.definitions]
        if len(self.mentions) == 1 and self.definitions and self.definitions[0][1].cue in ("stated", "apposed"):
            cues = [cue / 2 for cue in cues]
        subject = sum(use.is_subject or use.before() == "during" for use in self.uses)
        marked = max(cues, default=0) + 1.5 * self.is_heading + 2.5 * self.is_bold
        weight = max(marked, 2 * self.in_series) + 0.4 * math.log2(min(len(self.uses), 8) or 1) + 0.4 * min(subject, 2)
        if len(self.key) > 1:
            weight += 1.2 if self.kind == "name" else 0.6
        return weight * {"person": 0.7, "place": 0.3, "modifier": 0.2}.get(self.kind, 1)


class Glossary:
    def __init__(self, statements: Sequence[Statement]) -> None:
        self.statements = statements
        self._terms = {key: Term(key) for key in _recurring(statements)}
        for statement in statements:
            self._note_marked(statement)
        for section in dict.fromkeys(statement.passage.section for statement in statements):
            for key in filter(None, heading_keys(section)):
                self._term(key).is_heading = True
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for key in self._terms:
            self._lengths[key[0]].add(len(key))
        self.mentions = {statement: list(self._find(statement)) for statement in statements}
        for found in self.mentions.values():
            for mention in found:
                mention.term.mentions.append(mention)
        self.terms = {key: term for key, term in self._terms.items() if term.uses and not _is_vague(key)}

    def _term(self, key: Key) -> Term:
        return self._terms.setdefault(key, Term(key))

    def _note_marked(self, statement: Statement) -> None:
        for definition in statement.definitions:
            self._term(key_of(definition.term)).definitions.append((statement, definition))
            for alias in definition.aliases:
                self._term(key_of(alias))
        for bold in _BOLD.findall(statement.quote):
            if (key := _phrase_key(bold)) and statement.text != bold:
                self._term(key).is_bold = True

    def _find(self, statement: Statement) -> Iterator[Mention]:
        """The longest term at each place."""
        words = tuple(grammar.singular(token[0]) for token in statement.tokens)
        at = 0
        while at < len(words):
            lengths = sorted(self._lengths.get(words[at], ()), reverse=True)
            term = next((found for length in lengths if (found := self._terms.get(words[at : at + length]))), None)
            if term:
                yield Mention(term, statement, at, at + len(term.key))
            at += len(term.key) if term else 1


def heading_keys(section: str | None) -> list[Key]:
    """The headings above a passage, outermost first. One that is no noun phrase is empty."""
    return [_phrase_key(re.sub(r"^[\d.]+\s+|\s*\(.*\)$", "", part)) for part in (section or "").split(" > ")]


def _phrase_key(text: str) -> Key:
    words = grammar.TOKEN.findall(re.sub(r"^(?:the|an?) ", "", text, flags=re.IGNORECASE))
    fits = all(grammar.may_be_in_term(word) or word.casefold() == "of" for word in words)
    return key_of(" ".join(words)) if fits and len(words) <= 6 else ()


def _is_vague(key: Key) -> bool:
    vague = grammar.VAGUE_NOUNS | grammar.VAGUE_MODIFIERS | phrases.TITLES
    return all(word in vague for word in key) or (len(key) == 1 and len(key[0]) < 2) or key[-1].endswith("'s")


def _recurring(statements: Sequence[Statement]) -> set[Key]:
    counts: Counter[Key] = Counter()
    as_noun: set[Key] = set()
    found: set[Key] = set()
    for statement in statements:
        words = [token[0] for token in statement.tokens]
        keys = tuple(map(grammar.singular, words))
        found.update(keys[start:end] for start, end in phrases.names(statement))
        for start, end in phrases.noun_phrases(statement):
            counts[keys[start:end]] += 1
            if not statement.english:
                small = start == 0 or len(words[start - 1]) < 4 or keys[start - 1] in grammar.FOREIGN_FUNCTION_WORDS
                if small and (len(words[start]) > 5 or phrases.is_unspaced(words[start])):
                    as_noun.add(keys[start:end])
            elif start and (keys[start - 1] in grammar.DETERMINERS or keys[start - 1] in grammar.PREPOSITIONS - {"to"}):
                as_noun.add(keys[start:end])
            elif start == 0 and end < len(words) and (words[end] in grammar.AUXILIARIES or grammar.is_verb(words[end])):
                as_noun.add(keys[start:end])
    # Short notes name most things once.
    least = 2 if len(statements) > 60 else 1
    return found | {key for key in as_noun if counts[key] >= least}
