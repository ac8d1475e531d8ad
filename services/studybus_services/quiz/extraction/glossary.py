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
from studybus_services.quiz.extraction.statements import Statement, headings

Kind = Literal["concept", "name", "person", "place", "year", "modifier"]
_CUE_WEIGHTS = {"listed": 3.0, "named": 3.0, "stated": 3.0, "apposed": 2.0}
_TITLED = phrases.TITLES | {"by"}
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

    @property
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
        weight += (
            min(0.5 + 0.45 * len(self.uses), 1.4)
            if self.kind == "name"
            else 1.0
            if self.mentions[0].is_coined
            else 0.6 * (len(self.key) > 1)
        )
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


class Glossary:
    def __init__(self, statements: Sequence[Statement]) -> None:
        self.statements = statements
        recurring, in_family = _recurring(statements)
        self._terms = {key: Term(key, in_family=key in in_family) for key in sorted(recurring | in_family)}
        for statement in statements:
            self._note_marked(statement)
        for section in dict.fromkeys(statement.passage.section for statement in statements):
            for key in filter(None, heading_keys(section)):
                self._term(key).is_heading = True
        self._merge_short_forms()
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for key in self._terms:
            self._lengths[key[0]].add(len(key))
        self.mentions = {statement: list(self._find(statement)) for statement in statements}
        for found in self.mentions.values():
            for mention in found:
                mention.term.mentions.append(mention)
                mention.term.in_heading |= mention.statement.is_heading
        inner = Counter(token[0] for each in statements if not each.is_heading for token in each.tokens[1:])
        for term in self._terms.values():
            first = term.mentions[0].text.split()[0] if term.mentions else ""
            term.opens_with_name = inner[first.title()] > inner[first.lower()] + inner[grammar.singular(first)]
        self.terms = {key: term for key, term in self._terms.items() if term.uses and not _is_vague(term)}

    def _merge_short_forms(self) -> None:
        """ "The second law" is the heading's "second law of thermodynamics", where only one heading begins so."""
        full_names: dict[Key, list[Term]] = defaultdict(list)
        for key, term in self._terms.items():
            if term.is_heading and "of" in key[2:]:
                full_names[key[: key.index("of", 2)]].append(term)
        for key, (full, *others) in full_names.items():
            if not others:
                full.definitions += self._term(key).definitions
                self._terms[key] = full

    def _term(self, key: Key) -> Term:
        return self._terms.setdefault(key, Term(key))

    def _note_marked(self, statement: Statement) -> None:
        for definition in statement.definitions:
            self._term(key_of(definition.term)).definitions.append((statement, definition))
            for alias in definition.aliases:
                self._term(key_of(alias))
        for member in phrases.series(statement):
            self._term(key_of(member)).in_series = True
        for long, short in abbreviations(statement.text):
            self._term(key_of(long)).is_abbreviated = True
            self._term(key_of(short))
        for bold in _BOLD.findall(statement.quote):
            if (key := _phrase_key(bold)) and statement.text != bold:
                self._term(key).is_bold = True

    def _find(self, statement: Statement) -> Iterator[Mention]:
        """The longest term at each place."""
        words = tuple(grammar.singular(token[0]) for token in statement.tokens)
        at = 0
        while at < len(words):
            lengths = sorted(self._lengths.get(words[at], ()), reverse=True)
            key = next((key for length in lengths if (key := words[at : at + length]) in self._terms), ())
            if key:
                yield Mention(self._terms[key], statement, at, at + len(key))
            at += len(key) or 1


def heading_keys(section: str | None) -> list[Key]:
    """The headings above a passage, outermost first. One that is no noun phrase is empty."""
    return [_phrase_key(heading) for heading in headings(section)]


def abbreviations(text: str) -> Iterator[tuple[str, str]]:
    for match in re.finditer(r" \(([A-Z]{2,6})\)", text):
        long = re.search(
            "[ -]".join(rf"\b{letter}\w*" for letter in match[1]) + "$", text[: match.start()], re.IGNORECASE
        )
        if long and text[: long.start()][-1:] != "-":
            yield long[0], match[1]


def _phrase_key(text: str) -> Key:
    words = grammar.TOKEN.findall(re.sub(r"^(?:the|an?) ", "", text, flags=re.IGNORECASE))
    fits = all(grammar.may_be_in_term(word.casefold()) or word.casefold() == "of" for word in words)
    return key_of(" ".join(words)) if fits and len(words) <= 6 else ()


def _is_vague(term: Term) -> bool:
    key = term.key
    # "Thrust T" is a term followed by its symbol, where "vitamin D" would recur.
    if len(key) > 1 and len(key[-1]) == 1 and key[-1].isascii() and len(term.uses) < 3:
        return True
    if not term.english and not key[0].isdigit() and not phrases.is_unspaced(key[0]):
        is_label = sum(found.cue == "listed" for _, found in term.definitions) > 2
        return (
            is_label or not all(word.replace("-", "").isalpha() and len(word) > 1 for word in key) or len(term.name) < 4
        )
    # "An object sliding" is a noun and its verb.
    if (
        len(key) > 1
        and key[-1].endswith("ing")
        and not term.definitions
        and not (term.is_heading or term.is_abbreviated)
    ):
        return len(term.uses) < 4 or term.takes_article
    return all(map(_is_vague_word, key)) or len("".join(key)) < 2 or key[-1].endswith("'s")


def _recurring(statements: Sequence[Statement]) -> tuple[set[Key], set[Key]]:
    """The names and recurring phrases, and those of a family, such as the three "... boundaries" of one section."""
    counts: Counter[Key] = Counter()
    found: set[Key] = set()
    families: dict[tuple[str, int, str], set[Key]] = defaultdict(set)
    body = [statement for statement in statements if not statement.is_heading]
    inner = {token[0] for statement in body for token in statement.tokens[1:]}
    for statement in body:
        keys = tuple(grammar.singular(token[0]) for token in statement.tokens)
        sure = (*phrases.names(statement), *phrases.years(statement), *phrases.acronyms(statement))
        found.update(keys[start:end] for start, end in sure)
        # One capital inside a sentence shows that a plural which opens another names a group.
        if (opener := statement.tokens[0][0]).istitle() and opener in inner and grammar.is_plural(opener):
            found.add(keys[:1])
        for start, end in (*phrases.noun_phrases(statement), *phrases.of_phrases(statement)):
            key = keys[start:end]
            counts[key] += 1
            head = grammar.head_word(" ".join(key))
            if (
                statement.english
                and (len(key) == 2 or "of" in key)
                and not (_is_vague_word(head) or _is_vague_word(key[0]))
            ):
                reach = 12 if "of" in key else 3
                families[head, statement.passage.position // reach, statement.passage.document_id].add(key)
    # Short notes name most things once.
    least = 2 if len(statements) > 30 else 1
    found |= {key for key, count in counts.items() if count >= least}
    return found, {key for family in families.values() if len(family) > 2 for key in family}


def _is_vague_word(word: str) -> bool:
    return (
        word in grammar.VAGUE_NOUNS or word in grammar.VAGUE_MODIFIERS or word in phrases.TITLES or word.endswith("'s")
    )
