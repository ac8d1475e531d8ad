"""How well a sentence reads on its own. The cues are mostly English; in other languages its shape decides."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise

from studybus.text.plain import plain_sentence
from studybus.text.quotes import replace_markers
from studybus.text.sentences import sentence_spans
from studybus.text.words import count_words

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
_FOOTNOTE = re.compile(r"(?<=[.,;:。、”\"])(?:\[\d{1,3}\])+(?!\()|(?<=\.)(?: \[\d{1,3}\])+$")
_NUMBERED_LABEL = re.compile(r"^(?:\w+ ){0,2}\d+(?:\.\w+)+ [A-Z]")
_LEANS = re.compile(
    r"^\W*(?:(?:[\w’'-]+ ){0,6}[\w’'-]+, )?(?:it(?! is (?:\w+ ){1,2}(?:that|to)\b)|its|they|their|he|his|she|her|"
    r"that|those|both(?= (?:are|were|have|of)\b)|each(?= (?:is|has|of)\b)|(?:many |on the )?others?|another|here|then|"
    r"one \w+ is|the (?:other|former|latter|same|first|second|third)(?! (?-i:[A-Z]))|"
    r"the (?:result|reason|answer|problem|idea|process|method|rule|law)(?=,| is| was)|the \w+ (?:shows|depicts))\b"
    r"|^\W*(?:[\w’'-]+,? ){0,7}(?:this|these|such(?! as)|them|him|also|too|however|therefore|thus|instead)\b"
    r"|^\W*(?:for (?:example|instance)|in (?:turn|response)|so|dann|dies\w*|cel\w+|cet?t?e?s?|est[aeo]s?)\b"
    r"|^(?:これ|それ|この|その|这|它)",
    re.IGNORECASE,
)
_POINTS_BACK = re.compile(r"\b(?:this|these|those(?! who| that| of| in)|the (?:former|latter))\b", re.IGNORECASE)
_ASIDE = re.compile(
    r"\b(?:fig(?:ure|\.)|table \d|(?:this|next|previous|later|last) (?:chapter|section|module|text|book|lecture)|"
    r"shown|(?:described|discussed|mentioned|noted|seen) (?:above|below|earlier|later)|let[’']?s|let us|"
    r"we (?:will|shall)|you will|https?|www|click|video|copyright)\b|©|"
    r"\bimagine\b|^(?:suppose|consider|think|try|see)\b",
    re.IGNORECASE,
)
_CHATTY = re.compile(r"\b(?:you|your|I|my|me|for (?:example|instance))\b|[“\"][^”\"]{40,}|!$")
_MEASUREMENT = re.compile(r"\b(?!(?:1\d|20)\d\ds?\b|\d\d?, \d{4})\d+\b")
_WORKING = re.compile(r"\w_[\w(]|\d ?[=×]|= ?\d|\b(?:to (?:find|solve|calculate)|we (?:can|need|get|find|know))\b")
_WE = re.compile(r"\b(?:[Ww]e|[Oo]ur|us)\b")
_UNNAMED_PERSON = re.compile(r"\w*+[^A-Z]*\b(?:he|his|him|she|her)\b")
_CAPTION = re.compile(r"\W*(?:Fig(?:ure|\.)|Table|Photo|Image|Source)\b[ \d.]*[:.]")
_FULL_STOP = re.compile(r"[.!。！।][\"'”’)*_]*$")


def placed(text: str) -> Iterator[tuple[str, float]]:
    """Each sentence, and a weight for where it stands.

    It is more where it opens a paragraph, and less in a caption, a table, an anecdote or a worked example.
    """
    spans = sentence_spans(text)
    starts = [0, *(n for n in range(1, len(spans)) if "\n\n" in text[spans[n - 1][1] : spans[n][0]]), len(spans)]
    for first, last in pairwise(starts):
        paragraph = [text[start:end] for start, end in spans[first:last]]
        digressing = sum(bool(_CHATTY.search(each) or _WORKING.search(each)) for each in paragraph)
        for number, (start, end) in enumerate(spans[first:last]):
            aside = _CAPTION.match(paragraph[0]) or text.startswith("|", text.rfind("\n", 0, start) + 1)
            standing = 0.1 if aside else 1 if number else 1.2
            yield text[start:end], standing * (1 - 0.6 * digressing / len(paragraph))


def shown(quote: str) -> str:
    """Without its bullet, footnote numbers, an opening "However," or a closing reference."""
    text = _FOOTNOTE.sub("", _LIST_MARK.sub("", " ".join(quote.split()))).lstrip("# ")
    # Any other bracketed number is the source's own, and is escaped so that it cannot pass for a marker.
    text = replace_markers(_CLOSING_REFERENCE.sub("", text), lambda numbers: f" {str(numbers)[:-1]}\\]")
    if connective := _CONNECTIVE.match(text):
        rest = text[connective.end() :]
        first = rest.split(" ", 1)[0]
        return rest[0].upper() + rest[1:] if first.islower() and (len(first) > 1 or first == "a") else rest
    return text


def fitness(text: str) -> float:
    """1 for a whole, plain statement; less for each thing that a reader of a summary would trip on."""
    size, letters = count_words(text), sum(character.isalpha() or character.isspace() for character in text)
    unbalanced = text.count("(") != text.count(")") or text.count("“") != text.count("”") or text.count('"') % 2
    faults = (
        (text.rstrip('*_”"').endswith(("?", "？", "؟", ":")), 0.05),
        (not is_whole(text), 0.3),
        (text[0].islower() or unbalanced or text.startswith(("(", "|")), 0.2),
        (size < 7, 0.3),
        (size > 40, 0.6),
        (size > 60, 0.3),
        (letters < 0.88 * len(text), 0.4),
        (_MEASUREMENT.search(text), 0.7),
        (_WORKING.search(text), 0.6),
        (_WE.search(text), 0.85),
        (_UNNAMED_PERSON.match(text), 0.4),
        (_NUMBERED_LABEL.match(text), 0.5),
        (_ASIDE.search(text), 0.15),
        (_CHATTY.search(text), 0.5),
        (_POINTS_BACK.search(text), 0.6),
        (len(plain_sentence(text)) < len(text) - 12, 0.7),
    )
    return math.prod(factor for found, factor in faults if found)


def is_whole(text: str) -> bool:
    return bool(_FULL_STOP.search(text))


def leans(text: str) -> bool:
    """Whether it makes sense only after the sentence before."""
    return bool(_LEANS.search(text))
