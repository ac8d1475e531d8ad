"""The material's sentences, each with how well it would serve in a summary."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from studybus.contracts.library import Material, Passage
from studybus.text.definitions import definitions_in, plain_sentence
from studybus.text.sentences import is_block, sentence_spans
from studybus.text.words import STOP_WORDS, count_words, stem, terms, words

STRETCH_WORDS = 600
LONGEST_WORDS = 60
_LIST_MARK = re.compile(r"^(?:(?:[-*+•▪◦>]|\d{1,3}[.)])\s+)+")
_CONNECTIVE = re.compile(
    r"^(?:(?:However|Thus|Therefore|Hence|Moreover|Furthermore|Also|Additionally|In addition|In fact|Indeed|Finally|"
    r"First|Second|Third|Next|Then|Now|So|Again|Similarly|Likewise|Meanwhile|Nevertheless|Nonetheless|Instead|Rather|"
    r"Conversely|Consequently|As a result|In contrast|By contrast|On the other hand|In other words|That is|Of course|"
    r"In summary|In short|In general|Importantly|Interestingly|Specifically|More specifically|Still|Yet),|"
    r"But|And|Yet|Thus|Note that|Recall that|Remember that) (?=\w)"
)
_CLOSING_REFERENCE = re.compile(
    r"(?: ?\((?:[^()]*[A-Za-z.],? (?:1[6-9]|20)\d\d[a-z]?|(?:[Ss]ee )?(?:Fig|Table|Section|Chapter)[^()]*)\))+(?=\.$)"
)
_FOOTNOTE = re.compile(r" ?\[\d{1,3}(?:, ?\d{1,3})*\](?!\()")
_LEANS = re.compile(
    r"^\W*(?:(?:[\w’'-]+ ){0,6}[\w’'-]+, )?(?:it(?! is (?:\w+ ){1,2}(?:that|to)\b)|its|they|their|he|his|she|her|that|"
    r"those|both|each(?= (?:is|has|of)\b)|others?|another|here|then|the (?:other|former|latter|same|first|second|third))\b"
    r"|^\W*(?:[\w’'-]+,? ){0,7}(?:this|these|such(?! as)|them|him|also|too|however|therefore|thus|instead)\b"
    r"|^\W*(?:for (?:example|instance)|in (?:turn|response)|dies\w*|cel\w+|cet?t?e?s?|est[aeo]s?)\b"
    r"|^(?:これ|それ|この|その|这|它)",
    re.IGNORECASE,
)
_POINTS_BACK = re.compile(r"\b(?:this|these|the (?:former|latter))\b", re.IGNORECASE)
_ASIDE = re.compile(
    r"\b(?:fig(?:ure|\.)|table \d|(?:this|next|previous|later|last) (?:chapter|section|module|text|book|lecture)|"
    r"shown|(?:described|discussed|mentioned|noted|seen) (?:above|below|earlier|later)|let[’']?s|let us|"
    r"we (?:will|shall)|you will|https?|www|click|video|copyright)\b|©|^(?:imagine|suppose|consider|think|try|see)\b",
    re.IGNORECASE,
)
_CHATTY = re.compile(r"\b(?:you|your|I|my|me|for (?:example|instance))\b|[“\"][^”\"]{40,}|!$")
_CAPTION = re.compile(r"\W*(?:Fig(?:ure|\.)|Table|Photo|Image|Source)\b[ \d.]*[:.]")
_BACK_MATTER = re.compile(
    r"^\W*(?:[\d.]+ )?(?:references|bibliography|works cited|acknowledge?ments?|(?:table of )?contents|index|see also|"
    r"external links|further reading|citations|sources|footnotes)$",
    re.IGNORECASE,
)
_FULL_STOP = re.compile(r"[.!。！।][\"'”’)*_]*$")


@dataclass
class Candidate:
    passage: Passage
    quote: str
    """The material's exact words."""
    text: str
    """As it is shown: the quote without an opening "However," or a closing reference."""
    place: int
    part: tuple[str, str]
    """The document, and the heading at the level where the material first branches."""
    stretch: int
    """Counts sections, and every few hundred words of a long one."""
    leans: bool
    """It makes sense only after the sentence before."""
    merit: float
    size: int
    term: str | None = None
    """What it defines."""
    ideas: frozenset[str] = field(default=frozenset())


