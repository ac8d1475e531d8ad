"""What can be asked of a term: the author's own sentence with a gap for it, or the meaning that the author gives."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from studybus.contracts.artifacts import Citation
from studybus.contracts.parts import Sentence, Slice, Term
from studybus.text import grammar
from studybus.text.numbers import SPELT
from studybus.text.questions import GAP
from studybus.text.words import count_words, terms
from studybus_services.quiz.offline.glossary import DEFINING, Entry, Glossary, says_what_it_is

SURENESS = {
    "listed": 1,
    "stated": 1,
    "named": 0.95,
    "apposed": 0.8,
    "marked": 0.75,
    "described": 0.7,
    "introduced": 0.6,
}
"""How surely a sentence fits its term alone, by how it brings the term in."""
A_MENTION = 0.45
LEAST_CLUES = 4
EASY_WORDS = 30
MOST_WORDS = 60
MOST_DEFINITIONS, MOST_USES = 5, 12
_EMPTY_WORDS = grammar.VAGUE_NOUNS | grammar.VAGUE_MODIFIERS | {"n", "called", "termed", "referred"}
_PARTICULAR = re.compile(r"(?i)\b(?:I|you|your|we|our|here|above|below|this|these|those|say)\b|\d\.\d|[=$]| \+ ")
_A_SUM = re.compile(r"=[\\ ]*\d")
_NEEDS_ITS_PAGE = re.compile(
    r"\b(?:Figure|Fig\.|Table) \d|\b(?:earlier|the (?:following|latter|former))\b"
    r"|\b(?i:our|this|the) (?:(?:\w+ )?example|case|chapter|section|figure|table)\b|\bthe two\.?$|:$"
)
_TIES = re.compile(
    r", (?:however|therefore|too|then|on the other hand|for example|(?:(?:as )?shown in|like) (?:Figure|Table) \d+)"
    r"(?:,|(?=\.))|(?<!,) (?:also|thus|therefore)(?= (?!called|known|referred))"
)
"""Words that only tie a sentence to its page. It says the same without them."""
_POINTS_BACK = re.compile(
    r"(?i)\b(?:its?|they|them|their|this|these|those|such(?! as)|s?he|him|his|her|others?|another|here)\b"
    r"|^(?:For|That|Then|So|The (?:same|second|third|former|latter))\b"
)
_ADDS = re.compile(r"^(?:Another|Other) (?=\w+ (?:\w+ )?of )")
_OPENS_VAGUELY = re.compile(
    r"^(?:\w+ ){0,3}(?:its?|they|their|this|these|those)\b|^one\b|\b(?:this|these|them|such(?! as))\b"
)
_TERM = rf"(?:[Tt]he |[Aa]\(n\) )?[“\"]?{GAP}[”\"]?(?:, or [^,]+(?=,))?"
_CALLED = rf"(?:\w+ly |also |often |sometimes )?(?:called|known as|termed|referred to as) {_TERM}"
_NAMED = rf"{_CALLED}\.”?"
_HAPPENS = [
    re.compile(pattern)
    for pattern in (
        rf"(?:In|During|With|According to) {_TERM}, (?!an? [^,]*, )([^_]+)\.",
        rf"{_TERM},? (?:(?:occurs?|happens?|arises?|is) (?:when|if)|(?:states|holds|says|means) that) ([^_]+)\.",
        rf"([^_.]+?)(?:,|,? in) (?:an?|the) (?:\w+ )?\w+ (?:that is )?{_NAMED}",
        rf"([^_.]+?)(?:[.;] Th|; th|, wh)(?:is|ese|ich)(?: \w+)? (?:is|are) {_NAMED}",
        rf"(?:When|If) ([^_]+), (?:it|this) is {_NAMED}",
        rf"[^_]* (?:is|as|called) {_TERM}, (?:when|during which) ([^_]+)\.",
        rf"[^_]*{_TERM},? (?:in which|wherein|whereby|(?:which (?:means|holds|states)|meaning) that) ([^_]+)\.",
    )
]
"""Without the words that name the term, these sentences say what happens in it."""
_NAMES_ANOTHER = r"[^_]*(?:called|known as) [^_]{9}"
_IS_NAMED = re.compile(
    rf"(?!When |If |In |Because |{_NAMES_ANOTHER})"
    rf"(?P<said>[^_.;:]{{25,}}?),? (?:is|are) {_CALLED}[,.][^_]*"
)
_GLOSSED = re.compile(rf"[^_]*{GAP}[”\"]?: (?P<said>(?:an?|the) [^_;:—,]{{30}}[^_;:—]*)\.")
_DOES = re.compile(rf"{_TERM}(?:(?<!_),)? (?P<said>(?P<verb>[a-z]+) [^_]+)\.")
_WHICH_DOES = re.compile(rf"[^_]*{_TERM}, which (?P<said>(?P<verb>[a-z]+) (?:[^_,;]|, (?=and |or |\w+,))+)[,.][^_]*")
_OF_A_PERSON = re.compile(r"\b(?:s?he|his|her|who)\b")
_ON_TO_ANOTHER = re.compile(r", (?:and|while|whereas) (?!it |they |that |which )(?:[\w-]+ ){1,4}(?:is|are) ")
_IN_A_NAME = re.compile(rf"{GAP} [A-Z]|(?<=.)\b(?!The )[A-Z](?:\w+|\.) (?:of (?:the )?)?{GAP}")
_IN_A_LIST = re.compile(
    rf", {GAP},|\b(?i:and|or|such as|including|like|similar to) (?:the )?{GAP}|{GAP},? (?:and|or) (?!is|are)"
    rf"|{GAP}, [\w -]{{2,25}}, and"
)
"""Any other member of the list would be as true."""
_IS_NOT = re.compile(rf"{GAP} (?:(?:is|are|was|were|do|does|did|can|has|have) ?(?:not?|n['’]t)|lacks?|never)\b")
"""What one thing is not, most others are not either."""
_WHOLE_LIST = re.compile(rf" {SPELT}[\w ]+[:—].*{GAP}")
_HINT = re.compile(
    rf"(?<={GAP})(?: \((?:[^\s(]+ ){{0,3}}[^\s(]+?(?:\(\w+\))?\)| \$[^$]{{1,30}}\$)+|(?<=\.) \([^()]*\)$"
)
"""A term's initials, symbol or plural would spell it out."""


