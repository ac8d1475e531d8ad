"""Which terms the text sets side by side, and which it treats as the same thing or as part of one another."""

import itertools
import re
from collections import defaultdict

from studybus.text import grammar
from studybus.text.definitions import aliases_after
from studybus_services.quiz.extraction.glossary import Glossary, Mention, Term, heading_keys
from studybus_services.quiz.extraction.phrases import Key, key_of

_SERIES_JOINT = re.compile(r"(?: ?\([^()]*\))?(?:,|,? (?:and|or|versus|and finally))(?: (?:the|an?))? |[、・と和]")
_HOLDS = re.compile(
    r"\b(?:includ\w+|such as|divided into|consists? of|composed of|comprises?)\b|^[^,]{0,30}(?::|—)|^ (?:are|is)(?: called)? "
)
_KIND_OF = r"(?:type|kind|form|part|component|stage|phase|portion|example|class|group|sub-?\w+)s? of (?:the |an? )?$"
_BELONGS = re.compile(
    rf"(?:\b(?:is|are)\b|^,).*\b{_KIND_OF}|^(?: \([^()]*\))?(?: is| are|,) (?:(?:an?|the) (?:\w+ )?)?$"
)
_Links = dict[Term, set[Term]]


class Relations:
    def __init__(self, glossary: Glossary) -> None:
        self._terms = glossary.terms
        self._synonyms: _Links = defaultdict(set)
        self._parents: _Links = defaultdict(set)
        self._siblings: _Links = defaultdict(set)
        self.in_a_list: set[Mention] = set()
        for mentions in glossary.mentions.values():
            self._read(mentions)
        self._read_definitions()
        self._read_headings({statement.passage.section for statement in glossary.statements})

    def synonyms(self, term: Term) -> set[Term]:
        near = self._synonyms.get(term, set())
        return {term}.union(near, *(self._synonyms[each] for each in near))

    def are_siblings(self, one: Term, other: Term) -> bool:
        return other in self._siblings.get(one, ())

    def overlap(self, one: Term, other: Term) -> bool:
        """Whether what is said of one might fairly be said of the other."""
        if other in self.synonyms(one) or _within(one.key, other.key) or _within(other.key, one.key):
            return True
        if self.are_siblings(one, other):
            return False
        return other in self._ancestors(one) or one in self._ancestors(other)

    def _ancestors(self, term: Term) -> set[Term]:
        found = self.synonyms(term)
        for _ in range(3):
            found = found.union(*(self.synonyms(parent) for each in found for parent in self._parents.get(each, ())))
        return found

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
        taught = sum(bool(each.term.definitions) or each.term.is_heading for each in members)
        for one, other in itertools.permutations(members, 2):
            self._siblings[one.term].add(other.term)
            one.term.in_series |= taught * 2 >= len(members) or len(members) > 3

    def _read_definitions(self) -> None:
        for term in self._terms.values():
            aliases = [alias for _, definition in term.definitions for alias in definition.aliases]
            aliases += [
                alias
                for use in term.uses[:20]
                for alias in aliases_after(use.statement.text[use.span[1] :])[:1]
                if use.after() != "or" and use not in self.in_a_list
            ]
            for alias in aliases:
                if other := self._terms.get(key_of(alias)):
                    self._link(self._synonyms, term, other)
            # "Newton's first law" is short for "Newton's first law of motion", and "Darwin" for "Charles Darwin".
            short = (
                term.key[: term.key.index("of")] if "of" in term.key[2:] else term.key[-1:] * (term.kind == "person")
            )
            if other := self._terms.get(short):
                self._link(self._synonyms, term, other)
            if len(term.key) > 2 and (
                other := self._terms.get(("".join(word[0] for word in term.key if word != "of"),))
            ):
                self._link(self._synonyms, term, other)

    def _read_headings(self, sections: set[str | None]) -> None:
        under: dict[str, set[Term]] = defaultdict(set)
        for section in filter(None, sections):
            *above, own = (self._terms.get(key) for key in heading_keys(section))
            if own:
                under[section.rpartition(" > ")[0]].add(own)
                self._parents[own].update(filter(None, above))
        for terms in under.values():
            if len(terms) <= 12:
                for term in terms:
                    self._siblings[term] |= terms - {term}

    @staticmethod
    def _link(links: _Links, one: Term, other: Term) -> None:
        links[one].add(other)
        links[other].add(one)


def _between(one: Mention, other: Mention) -> str:
    return one.statement.text[one.span[1] : other.span[0]]


def _within(short: Key, long: Key) -> bool:
    return {word for word in short if word not in grammar.FUNCTION_WORDS} <= set(long)
