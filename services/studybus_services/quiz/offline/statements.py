"""The material as sentences, and whether each can be understood away from its page."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from studybus.contracts.library import Passage
from studybus.text import grammar
from studybus.text.definitions import LONGEST_SENTENCE, Definition, definitions_in
from studybus.text.plain import plain_sentence
from studybus.text.sentences import sentence_spans
from studybus.text.words import terms

_CONNECTIVE = re.compile(
    r"^(?:(?:However|Therefore|Thus|Hence|Moreover|Furthermore|Additionally|Alternatively|Conversely|Similarly|Likewise"
    r"|Finally|All told|Indeed|Yet|Instead|Nevertheless|Consequently|Meanwhile|Importantly|Also|First|Second"
    r"|Third|Now|Still"
    r"|Actually"
    r"|In (?:addition|contrast|fact|other words|general|short|particular|response|turn)|By contrast|On the other hand"
    r"|As a result|That is|Of course|For (?:example|instance|now)|In this (?:work|paper|study)),? (?!to\b|of\b)"
    r"|(?:But|And|Yet|So|Thus) (?!far)"
    r"|[A-Z]\w+ly(?: speaking)?, (?=[a-z])|This means (?:that )?|(?:Note|Recall|Remember|Notice) that )",
    re.IGNORECASE,
)
_INNER_CONNECTIVE = re.compile(
    r", (?:however|therefore|in turn|for example|for instance|on the other hand|in contrast|then|too),"
    r"| (?:also|therefore|thus|once again|again)(?= )(?! (?:called|known|referred|termed))(?<!but also)"
)
_CAPTION = re.compile(r"^(?:Figure|Fig\.|Definition|Notes?|Speaker notes)(?: [\d.]+)?[:.] ")
_POINTS_AT_PAGE = re.compile(
    r"\b(?:fig(?:ure)?s?\b|tables? \d|the table|chapters?|sections?|appendix|equations? \(?\d|slide|page \d|video|shown"
    r"|as (?:mentioned|noted|discussed|described|stated)|(?:see|discussed|described|listed) (?:above|below|earlier)"
    r"|here|let['’]s|aforementioned|the (?:former|latter|following|above|image|photo|print|example))\b"
    r"|https?:|www\.|@|\([a-e]\)|\b(?:above|below|earlier)[,.)]|\||[?!]|\. \. \.|…|\b\d+\.[A-Z]\b|©"
    r"|\((?:left|right|top|bottom)\)|\b(?:is|are|be) (?:defined|discussed|introduced|seen|covered|explained) (?:in"
    r"|along)\b",
    re.IGNORECASE,
)
_POINTS_BACK = re.compile(
    r"\b(?:this|these|those(?! (?:that|who|which|we|of|in|with)\b)|such(?! (?:as|that|a way)\b)|another|the others?"
    r"|(?<!each )(?<!any )(?<!an )(?<!and )(?<!or )other(?! than)|the same(?!.* as\b)|the (?:two|three"
    r"|four)\b(?! \w+ of)"
    r"|(?:at|in|of|for|by|from|on) that|then(?<!and then)(?<!, then)|now|there(?! (?:is|are|was|were))"
    r"|as well(?! as))\b"
    r"|^(?:if so|(?:un)?like|that|both|some|others|one|later|next|once again|eventually|afterwards?"
    r"|soon)\b(?! (?:of the|\w+ of))",
    re.IGNORECASE,
)
_POINTS_BACK_ABROAD = re.compile(
    r"\b(?:bzw|seien|sei|dies\w*|jene\w*|dabei|daher|also|obig\w*|abb|abbildung|satz \d|ce(?:tte|la|ci|s|t)?"
    r"|est[aeo]s?|es[ao]s?"
    r"|quest[aeio]|deze|dit|эт\w+)\b|^(?:er|sie|es|il|elle|ils|elles|sei\w*|dann)\b|これ|この|それ|その|这|那",
    re.IGNORECASE,
)
_ONE_OF_THESE = re.compile(r"^(?:One of these|This|These)(?: [a-z-]+){1,3}, ((?:the )?[A-Z][^,]{3,60}), ")
_FORMULA = re.compile(r"[=<>≤≥≠∈⊆⊂→∑∫√·^\\{}]|\w_\w|\w\(\w\)")
_BACK_MATTER = re.compile(
    r"(?:^|> )[\d. ]*(?:references|bibliography|see also|external links|further reading|acknowledge?ments|citations"
    r"|works cited|exercises|review questions|contents|agenda|index|sources|\w+verzeichnis|literatur\w*"
    r"|lösungen\b[^>]*)(?:$| >)",
    re.IGNORECASE,
)
_THING_PRONOUN = re.compile(r"\b(?:it|its|they|their|them)\b", re.IGNORECASE)
_PERSON_PRONOUN = re.compile(r"\b(?:he|she|his|her|him)\b", re.IGNORECASE)
SPEAKS_TO_READER = re.compile(r"\b(?:[Ww]e|[Oo]ur|us|[Yy]our?|I|[Mm]y)\b")


@dataclass(eq=False)
class Statement:
    passage: Passage
    start: int
    end: int
    text: str
    """Without markup, references and words that tie it to the sentence before."""
    english: bool
    definitions: list[Definition]
    previous: "Statement | None" = field(repr=False)
    """The sentence before, within the paragraph."""
    is_example: bool = False
    telling: frozenset[str] = frozenset()
    """Its stems that few other sentences have."""
    following: "Statement | None" = field(default=None, repr=False)
    is_heading: bool = False
    """A heading stands among the statements so that its term has a spelling. A section's own is not in the passage."""

    @property
    def quote(self) -> str:
        return self.passage.text[self.start : self.end]

    @property
    def is_bullet(self) -> bool:
        return not self.is_heading and self.previous is None and not self.text.endswith((".", "。", "”", '"', ")"))

    @cached_property
    def tokens(self) -> list[re.Match[str]]:
        return list(grammar.TOKEN.finditer(self.text))

    @cached_property
    def stems(self) -> frozenset[str]:
        return frozenset(terms(self.text))