class Gloss(NamedTuple):
    """What a stem says of its term, worded to stand as an option without it."""

    shape: Literal["phrase", "clause", "it", "they", "gap"]
    text: str


@dataclass(frozen=True, eq=False)
class Stem:
    entry: Entry
    text: str
    """The sentence with its gap, or the meaning."""
    answer: str
    """The term as it is spelt there."""
    part: Slice
    citation: Citation
    explanation: str
    quality: float
    """Up to 1."""

    @property
    def has_gap(self) -> bool:
        return GAP in self.text

    @property
    def defines(self) -> bool:
        part = self.part
        return isinstance(part, Term) and (says_what_it_is(part) or (part is self.entry.home and part.sureness is None))

    @cached_property
    def clues(self) -> frozenset[str]:
        return frozenset(terms(self.text.replace("(n) ", " ")))

    @cached_property
    def echoes(self) -> frozenset[str]:
        """The term's own words in the text. They point to it, unless a wrong option has them too."""
        return with_roots_in(self.entry.words, self.clues)

    @property
    def gapped(self) -> Gloss | None:
        return Gloss("gap", self.text) if self.has_gap else None

    @cached_property
    def gloss(self) -> Gloss | None:
        """None where the sentence cannot do without the name."""
        if not self.has_gap:
            return Gloss("phrase", self.text)
        if happens := next(filter(None, (pattern.fullmatch(self.text) for pattern in _HAPPENS)), None):
            return Gloss("clause", happens[1])
        if (named := _IS_NAMED.fullmatch(self.text)) and not _OPENS_VAGUELY.search(named["said"].lower()):
            return Gloss("phrase", named["said"])
        if glossed := _GLOSSED.fullmatch(self.text):
            return Gloss("phrase", glossed["said"])
        # In "the air of X, which is warm", nothing says that it is X which is warm.
        before = [each for each in self.text.partition(GAP)[0].lower().split() if each not in ("the", "a(n)", "as")]
        which = grammar.PREPOSITIONS.isdisjoint(before[-1:]) and _WHICH_DOES.fullmatch(self.text)
        if does := _DOES.fullmatch(self.text) or which:
            verb, said = does["verb"], _ON_TO_ANOTHER.split(does["said"])[0]
            is_plural = verb in ("are", "were", "have") or (grammar.is_plural(self.answer) and not verb.endswith("s"))
            # After a singular, a word with no ending is mostly the rest of a longer name.
            is_inflected = is_plural or verb.endswith(("s", "ly")) or grammar.is_past(verb)
            is_a_verb = verb in grammar.AUXILIARIES or (is_inflected and verb not in grammar.FUNCTION_WORDS)
            if is_a_verb and (is_plural or not _OF_A_PERSON.search(said)):
                return Gloss("they", f"they {said}") if is_plural else Gloss("it", f"it {said}")
        return None


