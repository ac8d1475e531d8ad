"""Offline hints: where to read and what to look for, in none of the answer's own words."""

import re
from itertools import groupby, takewhile

from studybus.exports.markdown import literal
from studybus.text.words import terms, text_terms
from studybus_services.tutor.offline.lines import Line
from studybus_services.tutor.offline.markdown import Page


def give_hints(page: Page, asked: str, answer: Line) -> None:
    known, passage = frozenset(text_terms(asked)), answer.passage
    # A heading can be the answer, as "The Hippocampus" is to "Which part of the brain...?".
    seen = known.union(terms(passage.document))
    secret = {term for line in answer.with_context() for term in line.terms} - seen
    headings = takewhile(lambda each: secret.isdisjoint(terms(each)), (passage.section or "").split(" > "))
    section = " > ".join(headings) or None
    page_number = f"page {passage.page}" if passage.page else None
    place = ", ".join(filter(None, (passage.document, section and section.replace(" > ", " › "), page_number)))
    page.say("First write down what you already know about it. Then check yourself against your material.")
    page.say(f"**Where to read:** {literal(place)}")
    if clue := _clue(answer, known):
        page.point("**Look for:**", passage.cite(clue).model_copy(update={"section": section}), passage)
    page.say("Read around that place, close the page, and put the answer in your own words.")


def _clue(answer: Line, known: frozenset[str]) -> str | None:
    """The longest stretch near the answer that holds only words which the learner used."""
    text = answer.passage.text
    stretches = []
    pieces = re.finditer(r"[\u3400-\u9fff]+|[^\W_\u3040-\u9fff]+|[^\s-]", text)
    for is_known, run in groupby(pieces, lambda piece: piece[0].isalnum() and known.issuperset(terms(piece[0]))):
        if is_known and (telling := [piece for piece in run if terms(piece[0])]):
            inside = answer.start <= telling[0].start() < answer.end
            stretches.append((inside, len(telling), text[telling[0].start() : telling[-1].end()]))
    return max(stretches, key=lambda stretch: stretch[:2])[2] if stretches else None
