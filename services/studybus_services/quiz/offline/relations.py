"""Which terms the text sets side by side, and which it treats as the same thing or as part of one another."""

import itertools
import re
from collections import defaultdict
from functools import lru_cache

from studybus.text import grammar
from studybus.text.definitions import aliases_after
from studybus_services.quiz.offline.glossary import Glossary, heading_keys
from studybus_services.quiz.offline.phrases import Key, key_of
from studybus_services.quiz.offline.statements import Statement
from studybus_services.quiz.offline.terms import Mention, Term

_SERIES_JOINT = re.compile(r"(?: ?\([^()]*\))?(?:,|,? (?:and|or|versus|and finally))(?: (?:the|an?))? |[、・と和]")
_HOLDS = re.compile(
    r"\b(?:includ\w+|such as|divided into|consists? of|composed of|comprises?)\b|^[^,]{0,30}(?::|—)|^ (?:are"
    r"|is)(?: called)? "
)
_KIND_OF = r"(?:type|kind|form|part|component|stage|phase|portion|example|class|group|sub-?\w+)s? of (?:the |an? )?$"
_BELONGS = re.compile(
    rf"(?:\b(?:is|are)\b|^,).*\b{_KIND_OF}|^(?: \([^()]*\))?(?: is| are|,) (?:(?:an?|the) (?:\w+ )?)?$"
)
_A_KIND_OF = re.compile(r"^(?:\w+ ){0,2}(?:type|kind|form|variety) of ")
_KIND_ENDS = re.compile(r",| (?:of|that|which|who|where|in|for|by|with|to|at|on|from|between|during|about|\w+ed) ")
_GENERIC_HEADS = grammar.word_set("gene model molecule phase protein stage")
_Links = dict[Term, set[Term]]