def read_statements(passages: Sequence[Passage]) -> list[Statement]:
    openings: dict[str, str] = defaultdict(str)
    for passage in passages:
        if len(openings[passage.document_id]) < 8000:
            openings[passage.document_id] += f" {passage.text}"
    english = {document: grammar.is_english(opening) for document, opening in openings.items()}
    statements: list[Statement] = []
    headed: set[str] = set()
    for passage in passages:
        if _BACK_MATTER.search(passage.section or ""):
            continue
        if passage.section and passage.section not in headed:
            headed.add(passage.section)
            title = headings(passage.section)[-1]
            statements.append(Statement(passage, 0, 0, title, english[passage.document_id], [], None, is_heading=True))
        statements += _read(passage, english[passage.document_id])
    spread = Counter(stem for statement in statements for stem in statement.stems)
    rare = {stem for stem, count in spread.items() if count <= 3 + len(statements) // 200}
    for statement in statements:
        statement.telling = statement.stems & rare
    return statements


def share(one: frozenset[str], other: frozenset[str]) -> float:
    """How much of the smaller set of stems is in both."""
    return len(one & other) / max(1, min(len(one), len(other)))


def headings(section: str | None) -> list[str]:
    """Outermost first, without numbers, articles and subtitles."""
    noise = re.compile(r"^(?:[\d.]+\s+)?(?:(?:the|an?) )?|\s*\(.*\)$|: .*", re.IGNORECASE)
    return [noise.sub("", part) for part in (section or "").split(" > ")]


def _read(passage: Passage, english: bool) -> list[Statement]:
    statements: list[Statement] = []
    for start, end in sentence_spans(passage.text):
        sentence = passage.text[start:end]
        if len(sentence) > LONGEST_SENTENCE or sentence.startswith(("#", "```")):
            continue
        previous = statements[-1] if statements else None
        if previous and (
            previous.is_heading or re.search(r"\n\s*\n", passage.text[previous.end : start]) or sentence[0] in "-*|•"
        ):
            previous = None
        plain = _CAPTION.sub("", plain_sentence(sentence))
        if _is_label(plain):
            statements.append(Statement(passage, start, end, plain, english, [], None, is_heading=True))
        elif (text := untied(plain)) and "|" not in text:
            is_example = bool(re.match(r"For (?:example|instance)|Suppose|Imagine|Consider", plain))
            definitions = definitions_in(text)
            statements.append(Statement(passage, start, end, text, english, definitions, previous, is_example))
            if previous:
                previous.following = statements[-1]
    return _without_labels(statements)


def _without_labels(statements: list[Statement]) -> list[Statement]:
    """A lone "Hint: ..." has the form of a glossary's entry, but entries come in company, in a list or in bold."""
    entries = {
        at: each for at, each in enumerate(statements) if any(found.cue == "listed" for found in each.definitions)
    }
    for at, entry in entries.items():
        alone = entries.keys().isdisjoint((at - 2, at - 1, at + 1, at + 2))
        if alone and ": " in entry.text[:62] and not re.match(r"[-*|•]", entry.quote):
            entry.definitions = [found for found in entry.definitions if found.cue != "listed"]
    return statements


def _is_label(text: str) -> bool:
    """The title of a box, which would lend its terms false capitals if it were read as a sentence."""
    long_words = [word for word in text.split() if len(word) > 2 and word not in grammar.FUNCTION_WORDS]
    return len(long_words) > 1 and all(word[0].isupper() for word in long_words) and not text.endswith(".")


def untied(text: str) -> str:
    opened = _INNER_CONNECTIVE.sub("", _ONE_OF_THESE.sub(r"\1 ", _CONNECTIVE.sub("", text)))
    return capitalised(opened) if text[:1].isupper() else opened


def capitalised(text: str) -> str:
    """A first word such as "mRNA" or "p53" keeps its spelling."""
    first = text.split(" ", 1)[0]
    return (
        text[:1].upper() + text[1:] if first.islower() and first[0] < "\u0370" and not re.search(r"\d", first) else text
    )


def stands_alone(text: str, *, english: bool) -> bool:
    if not is_whole(text):
        return False
    if not english:
        return not _POINTS_BACK_ABROAD.search(text)
    if not all(_is_resolved(pointer) for pointer in _POINTS_BACK.finditer(text)):
        return False
    if (person := _PERSON_PRONOUN.search(text)) and not re.search(r"___| [A-Z][a-z]", text[: person.start()]):
        return False
    pronoun = _THING_PRONOUN.search(text)
    if not pronoun:
        return True
    before = text[: pronoun.start()]
    lacks_plural = pronoun[0].lower().startswith("the") and not re.search(
        r"___|\w\ws\b|people|children|men\b| and ", before
    )
    return _has_antecedent(before) and not lacks_plural


def is_whole(text: str) -> bool:
    """Neither a fragment, nor a formula that was flattened to text, nor a remark on the page itself."""
    paired = all(text.count(opens) == text.count(closes) for opens, closes in ("()", "[]", "“”", "{}"))
    letters = sum(character.isalpha() or character in " _" for character in text)
    if _FORMULA.search(text.replace("_____", " ")) or text.endswith((":", ",")):
        return False
    return paired and text.count('"') % 2 == 0 and letters > 0.82 * len(text) and not _POINTS_AT_PAGE.search(text)


def _is_resolved(pointer: re.Match[str]) -> bool:
    """ "This force" is clear where the same sentence has already spoken of a force."""
    noun = re.match(r" (\w{4,})", pointer.string[pointer.end() :])
    return pointer[0] in ("this", "these") and noun is not None and noun[1] in pointer.string[: pointer.start()]


def _has_antecedent(before: str) -> bool:
    # "In their model, ..." and "As a tax, it ..." point to an earlier sentence.
    opener = before.split(" ", 1)[0].casefold()
    just_introduced = before.endswith(", ") and before.count(",") == 1 and opener in grammar.PREPOSITIONS
    return ("___" in before or len(before.split()) > 3) and not just_introduced