def definitions_of(entry: Entry, glossary: Glossary) -> Iterator[Stem]:
    for each in entry.definitions[:MOST_DEFINITIONS]:
        if each.sureness is None:
            # A term is defined where it is brought in. Later sentences of that form mostly give examples.
            sureness = SURENESS[each.cue] - 0.6 * (entry.home.importance - each.importance)
        else:
            sureness = max(SURENESS[each.cue], 0.85) - 0.6 * (1 - each.sureness)
        if each.meaning and not _NEEDS_ITS_PAGE.search(_TIES.sub("", each.meaning)):
            yield from _by_meaning(entry, each, glossary, sureness)
        if each.cue != "listed" and (glossary.is_english or not each.meaning):
            yield from _by_gap(entry, each, glossary, sureness)


def mentions_of(entry: Entry, glossary: Glossary, topic: frozenset[str] = frozenset()) -> Iterator[Stem]:
    """Gaps in the statements that only use the term, beside the topic. Another term may fit them as well."""
    defining = {(each.passage, each.end) for each in entry.definitions if says_what_it_is(each) or not topic}
    uses = [(sentence, use) for sentence, use in entry.uses if topic <= set(terms(sentence.text))]
    for sentence, use in uses[:MOST_USES] if glossary.is_english else ():
        if sentence.role == "statement" and not sentence.is_note and (sentence.passage, sentence.end) not in defining:
            # What a sentence says of the topic is worth asking, whichever term it ends in.
            is_on_topic = bool(topic) and topic == set(terms(use.before)[: len(topic)])
            sureness = A_MENTION + (0.25 * is_on_topic if topic else 0.1 * use.is_subject) - 0.1 * sentence.leans
            stems = _by_gap(entry, sentence, glossary, sureness)
            yield from (each for each in stems if len(each.clues) > LEAST_CLUES + 1 and topic <= each.clues)


def with_roots_in(stems: frozenset[str], others: frozenset[str]) -> frozenset[str]:
    """Those of `stems` that differ from one of the others in their ending at most."""

    def are_akin(one: str, other: str) -> bool:
        shared = max(5, min(len(one), len(other)) - 1)
        return one[:shared] == other[:shared]

    return frozenset(one for one in stems if any(are_akin(one, other) for other in others))


def _is_general(sentence: Slice, glossary: Glossary) -> bool:
    """False where it seems to speak of one example, which the learner will not have at hand."""
    text = sentence.text
    return not (_is_worked(sentence, glossary) or _PARTICULAR.search(text) or _NEEDS_ITS_PAGE.search(text))


def _is_worked(part: Slice, glossary: Glossary) -> bool:
    return part.passage in glossary.worked and not glossary.is_in_notes(part)


def _by_meaning(entry: Entry, definition: Term, glossary: Glossary, sureness: float) -> Iterator[Stem]:
    meaning, is_listed = _TIES.sub("", definition.meaning).strip(" .:"), definition.cue == "listed"
    if not is_listed and glossary.is_english:
        # In "X is a cell for Y and is found in Z", the second verb needs X as its subject.
        meaning = re.sub(r"^([^,]{12,})(?:, (?:and|but|so)| and (?:is|are|has|have|can)) .*", r"\1", meaning)
        meaning = re.sub(r"^(?:The|An?) ", lambda found: found[0].lower(), meaning)
        is_cut = meaning.count("(") != meaning.count(")") or meaning.endswith((" or", " and"))
        if is_cut or _OPENS_VAGUELY.search(meaning):
            return
        # The whole sentence is safer than a phrase cut from it.
        sureness -= 0.15 + 0.3 * (definition.cue == "apposed" and not meaning.startswith(("a ", "an ", "the ")))
        sureness -= _vagueness(meaning, entry) * (not glossary.is_in_notes(definition))
        sureness -= 0.3 * _is_worked(definition, glossary) + 0.2 * bool(re.search(r"\d|[=+]", meaning))
    is_telling = len(set(terms(meaning)) - entry.words) >= (2 if is_listed or glossary.is_in_notes(definition) else 3)
    is_hidden = all(use.entry is not entry for use in glossary.named_in(meaning))
    if is_telling and is_hidden and count_words(meaning) <= MOST_WORDS:
        citation = glossary.cite(definition)
        yield Stem(entry, meaning, entry.name, definition, citation, definition.text, sureness - _wordiness(meaning))