class Relations:
    def __init__(self, glossary: Glossary) -> None:
        self._terms = glossary.terms
        self._mentions = glossary.mentions
        self._synonyms: _Links = defaultdict(set)
        self._parents: _Links = defaultdict(set)
        self._siblings: _Links = defaultdict(set)
        self._above: _Links = {}
        self.in_a_list: set[Mention] = set()
        for mentions in glossary.mentions.values():
            self._read(mentions)
        self._read_definitions()
        self._read_sections()
        self._read_headings({statement.passage.section for statement in glossary.statements})

    def synonyms(self, term: Term) -> set[Term]:
        near = self._synonyms.get(term, set())
        return {term}.union(near, *(self._synonyms[each] for each in near))

    def are_siblings(self, one: Term, other: Term) -> bool:
        return other in self._siblings.get(one, ())

    def are_cousins(self, one: Term, other: Term) -> bool:
        """Whether they share a parent or a sibling."""
        return any(links[one] & links[other] for links in (self._parents, self._siblings))

    def are_same(self, one: Term, other: Term) -> bool:
        """Whether they are synonyms, or one's name is the other's with more words."""
        return other in self.synonyms(one) or _within(one.key, other.key) or _within(other.key, one.key)

    def overlap(self, one: Term, other: Term) -> bool:
        """Whether what is said of one might fairly be said of the other."""
        if self.are_same(one, other):
            return True
        if one.kind == "name" and (_is_renamed(one, other) or _is_renamed(other, one)):
            return True
        if _is_defined_as(one, other) or _is_defined_as(other, one):
            return True
        if self.are_siblings(one, other):
            return False
        return other in self._ancestors(one) or one in self._ancestors(other)

    def is_part(self, part: Term, whole: Term) -> bool:
        if _is_defined_as(part, whole):
            return False
        return whole in self._ancestors(part) and part not in self._ancestors(whole) and not self.are_same(part, whole)

    def named_in(self, statement: Statement) -> set[Term]:
        return {mention.term for mention in self._mentions.get(statement, ())}

    def said_of_both(self, one: Term, other: Term) -> list[Statement]:
        """The sentences about the wider term that both are kinds of: about "erosion", for two kinds of erosion."""
        wider = self._terms.get(one.key[-1:]) if one.key[-1] == other.key[-1] else None
        return [use.statement for use in wider.uses if use.is_subject] if wider else []

    def _ancestors(self, term: Term) -> set[Term]:
        if term not in self._above:
            found = self.synonyms(term)
            for _ in range(3):
                found = found.union(*(self.synonyms(parent) for each in found for parent in self._parents[each]))
            self._above[term] = found
        return self._above[term]

    def _read(self, mentions: list[Mention]) -> None:
        series: list[list[Mention]] = []
        for mention in mentions:
            last = series[-1][-1] if series else None
            joint = _between(last, mention) if last else ""
            if last and (joint in (" (", ", or ", ", or the ")) and len(series[-1]) == 1 and mention.after() in ",.);":
                self._link(self._synonyms, last.term, mention.term)
            elif last and _SERIES_JOINT.fullmatch(joint) and not (joint[0] == "," and mention.is_subject):
                series[-1].append(mention)
                continue
            series.append([mention])
        for members in series:
            joints = "".join(_between(one, other) for one, other in itertools.pairwise(members))
            if (
                len(members) > 1
                and re.search(r"and|or|versus|[、と和]", joints)
                and joints not in (", and ", ", and the ")
            ):
                self._note_series(members)
        for earlier, later in itertools.pairwise(series):
            joint = _between(earlier[-1], later[0])
            for one, other in itertools.product(earlier, later):
                if _BELONGS.search(joint):
                    self._parents[one.term].add(other.term)
                elif _HOLDS.search(joint) and len(joint) < 60:
                    self._parents[other.term].add(one.term)

    def _note_series(self, members: list[Mention]) -> None:
        self.in_a_list.update(members)
        taught = sum(_is_introduced(each.term) for each in members)
        is_marked = taught * 2 >= len(members) and (taught > 1 or len({each.term.key[-1] for each in members}) == 1)
        for one, other in itertools.permutations(members, 2):
            self._siblings[one.term].add(other.term)
            one.term.in_series |= is_marked

    def _read_definitions(self) -> None:
        for term in self._terms.values():
            aliases = [alias for _, definition in term.definitions for alias in definition.aliases]
            for use in term.uses[:20]:
                if use.after() in ",(" and use not in self.in_a_list:
                    aliases += aliases_after(use.statement.text[use.span[1] :])
            keys = [key_of(alias) for alias in aliases]
            if term.kind == "person":
                keys.append(term.key[-1:])
            # "The Sons" is short for "the Sons of Liberty".
            if "of" in term.key[1:] and term.kind == "name":
                keys.append(term.key[: term.key.index("of")])
            # "G2" is short for "G2 phase".
            if len(term.key) == 2 and re.search(r"\d", term.key[0]) and term.key[1] in _GENERIC_HEADS:
                keys.append(term.key[:1])
            if len(term.key) > 2:
                keys.append(("".join(word[0] for word in term.key if word != "of"),))
            for other in filter(None, map(self._terms.get, keys)):
                self._link(self._synonyms, term, other)

    def _read_sections(self) -> None:
        """A term defined under a heading belongs to it, and those of one glossary are a series."""
        glossaries: dict[str, set[Term]] = defaultdict(set)
        for term in set(self._terms.values()):
            for statement, definition in term.definitions[:1]:
                if definition.cue == "listed":
                    glossaries[statement.passage.id].add(term)
                if (heading := self._terms.get(heading_keys(statement.passage.section)[-1])) and heading is not term:
                    self._parents[term].add(heading)
        for terms in glossaries.values():
            for term in terms:
                self._siblings[term] |= terms - {term}

    def _read_headings(self, sections: set[str | None]) -> None:
        under: dict[str, set[Term]] = defaultdict(set)
        for section in filter(None, sections):
            *above, own = (self._terms.get(key) for key in heading_keys(section))
            if own:
                under[section.rpartition(" > ")[0]].add(own)
                self._parents[own].update(filter(None, above))
        for terms in under.values():
            if len(terms) <= 30:
                for term in terms:
                    self._siblings[term] |= terms - {term}

    @staticmethod
    def _link(links: _Links, one: Term, other: Term) -> None:
        links[one].add(other)
        links[other].add(one)


def _is_introduced(term: Term) -> bool:
    return term.is_heading or term.is_bold or any(term.is_defined_by(where) for where, _ in term.definitions)


def _between(one: Mention, other: Mention) -> str:
    return one.statement.text[one.span[1] : other.span[0]]


def _is_defined_as(narrow: Term, wide: Term) -> bool:
    """A sonnet defined as "a poem that ..." is a kind of poem, even where a list sets the two side by side."""
    return any(_kind_in(found.meaning)[-len(wide.key) :] == wide.key for _, found in narrow.definitions[:3])


@lru_cache(maxsize=2000)
def _kind_in(meaning: str) -> Key:
    return key_of(_KIND_ENDS.split(_A_KIND_OF.sub("", meaning))[0])


def _is_renamed(one: Term, other: Term) -> bool:
    """Whether a name is introduced by way of another of its sort, as a nickname is."""
    naming = (where.text for where, found in one.definitions if found.cue == "named")
    return one.key[-1] == other.key[-1] and any(other.name.split()[0] in text for text in naming)


def _within(short: Key, long: Key) -> bool:
    return {word for word in short if word not in grammar.FUNCTION_WORDS} <= set(long)
