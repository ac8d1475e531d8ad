"""Each style, made of the material's own lines."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from studybus.agents.lines import Line, lines_in, terse_share
from studybus.agents.lines import length as words_in
from studybus.agents.treatment import Treatment
from studybus.contracts.checking import Draft
from studybus.contracts.library import Material
from studybus.contracts.parts import Parts
from studybus.contracts.tasks import AnalystTask
from studybus.errors import Declined
from studybus.text.words import count_words, name_key, respell, terms
from studybus_services.analyst.candidates import Candidate, candidates_in
from studybus_services.analyst.formulas import formulas_in
from studybus_services.analyst.lengths import left_out
from studybus_services.analyst.material import LENGTHS, Length
from studybus_services.analyst.offline.page import Page
from studybus_services.analyst.selection import Chooser

WORDS_A_HEADING = 25
CHIEF = 0.5
"""The importance from which a term is one that a summary should name."""
MOST_FORMULAS = 150
_A_SENTENCE = 100
"""What each costs where sentences are counted, and not words."""
_ANGLES = {
    "Causes and effects": r"because|caus(?:e[sd]?|ing)|(?:leads?|led) to|result(?:s|ed)? (?:in|from)|due to|so that",
    "Contrasts": r"whereas|unlike|although|in contrast|rather than|differ(?:s|ent from)?|compared (?:to|with)|despite",
    "Evidence": r"found that|show(?:s|ed|n) that|suggests?|demonstrated?|experiments?|evidence|observed|according to",
    "Limits and open questions": r"only (?:if|when)|unless|except|not (?:always|necessarily|yet)|limitations?"
    r"|controvers\w+|debated?|unclear|unknown|uncertain",
}


def extract(task: AnalystTask, material: Material, parts: Parts, length: Length, title: str) -> Draft:
    lines, page = lines_in(parts, material.passages), Page()
    subject = Treatment(respell(task.topic or "", material.respelt), material, lines)
    if task.style == "formula-sheet":
        notices = _formula_sheet(page, formulas_in(parts, lines))
    elif task.topic and subject.is_only_mentioned:
        page.paragraphs(list(dict.fromkeys(each for line in subject.mentions for each in line.run())))
        notices = [f"Your material only mentions “{subject.name[:80]}”, and does not seem to explain it."]
        if not page.quoted:
            raise Declined(notices[0])
    else:
        candidates = candidates_in(material, lines)
        wanted = set(terms(task.focus or ""))
        for each in candidates:
            each.merit *= 1 + len(wanted & each.line.terms) / max(len(wanted), 1)
        page = _write(task, candidates, length)
        notices = [] if length.is_own else _omissions(candidates, page)
        if words_in(page.quoted) < length.least / 2:
            # Scraps of notes or a transcript: an awkward opening is better than next to nothing.
            scraps = [_cut_down(each, length.aim // 4 + 10) for each in candidates if _is_said(each.line)]
            page = max(page, _write(task, scraps, length), key=lambda each: words_in(each.quoted))
    if not page.quoted:
        raise Declined("There are no statements here to draw on. Give some running text or notes.")
    return page.draft(title, [*material.notices, *notices])


def _write(task: AnalystTask, candidates: Sequence[Candidate], length: Length) -> Page:
    is_terse = terse_share([each.line for each in candidates]) > 1 / 3
    page = Page(is_titled=is_terse)
    # Notes are condensed already, so they get all the room that there is.
    budget = LENGTHS[task.length][1] * 4 // 5 if is_terse and not length.is_own else (length.aim + length.most) // 2
    if length.sentences:
        # With so few, each must be on the topic itself.
        top = max((each.relevance for each in candidates), default=0)
        central = Chooser([each for each in candidates if each.relevance >= 0.8 * top])
        chosen = central.take(length.sentences * _A_SENTENCE, lambda each: len(each.run) == 1, lambda _: _A_SENTENCE)
    elif task.style in ("summary", "key-points"):
        short = task.style == "key-points"
        chosen = Chooser(candidates).take(budget, lambda each: 0.4 if short and words_in(each.line.run()) > 22 else 1)
    else:
        (_study_notes if task.style == "study-notes" else _deep_analysis)(page, candidates, budget)
        return page
    for own in _under_headings(page, chosen, lambda each: each.part[0], budget // 10):
        if task.style == "summary":
            page.paragraphs(own)
        else:
            page.items(own, numbered=True)
    return page


def _study_notes(page: Page, candidates: Sequence[Candidate], budget: int) -> None:
    chooser = Chooser(candidates)
    glossary = chooser.take(budget // 3, lambda each: each.term.importance * _is_glossed(each) if each.term else 0)
    budget -= _words(glossary)
    parts = {each.part for each in candidates}
    level = 1 if len(parts) * WORDS_A_HEADING <= budget else 0
    headings = sum(count_words(name) + 1 for name in {part[level] or part[0] for part in parts})
    notes = chooser.take(budget - min(headings, budget // 6))
    for own in _under_headings(page, notes, lambda each: each.part[level] or each.part[0], budget // 3):
        page.items(own)
    if glossary:
        page.heading("Key terms")
        page.bold = {each.line: each.term.term for each in glossary if each.term}
        page.items([each.line for each in glossary])


def _deep_analysis(page: Page, candidates: Sequence[Candidate], budget: int) -> None:
    chooser = Chooser(candidates)
    main, angles = chooser.take(budget // 3), {}
    budget -= _words(main)
    for done, (name, cues) in enumerate(_ANGLES.items()):
        if chosen := chooser.take(min(budget, max(budget // (len(_ANGLES) - done), 35)), _holding(cues)):
            angles[name] = chosen
            budget -= _words(chosen) + count_words(name)
    if main := sorted([*main, *chooser.take(budget)], key=lambda each: each.place):
        page.heading("Main ideas")
    page.paragraphs([each.line for each in main])
    for name, chosen in angles.items():
        page.heading(name)
        page.items([each.line for each in chosen])


def _formula_sheet(page: Page, entries: Sequence[list[Line]]) -> list[str]:
    if not entries:
        raise Declined("No formulas were found in this material. Ask for its key points instead.")
    for (title, is_table), own in groupby(entries[:MOST_FORMULAS], _place):
        page.heading(title)
        if is_table:
            page.items([row for (row,) in own])
        else:
            page.bullets(list(own))
    rest = (_place(entry)[0] for entry in entries[MOST_FORMULAS:])
    return left_out(f"A sheet holds {MOST_FORMULAS} formulas. Ask separately for the rest of", rest)


def _omissions(candidates: Sequence[Candidate], page: Page) -> list[str]:
    """The main sections that gave no line, and the chief terms that go unnamed."""
    asked, quoted = [each for each in candidates if each.relevance >= 0.5 and each.run], set(page.quoted)
    covered = {each.part for each in candidates if each.line in quoted}
    said = f" {name_key(' '.join(line.text for line in page.quoted))} "
    chief = sorted((each.term for each in asked if each.term and each.term.meaning), key=lambda term: -term.importance)
    unnamed = (term.term for term in chief if term.importance >= CHIEF and f" {name_key(term.term)} " not in said)
    return [
        *left_out("Sections left out", (each.part[1] or each.part[0] for each in asked if each.part not in covered)),
        *left_out("Terms left out", unnamed),
    ]


def _under_headings(
    page: Page, chosen: Sequence[Candidate], name_of: Callable[[Candidate], str], room: int
) -> Iterator[list[Line]]:
    """Sets each group's name over it, where there are several and the names fit `room`."""
    names = set(map(name_of, chosen))
    is_headed = len(names) > 1 and sum(count_words(name) + 1 for name in names) <= room
    for name, own in groupby(chosen, lambda each: name_of(each) if is_headed else ""):
        if name:
            page.heading(name)
        yield [each.line for each in own]


def _holding(cues: str) -> Callable[[Candidate], float]:
    pattern = re.compile(rf"\b(?:{cues})\b", re.IGNORECASE)
    return lambda each: len(each.run) == 1 and bool(pattern.search(each.line.text))


def _is_glossed(each: Candidate) -> bool:
    return bool(each.term and each.term.meaning) and len(each.run) == 1 and not each.line.is_terse


def _is_said(line: Line) -> bool:
    return line.teaches or line.role in ("statement", "fragment")


def _place(entry: Sequence[Line]) -> tuple[str, bool]:
    formula = next((line for line in entry if line.role == "formula"), entry[0])
    return formula.heading or formula.passage.document, formula.role == "row"


def _cut_down(each: Candidate, size: int) -> Candidate:
    text = " ".join(each.line.text.split()[:size])
    text = text if count_words(text) <= size * 2 else text[: size * 2]
    part = each.line.part.model_copy(update={"text": text}) if each.line.role not in ("row", "formula") else None
    cut = replace(each, line=replace(each.line, part=part or each.line.part), term=None)
    cut.run = [cut]
    return cut


def _words(chosen: Iterable[Candidate]) -> int:
    return sum(each.line.words + 1 for each in chosen)
