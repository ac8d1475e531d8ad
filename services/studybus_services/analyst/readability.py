"""How well a sentence would read in a summary."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise

from studybus.text import standalone
from studybus.text.plain import plain_sentence
from studybus.text.quotes import replace_markers
from studybus.text.sentences import sentence_spans
from studybus.text.words import count_words

_CLOSING_REFERENCE = re.compile(
    r"(?: ?\((?:[^()]*[A-Za-z.],? (?:1[6-9]|20)\d\d[a-z]?|(?:[Ss]ee )?(?:Fig|Table|Section|Chapter)[^()]*)\))+(?=\.$)"
)
_FOOTNOTE = re.compile(r"(?<=[.,;:。、”\"])(?:\[\d{1,3}\])+(?!\()|(?<=\.)(?: \[\d{1,3}\])+$")
_NUMBERED_LABEL = re.compile(r"^(?:\w+ ){0,2}\d+(?:\.\w+)+ [A-Z]")
_POINTS_BACK = re.compile(r"\b(?:this|these|those(?! who| that| of| in)|the (?:former|latter))\b", re.IGNORECASE)
_CHATTY = re.compile(r"\b(?:you|your|I|my|me|for (?:example|instance))\b|[“\"][^”\"]{40,}|!$")
_MEASUREMENT = re.compile(r"\b(?!(?:1\d|20)\d\ds?\b|\d\d?, \d{4})\d+\b")
_WORKING = re.compile(r"\w_[\w(]|\d ?[=×]|= ?\d|\b(?:to (?:find|solve|calculate)|we (?:can|need|get|find|know))\b")
_WE = re.compile(r"\b(?:[Ww]e|[Oo]ur|us)\b")
_YOU = re.compile(r"\b[Yy]our?\b")
_UNNAMED_PERSON = re.compile(r"\w*+[^A-Z]*\b(?:he|his|him|she|her)\b")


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
            aside = standalone.in_caption(text, start) or text.startswith("|", text.rfind("\n", 0, start) + 1)
            standing = 0.1 if aside else 1 if number else 1.2
            yield text[start:end], standing * (1 - 0.6 * digressing / len(paragraph))


def shown(quote: str) -> str:
    """Without its bullet, footnote numbers, an opening "However," or a closing reference."""
    text = " ".join(quote.split())
    mark = standalone.LIST_MARK.match(text)
    text = _FOOTNOTE.sub("", text[mark.end() :] if mark else text).lstrip("# ")
    # Any other bracketed number is the source's own, and is escaped so that it cannot pass for a marker.
    text = replace_markers(_CLOSING_REFERENCE.sub("", text), lambda numbers: f" {str(numbers)[:-1]}\\]")
    if connective := standalone.CONNECTIVE.match(text):
        rest = text[connective.end() :]
        first = rest.split(" ", 1)[0]
        return rest[0].upper() + rest[1:] if first.islower() and (len(first) > 1 or first == "a") else rest
    return text


def fitness(text: str) -> float:
    """1 for a whole, plain statement; less for each thing that a reader of a summary would trip on."""
    size = count_words(text)
    faults = (
        (text.rstrip('*_”"').endswith(("?", "？", "؟", ":")), 0.05),
        (not standalone.is_whole(text), 0.3),
        (standalone.is_fragment(text) or text.startswith(("(", "|")), 0.2),
        (size < 7, 0.3),
        (size > 40, 0.6),
        (size > 60, 0.3),
        (standalone.is_mostly_signs(text), 0.4),
        (_MEASUREMENT.search(text), 0.7),
        (_WORKING.search(text), 0.6),
        (_WE.search(text), 0.85),
        (_YOU.search(text), 0.6),
        (_UNNAMED_PERSON.match(text), 0.4),
        (_NUMBERED_LABEL.match(text), 0.5),
        (standalone.is_signpost(text) or standalone.is_supposition(text), 0.15),
        (_CHATTY.search(text), 0.5),
        (_POINTS_BACK.search(text), 0.6),
        (len(plain_sentence(text)) < len(text) - 12, 0.7),
    )
    return math.prod(factor for found, factor in faults if found)