def _by_gap(entry: Entry, part: Term | Sentence, glossary: Glossary, sureness: float) -> Iterator[Stem]:
    passage, defines = glossary.passages[part.passage], isinstance(part, Term) and part.cue in DEFINING
    if not (sentence := glossary.sentences.get((part.passage, part.end))) or sentence.role == "fragment":
        return
    opening, whole = sentence, _TIES.sub("", sentence.text)
    # "Another kind is ..." loses nothing by the kinds before it, where it goes on to define its own.
    start = _ADDS.sub("", whole) if defines else whole
    if leans := sentence.leans and (start == sentence.text or bool(_POINTS_BACK.search(start[:60]))):
        before = glossary.parts.before(sentence)
        if not isinstance(before, Sentence) or before.role != "statement" or before.paragraph != part.paragraph:
            return
        opening, whole = before, f"{before.text} {whole}"
        sureness -= 0.3 * before.leans
    text = re.sub(r" \([^()]{20,}\)", "", whole) if count_words(whole) > EASY_WORDS else whole
    text = _own_clause(text, entry)
    uses = [use for use in glossary.named_in(text) if grammar.key_of(use.name) == entry.key]
    if len({use.name.casefold() for use in uses}) != 1 or len(uses) > 2 or _NEEDS_ITS_PAGE.search(text):
        return
    for use in reversed(uses):
        text = re.sub(r"\b([Aa])n? ([“\"]?)$", r"\1(n) \2", use.before) + GAP + text[len(use.before + use.name) :]
    text = _HINT.sub("", text)
    is_telling = len(set(terms(text)) - entry.words) >= LEAST_CLUES - defines
    is_whole = text.endswith((".", ".”", "。")) and not (entry.is_proper and _IN_A_NAME.search(text))
    is_whole = is_whole and f"_{GAP}" not in text and f"({GAP})" not in text
    if is_telling and is_whole and count_words(text) <= MOST_WORDS:
        doubts = 0.3 * bool(_IN_A_LIST.search(text) and not _WHOLE_LIST.search(text))
        doubts += 0.4 * bool(_IS_NOT.search(text))
        doubts += 0.1 * (len(uses) - 1 + leans) + _wordiness(text) + _vagueness(text, entry)
        doubts += (0.15 if defines else 0.35) * (not _is_general(opening, glossary))
        doubts += 0.4 * bool(_A_SUM.search(text)) + 0.2 * _is_worked(part, glossary)
        citation = passage.cite(passage.text[opening.start : part.end])
        yield Stem(entry, text, uses[0].name, part, citation, whole, sureness - doubts)


def _wordiness(text: str) -> float:
    return max(0, count_words(text) - EASY_WORDS) / 100


def _vagueness(text: str, entry: Entry) -> float:
    """As of "A third kind, known as X, was described later", which would fit any term."""
    said = {each for each in grammar.TOKEN.findall(text.lower()) if grammar.may_be_in_term(each)}
    said -= {each for each in said if grammar.singular(each) in _EMPTY_WORDS or each in entry.key}
    return 0.15 * max(0, LEAST_CLUES - len(said))


def _own_clause(text: str, entry: Entry) -> str:
    """Of a sentence that joins two statements, the one on the term. The other is mostly on its best wrong option."""
    first, *others = re.split(r"; |, (?:whereas|while) ", text.removesuffix("."))
    opening = re.compile(rf"(?:the |an? )?{re.escape(entry.name)}", re.IGNORECASE)
    if others and (count_words(first) >= 10 or opening.match(first)) and entry.name.casefold() in first.casefold():
        return f"{first}."
    return next((f"{each[0].upper()}{each[1:]}." for each in others if opening.match(each)), text)
