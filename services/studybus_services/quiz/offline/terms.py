"""A term, where it occurs, and how much the author makes of it."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from studybus.text import grammar
from studybus.text.definitions import Definition
from studybus_services.quiz.offline import phrases
from studybus_services.quiz.offline.phrases import Key
from studybus_services.quiz.offline.statements import Statement

Kind = Literal["concept", "name", "person", "place", "year", "modifier"]
_CUE_WEIGHTS = {"listed": 3.0, "named": 3.0, "stated": 3.0, "apposed": 2.0}
_TITLED = phrases.TITLES | {"by"}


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

    @cached_property
    def text(self) -> str:
        return self.statement.text[slice(*self.span)]

    def before(self, distance: int = 1) -> str:
        return self.statement.tokens[self.first - distance][0].casefold() if self.first >= distance else ""

    def after(self, distance: int = 1) -> str:
        at = self.last + distance - 1
        return self.statement.tokens[at][0] if at < len(self.statement.tokens) else ""

    @property
    def is_coined(self) -> bool:
        """An acronym, or a phrase that has one. Such a name can be asked for wherever it stands."""
        return self.term.is_abbreviated or phrases.ACRONYM.fullmatch(self.text) is not None

    @cached_property
    def ends_phrase(self) -> bool:
        """False where the term only modifies a noun, as "spindle" does in "spindle fibres"."""
        following, then = self.after(), self.after(2)
        if self.is_coined:
            return True
        if not following or not self.statement.english or not grammar.may_be_in_term(following):
            return following not in ("the", "/", "_", "’", "'", "˜")
        if not following.islower():
            return False
        ends_like_verb = following.endswith("s") and then not in grammar.AUXILIARIES | {"of", "that", "and", ",", "."}
        is_verb = grammar.is_participle(following) or then in grammar.DETERMINERS or grammar.is_plural(self.text)
        return is_verb or (ends_like_verb and self.is_subject and not grammar.is_verb(then or "."))

    @cached_property
    def is_subject(self) -> bool:
        """Whether it opens the sentence, or the clause after an introduction."""
        lead = self.first - (self.before() in grammar.ARTICLES)
        words = [token[0] for token in self.statement.tokens[:lead]]
        if not words or words == ["Although"] or words[-1] == ";" or (words[-1] == "—" and self.after().endswith("s")):
            return True
        opener = words[0].casefold()
        introduced = opener in grammar.PREPOSITIONS or opener in grammar.SUBORDINATORS or opener.endswith("ing")
        return introduced and words[-1] == "," and words.count(",") == 1


@dataclass(eq=False)
class Term:
    key: Key
    mentions: list[Mention] = field(default_factory=list, repr=False)
    definitions: list[tuple[Statement, Definition]] = field(default_factory=list, repr=False)
    is_heading: bool = False
    is_bold: bool = False
    in_heading: bool = False
    """Part of a longer heading."""
    opens_with_name: bool = False
    """Its first word is capitalised wherever else it stands inside a sentence."""
    is_abbreviated: bool = False
    in_family: bool = False
    in_series: bool = False
    """Listed alongside a term that is defined."""

    @cached_property
    def in_text(self) -> list[Mention]:
        return [mention for mention in self.mentions if not mention.statement.is_heading]

    @cached_property
    def uses(self) -> list[Mention]:
        return [mention for mention in self.in_text or self.mentions if mention.ends_phrase]

    @cached_property
    def spellings(self) -> dict[bool, str]:
        """As written inside a sentence, by whether it is plural."""
        if capitals := [found.term for _, found in self.definitions if found.term.isupper()]:
            return {False: capitals[0]}
        counted: dict[bool, Counter[str]] = defaultdict(Counter)
        for mention in self.in_text or self.mentions:
            text, english = mention.text, mention.statement.english
            opens = mention.first == 0 and english and text[1:].islower() and text[1:2].isalpha()
            spelling = text[0].lower() + text[1:] if opens and not self.is_capitalised else text
            is_full = mention.last - mention.first == len(self.key)
            counted[english and grammar.is_plural(text)][spelling] += (
                1 + 2 * (spelling[1:].split()[-1:] == spelling[1:].lower().split()[-1:])
            ) * (100 if is_full else 1)
        return {plural: found.most_common(1)[0][0] for plural, found in counted.items()}

    @cached_property
    def name(self) -> str:
        return self.spellings.get(False) or self.spellings[True]

    @cached_property
    def is_capitalised(self) -> bool:
        inner = [mention.text[0].isupper() for mention in self.in_text if mention.first]
        if inner:
            return sum(inner) > 0.7 * len(inner)
        return self.opens_with_name or any(re.search(r" [A-Z][a-z]|['’]s", mention.text) for mention in self.in_text)

    @cached_property
    def takes_article(self) -> bool:
        """Whether it is "the nucleus" or plain "mitosis"."""
        clear = [use for use in self.uses if not (use.before() and grammar.may_be_in_term(use.before()))]
        if False in self.spellings:
            clear = [use for use in clear if not grammar.is_plural(use.text)]
        articles = sum(use.before() in grammar.DETERMINERS for use in clear)
        return articles * 2 > len(clear) or (not clear and not self.is_capitalised and bool(self.in_text))

    @cached_property
    def kind(self) -> Kind:
        words = self.name.split()
        if self.name.isdigit():
            return "year"
        like_adjective = len(words) == 1 and self.name.endswith(("al", "ic", "ive", "ar")) and not self.takes_article
        if (like_adjective and self.english) or (len(self.uses) * 4 < len(self.in_text) and not self.definitions):
            return "modifier"
        is_name = self.english and self.is_capitalised and not words[-1].islower()
        if not is_name or any(re.search(r"\w[A-Z]|[A-Z]\d", word) for word in words):
            return "concept"
        is_group = len(words) == 1 and any(use.is_subject and grammar.is_plural(use.text) for use in self.uses)
        if self.takes_article or re.search("['’]s", self.name):
            return "name"
        if any(use.before() in ("in", "at", "near", "throughout") for use in self.uses):
            return "place"
        if is_group:
            return "name"
        acts = any(use.is_subject or use.after() in ("who", "(") or use.before() in _TITLED for use in self.uses)
        return "person" if acts and (len(words) > 1 or self.definitions) else "place"

    @cached_property
    def english(self) -> bool:
        return self.mentions[0].statement.english

    @cached_property
    def weight(self) -> float:
        """Near 1 for a phrase that merely recurs, and 5 or more for one that a section is written to teach."""
        if self.kind == "year":
            return 1.5
        marked = max(map(self._cue_weight, self.definitions), default=0) + 2.5 * self.is_bold
        marked += 2 * self.is_heading or self.in_heading * (len(self.key) > 1)
        subject = sum(use.is_subject or use.before() == "during" for use in self.uses)
        weight = max(marked, 2 * (self.is_taught and not self.definitions))
        weight += 0.4 * math.log2(min(len(self.uses), 32 if len(self.key) > 1 else 8) or 1) + 0.4 * min(subject, 2)
        weight += 0.6 * (self.in_family and not self.is_taught)
        if self.is_everyday:
            return min(weight / 2, 0.9)
        if self.kind == "name" and (len(self.key) > 1 or True in self.spellings):
            weight += min(0.5 + 0.45 * len(self.uses), 1.4)
        else:
            weight += 1.0 if self.mentions[0].is_coined else 0.6 * (len(self.key) > 1)
        return weight * {"person": 0.7, "place": 0.3, "modifier": 0.2}.get(self.kind, 1)

    @cached_property
    def is_everyday(self) -> bool:
        """A short plain word that the author merely uses, such as "rope"."""
        is_plain = self.english and self.name.islower() and self.name.isalpha() and len(grammar.singular(self.name)) < 9
        return is_plain and not self.is_taught

    @cached_property
    def is_taught(self) -> bool:
        """Whether the author sets it apart in any way, rather than just using it."""
        marked = self.is_heading or self.is_bold or self.is_abbreviated or (self.in_series and len(self.mentions) > 1)
        least = 2 if "of" in self.key and all(found.meaning for _, found in self.definitions) else 1.5
        return marked or any(self._cue_weight(each) >= least for each in self.definitions)

    def is_defined_by(self, statement: Statement) -> Definition | None:
        return next((each[1] for each in self.definitions if each[0] is statement and self._cue_weight(each)), None)

    def _cue_weight(self, defined: tuple[Statement, Definition]) -> float:
        statement, definition = defined
        if definition.cue == "listed" or (definition.cue == "named" and len(self.mentions) > 1):
            return _CUE_WEIGHTS[definition.cue]
        if definition.cue == "named":
            return 2.2
        mention = next((each for each in self.in_text if each.statement is statement), None)
        # Well after it was introduced, "the rope is ..." speaks of one rope, and is no definition.
        is_late = mention not in self.in_text[:2] and (not self.is_heading or definition.cue == "apposed")
        if mention is None or (is_late and (mention.before() == "the" or definition.cue == "apposed")):
            return 0
        return _CUE_WEIGHTS[definition.cue] / (2 if len(self.mentions) == 1 else 1)
