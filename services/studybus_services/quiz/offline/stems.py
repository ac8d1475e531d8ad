"""What can be asked of a term: the author's own sentence with a gap for it, or the meaning that the author gives."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from studybus.contracts.artifacts import Citation
from studybus.contracts.parts import Sentence, Term
from studybus.text import grammar
from studybus.text.questions import GAP
from studybus.text.words import count_words, terms
from studybus_services.quiz.offline.glossary import Entry, Glossary, says_what_it_is

A_MENTION = 0.5
LEAST_CLUES = 5
EASY_WORDS, MOST_WORDS = 25, 60
_EMPTY_WORDS = grammar.VAGUE_NOUNS | grammar.VAGUE_MODIFIERS | grammar.FUNCTION_WORDS | {"n"}
_NEEDS_ITS_PAGE = re.compile(
    r"\b(?:Figure|Fig\.|Table) \d|\b(?:earlier|labell?ed|discussed|the (?:following|latter|former))\b|\d\.[A-Z]"
    r"|\b(?i:our|this|the) (?:example|case|chapter|section|figure|table)\b|\bthe two\.?$"
)
_OF_ONE_CASE = re.compile(
    r"(?i)\b(?:your?|we|our|here|above|below|this|th[eo]se|example|say)\b|\d\.\d|[={₀-₉]|^[\w ]+:"
)
_POINTS_BACK = re.compile(r"(?i)^(?:\w+ ){0,3}(?:its?|they|their|those)\b|^one\b|\b(?:this|these|them|such(?! as))\b")
_TIES = re.compile(
    r", (?:however|therefore|on the other hand|for example|[\w ]+ in (?:Figure|Table) \d+)(?:,|(?=\.))"
    r"|(?<!,) (?:also|thus)(?= (?!called|known))"
)
"""Words that only tie a sentence to its page. It says the same without them."""
_HINT = re.compile(rf"(?<={GAP})(?: \((?:[^\s(]+ ){{0,3}}[^\s(]+?\)|,? \$[^$]{{1,30}}\$)+")
"""A term's initials, symbol or plural would spell it out."""
_FITS_OTHERS = re.compile(rf", {GAP},|\b(?i:and|or|such as|like) (?:the |a\(n\) )?{GAP}|{GAP},? (?:and|or|\w+ not) ")
"""Any other member of a list would be as true. What one thing is not, most others are not either."""
_TERM = rf"(?:[Tt]he |[Aa]\(n\) )?[“\"]?{GAP}[”\"]?(?:, or [^,]+,)?"
_CALLED = rf"(?:\w+ly |also |often )?(?:called|known as|termed|referred to as) {_TERM}"
_A_KIND = re.compile(rf"{_TERM} is an? [\w -]+\.")
_HAPPENS = re.compile(
    rf"(?:In|During|With|According to) {_TERM}, (?!an? [^,]*, )([^_]+)\."
    rf"|[^_]*{_TERM},? (?:(?:occurs?|is) when|(?:which )?(?:states|holds|means) that|in which|whereby) ([^_]+)\."
    rf"|(?:When )?([^_.]+?)(?:(?:,|,? in) an? (?:\w+ )?\w+|(?:\. This|, which|, it)(?: \w+)? is) {_CALLED}\."
)
"""Without the words that name the term, these sentences say what happens in it."""
_IS_CALLED = re.compile(rf"(?!When |If |In |[^_]* called [^_]{{9}})([^_.;:]{{25,}}?),? (is|are) {_CALLED}[,.][^_]*")
_DOES = re.compile(rf"{_TERM} ((?:is|are|were|have|can|[a-z]{{2,}}(?:s|ed)) [^_]+)\.")
_GOES_ON = re.compile(r"^([^,]{12,})(?:, (?:and|but|so)| and (?:is|are|has|have|can)) .*")
"""A second statement, which may be of something else."""


@dataclass(frozen=True, eq=False)
class Stem:
    entry: Entry
    text: str
    """The sentence with its gap, or the meaning."""
    answer: str
    """The term as it is spelt there."""
    part: Term | Sentence
    citation: Citation
    explanation: str
    quality: float
    """Up to 1: how surely it fits its term alone."""
    title: str = ""
    """What opens a question on a note. Under "Antidotes", "heparin - protamine" defines nothing."""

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
    def gloss(self) -> str:
        """What it says of its term, worded to stand as an option. Empty where it cannot do without the name."""
        if not self.has_gap:
            return self.text
        if happens := _HAPPENS.fullmatch(self.text):
            return "".join(happens.groups(""))
        if named := _IS_CALLED.fullmatch(self.text):
            said = f"{named[2]} {named[1][0].lower()}{named[1][1:]}"
        else:
            said = _GOES_ON.sub(r"\1", does[1]) if (does := _DOES.fullmatch(self.text)) else ""
        pronoun = "they" if grammar.is_plural(self.answer) or said.startswith("are ") else "it"
        return f"{pronoun} {said}" if said and not re.search(r"\b(?:s?he|his|her|this|these)\b", said) else ""


def definitions_of(entry: Entry, glossary: Glossary) -> Iterator[Stem]:
    for each in entry.definitions[:4]:
        by_rule = 1 if each.cue in ("listed", "stated", "named") else 0.75
        sureness = by_rule if each.sureness is None else max(by_rule, 0.85) - 0.6 * (1 - each.sureness)
        yield from _by_meaning(entry, each, glossary, sureness)
        sentence = glossary.sentences.get((each.passage, each.end))
        if sentence and each.cue != "listed" and (glossary.is_english or not each.meaning):
            yield from _by_gap(entry, each, sentence, glossary, sureness)


