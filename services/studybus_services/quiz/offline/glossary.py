"""Finding the terms of the material."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from studybus.text import grammar
from studybus_services.quiz.offline import phrases
from studybus_services.quiz.offline.phrases import Key, key_of
from studybus_services.quiz.offline.statements import Statement, headings
from studybus_services.quiz.offline.terms import Mention, Term

_BOLD = re.compile(r"\*\*([^*\n]{2,50}?)[:.]?\*\*")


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
        if statement.is_heading and _names_a_law(boxed := _phrase_key(statement.text)):
            self._term(boxed).is_heading = True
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


def _names_a_law(key: Key) -> bool:
    return grammar.head_word(" ".join(key)) in phrases.STATED_IN_BOXES and not key[0].endswith("ing")


def _phrase_key(text: str) -> Key:
    words = grammar.TOKEN.findall(re.sub(r"^(?:the|an?) ", "", text, flags=re.IGNORECASE))
    fits = all(grammar.may_be_in_term(word.casefold()) or word.casefold() == "of" for word in words)
    return key_of(" ".join(words)) if fits and len(words) <= 6 else ()


def _is_vague(term: Term) -> bool:
    key = term.key
    if key[0][0].isdigit() and not key[0].isdigit():
        return True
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