def candidates_in(material: Material) -> list[Candidate]:
    found = list(_sentences(material))
    mentions = Counter(idea for each in found for idea in each.ideas)
    defined = set()
    for each in found:
        for definition in definitions_in(each.quote) if each.merit > 0.1 else ():
            name = terms(definition.term)[-2:]
            if uses := mentions[" ".join(name)]:
                # A term matters as much as the material goes on to use it, and its first definition most.
                again = " ".join(name) in defined
                each.merit *= 1 + min(1, math.log(1 + uses) / math.log(8)) * (0.4 if again else 1)
                each.term = None if again else definition.term
                defined.add(" ".join(name))
                break
    return found


def _sentences(material: Material) -> Iterator[Candidate]:
    depth, place, stretch, run = _branching_depth(material.passages), 0, 0, 0
    before = None
    for passage in material.passages:
        path = passage.section.split(" > ") if passage.section else []
        opens_section = before != (before := (passage.document_id, passage.section))
        if opens_section or run > STRETCH_WORDS:
            stretch, run = stretch + 1, 0
        run += count_words(passage.text)
        part = (passage.document, path[min(depth[passage.document], len(path) - 1)] if path else "")
        weight = material.relevance.get(passage.id, 1) * (0.01 if any(map(_BACK_MATTER.match, path)) else 1)
        heading, done, in_caption = set(terms(path[-1])) if path else set(), 0, False
        for start, end in sentence_spans(passage.text):
            quote, opens = passage.text[start:end], not done or "\n\n" in passage.text[done:start]
            in_caption = bool(_CAPTION.match(quote)) if opens else in_caption
            text, done, place = _shown(quote), end, place + 1
            if not any(character.isalnum() for character in text) or is_block(quote):
                continue
            merit = weight * _fitness(text) * (0.1 if in_caption else 1.2 if opens else 1)
            merit *= 1 + 0.5 * len(heading.intersection(terms(text))) / max(len(heading), 1)
            leans = bool(_LEANS.search(text))
            yield Candidate(
                passage, quote, text, place, part, stretch, leans, merit, count_words(text), None, _ideas(text)
            )


def _shown(quote: str) -> str:
    text = _FOOTNOTE.sub("", _LIST_MARK.sub("", " ".join(quote.split()))).lstrip("# ")
    text = _CLOSING_REFERENCE.sub("", text)
    if connective := _CONNECTIVE.match(text):
        rest = text[connective.end() :]
        first = rest.split(" ", 1)[0]
        return rest[0].upper() + rest[1:] if first.islower() and (len(first) > 1 or first == "a") else rest
    return text


def _fitness(text: str) -> float:
    """1 for a whole, plain statement; less for each thing that a reader of a summary would trip on."""
    size, letters = count_words(text), sum(character.isalpha() or character.isspace() for character in text)
    unbalanced = text.count("(") != text.count(")") or text.count("“") != text.count("”") or text.count('"') % 2
    faults = (
        (text.rstrip('*_”"').endswith(("?", "？", "؟", ":")), 0.05),
        (not _FULL_STOP.search(text), 0.3),
        (text[0].islower() or unbalanced or text.startswith(("(", "|")), 0.2),
        (size < 7, 0.3),
        (size > 40, 0.6),
        (size > LONGEST_WORDS, 0.3),
        (letters < 0.88 * len(text), 0.4),
        (_ASIDE.search(text), 0.15),
        (_CHATTY.search(text), 0.5),
        (_POINTS_BACK.search(text), 0.6),
        (len(plain_sentence(text)) < len(text) - 12, 0.7),
    )
    return math.prod(factor for found, factor in faults if found)


def _ideas(text: str) -> frozenset[str]:
    """Its words of meaning, and the pairs of them that follow one another."""
    stems = [stem(word) for word in words(text) if word not in STOP_WORDS and len(word) > word.isascii()]
    return frozenset([*stems, *map(" ".join, zip(stems, stems[1:], strict=False))])  # noqa: RUF007


def _branching_depth(passages: Sequence[Passage]) -> dict[str, int]:
    """For each document, the first level of heading under which no one heading holds nearly everything."""
    paths: dict[str, list[list[str]]] = {}
    for passage in passages:
        paths.setdefault(passage.document, []).append((passage.section or "").split(" > "))
    depths = {}
    for document, own in paths.items():
        depth = 0
        while (names := Counter(path[depth] for path in own if path[depth:])) and max(names.values()) > 0.8 * len(own):
            depth += 1
        depths[document] = depth
    return depths