def mention_in(sentence: Sentence, entry: Entry, glossary: Glossary) -> Iterator[Stem]:
    """A gap in a statement that only uses the term. Near its definition, that is mostly still said of it alone."""
    opening = re.match(r"\W|(\w+) (?:the|an?) ", sentence.text)
    is_an_order = opening and (opening[1] or "").lower() not in grammar.FUNCTION_WORDS
    if glossary.is_english and sentence.stands_alone and not (sentence.is_note or sentence.is_item or is_an_order):
        sureness = A_MENTION + 0.1 * (sentence.passage == entry.home.passage)
        yield from _by_gap(entry, sentence, sentence, glossary, sureness)


def _by_meaning(entry: Entry, definition: Term, glossary: Glossary, sureness: float) -> Iterator[Stem]:
    meaning = definition.meaning.strip(" .:")
    if definition.cue != "listed" and glossary.is_english:
        meaning = _GOES_ON.sub(r"\1", meaning)
        is_cut = meaning.count("(") != meaning.count(")") or meaning.endswith(" or")
        if is_cut or _POINTS_BACK.search(meaning):
            return
        # The whole sentence is safer than a phrase cut from it.
        is_bare = definition.cue == "apposed" and meaning.split(" ")[0] not in grammar.ARTICLES
        sureness -= 0.1 + 0.3 * bool(is_bare or len(terms(meaning)) < 3 or _OF_ONE_CASE.search(meaning))
    is_hidden = all(named is not entry for named, _, _ in glossary.named_in(meaning))
    if is_hidden and _can_be_asked(meaning) and _count_clues(meaning, entry) > (definition.cue != "listed"):
        title = _title(entry, definition, glossary)
        yield Stem(entry, meaning, entry.name, definition, glossary.cite(definition), definition.text, sureness, title)


def _by_gap(entry: Entry, part: Term | Sentence, own: Sentence, glossary: Glossary, sureness: float) -> Iterator[Stem]:
    opening, whole = own, _TIES.sub("", own.text)
    if own.leans and (whole == own.text or _POINTS_BACK.search(whole[:60])):
        before = glossary.parts.before(own)
        if not isinstance(before, Sentence) or before.role != "statement" or before.paragraph != own.paragraph:
            return
        opening, whole, sureness = before, f"{before.text} {whole}", sureness - 0.1 - 0.3 * before.leans
    # Of two joined statements, the other is mostly on the term's best wrong option.
    clauses = re.split(r"; |, (?:whereas|while) ", whole.removesuffix("."))
    mine = [each for each in clauses if re.match(rf"(?i)(?:the |an? )?{re.escape(entry.name)}", each)]
    text = f"{mine[0][0].upper()}{mine[0][1:]}." if mine and clauses[1:] else whole
    spans = [(start, end) for named, start, end in glossary.named_in(text) if named is entry]
    spans = [(start, end) for start, end in spans if grammar.key_of(text[start:end]) == entry.key]
    if len({text[start:end].casefold() for start, end in spans}) != 1 or own.role == "fragment":
        return
    answer = text[slice(*spans[0])]
    for start, end in reversed(spans):
        text = re.sub(r"\b([Aa])n? ([“\"]?)$", r"\1(n) \2", text[:start]) + GAP + text[end:]
    text, defines = _HINT.sub("", text), isinstance(part, Term) and says_what_it_is(part)
    is_whole = text.endswith((".", ".”", "。")) and not re.search(rf"[_(]{GAP}|{GAP} [A-Z]", text)
    # "X is a hard wood" only gives its class, which has other members.
    if is_whole and _can_be_asked(text) and (clues := _count_clues(text, entry)) > 1 + bool(_A_KIND.fullmatch(text)):
        doubts = 0.3 * bool(_FITS_OTHERS.search(text)) + 0.2 * len(spans[1:])
        doubts += (0.15 if defines else 0.35) * bool(opening.is_particular or _OF_ONE_CASE.search(text))
        doubts += max(0, count_words(text) - EASY_WORDS) / 100 + 0.15 * max(0, LEAST_CLUES - 2 * defines - clues)
        passage = glossary.passages[part.passage]
        citation = passage.cite(passage.text[opening.start : part.end])
        yield Stem(entry, text, answer, part, citation, whole, sureness - doubts, _title(entry, part, glossary))


def _title(entry: Entry, part: Term | Sentence, glossary: Glossary) -> str:
    """One that hints at the key is left out."""
    title = glossary.title_of(part)
    is_a_hint = {word[:5] for word in terms(title)} & {word[:5] for word in entry.words}
    return f"{title}. " if title and not is_a_hint else ""


def _can_be_asked(text: str) -> bool:
    return count_words(text) <= MOST_WORDS and not _NEEDS_ITS_PAGE.search(text)


def _count_clues(text: str, entry: Entry) -> int:
    """None in "A third kind is called X", which would fit any term."""
    said = (grammar.singular(each) for each in grammar.TOKEN.findall(text) if not grammar.is_past(each))
    return len(set(terms(" ".join(each for each in said if each not in _EMPTY_WORDS))) - entry.words)
