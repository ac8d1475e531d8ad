"""Holding quotations against the sources."""

import re
from collections.abc import Sequence

from studybus.contracts.artifacts import Citation
from studybus.contracts.library import Passage
from studybus.text.quotes import find_quote, fold
from studybus.text.sentences import sentences, verbatim_spans
from studybus.text.words import terms

SUBSTANTIAL_WORDS = 4
_TYPESETTING = re.compile(r"\\(?:text|mathrm|left|right)\b|\\[ ,;]|[{}$~\s]")
_WORD_PART = re.compile(r"[0-9A-Za-zÀ-ɏͰ-ӿ]")


def locate(quote: str, sources: Sequence[Passage]) -> Citation | None:
    """The first source that says `quote`, cited in whole words, so that "possible" shows up as "impossible"."""
    for wanted in dict.fromkeys((quote, quote.strip("\"“”'‘’ .…"))):
        for source in sources:
            if found := find_quote(wanted, source.text):
                return source.cite(_whole_words(found, source.text))
    return next((source.cite(found) for source in sources if (found := _formula(quote, source.text))), None)


def verbatim(claim: str, sources: Sequence[Passage]) -> Citation | None:
    """Where the claim is a whole sentence of a source. A part of one might have lost its "not" or its "if"."""
    holding = (source for source in sources if find_quote(claim, source.text))
    own = ((source, sentence) for source in holding for sentence in sentences(source.text))
    return next((source.cite(sentence) for source, sentence in own if fold(sentence) == fold(claim)), None)


def source_of(citation: Citation, sources: Sequence[Passage]) -> Passage | None:
    """The passage of the cited document that holds the quote."""
    own = (source for source in sources if citation.document == source.document)
    likeliest_first = sorted(own, key=lambda source: source.id != citation.passage)
    return next((source for source in likeliest_first if find_quote(citation.quote, source.text)), None)


def nearest_sentence(claim: str, source: Passage) -> Citation | None:
    """Where a reader should look, for a claim that no review vouched for."""
    wanted = set(terms(claim))
    best = max(sentences(source.text), key=lambda sentence: len(wanted.intersection(terms(sentence))), default="")
    return source.cite(best) if 3 * len(wanted.intersection(terms(best))) >= max(len(wanted), 1) else None


def _formula(quote: str, text: str) -> str | None:
    """Converted books group and wrap their LaTeX at will, and a model that copies it tidies that away."""
    wanted = _TYPESETTING.sub("", quote)
    if "$" not in text or not wanted:
        return None
    skipped = {at for found in _TYPESETTING.finditer(text) for at in range(*found.span())}
    places = [at for at in range(len(text)) if at not in skipped]
    start = "".join(text[at] for at in places).find(wanted)
    if start < 0:
        return None
    begin, end = places[start], places[start + len(wanted) - 1] + 1
    for left, right in verbatim_spans(text):  # Half of a formula could not be shown.
        begin, end = left if left < begin < right else begin, right if left < end < right else end
    return _whole_words(text[begin:end], text)


def _whole_words(found: str, text: str) -> str:
    start = text.index(found)
    end = start + len(found)
    while start and _WORD_PART.match(text[start - 1]) and _WORD_PART.match(text[start]):
        start -= 1
    while end < len(text) and _WORD_PART.match(text[end - 1]) and _WORD_PART.match(text[end]):
        end += 1
    return text[start:end]
