"""Each style, made of the material's own lines."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby

from studybus.agents.lines import Line, lines_in, terse_share
from studybus.agents.lines import length as words_in
from studybus.agents.offline.page import Layout, Page
from studybus.agents.treatment import Treatment
from studybus.contracts.artifacts import Analysis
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
from studybus_services.analyst.selection import Chooser

CHIEF = 0.5
"""The importance from which a term is one that a summary should name."""
MOST_FORMULAS = 150
_A_SENTENCE = 100
"""What each costs where sentences are counted, and not words."""
_ANGLES = {
    "Causes and effects": r"because|caus(?:e[sd]?|ing)|(?:leads?|led) to|result(?:s|ed)? (?:in|from)|due to|so that",
    "Contrasts": r"whereas|unlike|although|rather than|differ(?:s|ent from)?|compared (?:to|with)|despite",
    "Evidence": r"found that|show(?:s|ed|n) that|suggests?|demonstrated?|experiments?|evidence|observed",
    "Limits and open questions": r"unless|except|not (?:always|necessarily|yet)|controvers\w+|debated?|unknown",
}


def extract(task: AnalystTask, material: Material, parts: Parts, length: Length, title: str) -> Draft:
    lines, page = lines_in(parts, material.passages), Page()
    subject = Treatment(respell(task.topic or "", material.respelt), material, lines)
    if task.style == "formula-sheet":
        notices = _formula_sheet(page, formulas_in(parts, lines))
    elif task.topic and subject.is_only_mentioned:
        page.write(dict.fromkeys(each for line in subject.mentions for each in line.run()), "sections")
        notices = [f"Your material only mentions “{subject.name[:80]}”, and does not seem to explain it."]
        if not page.quoted:
            raise Declined(notices[0])
    else:
        candidates, wanted = candidates_in(material, lines), set(terms(task.focus or ""))
        are_scraps = not any(each.run for each in candidates)
        for each in candidates:
            each.merit *= 1 + len(wanted & each.line.terms) / max(len(wanted), 1)
            each.run = [each] if are_scraps and each.line.role in ("statement", "fragment") else each.run
        page.is_titled = terse_share(lines) > 1 / 3
        _write(page, task, candidates, length)
        notices = [] if length.is_own else _omissions(candidates, page)
    if not page.quoted:
        raise Declined("There are no statements here to draw on. Give some running text or notes.")
    return page.draft(Analysis(title=title, text="", notices=[*material.notices, *notices]))


def _write(page: Page, task: AnalystTask, candidates: Sequence[Candidate], length: Length) -> None:
    # Notes are condensed already, so they get all the room that there is.
    has_all_the_room = page.is_titled and not length.is_own
    budget = LENGTHS[task.length][1] * 4 // 5 if has_all_the_room else (length.aim + length.most) // 2
    chooser, closing = Chooser(candidates), dict[str, list[Candidate]]()
    layout: Layout = "sections" if task.style == "summary" else "numbers"
    if length.sentences:
        # With so few, each must be on the topic itself.
        top = max((each.relevance for each in candidates), default=0)
        central = Chooser([each for each in candidates if each.relevance >= 0.8 * top])
        chosen = central.take(length.sentences * _A_SENTENCE, lambda each: len(each.run) == 1, lambda _: _A_SENTENCE)
    elif task.style == "study-notes":
        closing["Key terms"], layout = chooser.take(budget // 3, _as_a_key_term), "bullets"
        page.bold = {each.line: each.term.term for each in closing["Key terms"] if each.term}
        chosen = chooser.take(budget * 5 // 6 - words_in([*page.bold]))
    elif task.style == "deep-analysis":
        chosen, layout = chooser.take(budget // 3), "sections"
        closing = {name: chooser.take(budget // 7, _holding(cues)) for name, cues in _ANGLES.items()}
        spent = sum(each.line.words + 3 for own in (chosen, *closing.values()) for each in own)
        chosen += chooser.take(max(budget - spent, 0))
        page.heading("Main ideas" if chosen else "")
    else:
        chosen = chooser.take(budget, lambda each: 0.4 if layout == "numbers" and words_in(each.line.run()) > 22 else 1)
    # Notes stand under their sections' names, and the other styles under their documents', where those fit.
    level, room = (1, budget // 4) if layout == "bullets" else (0, budget // 10)
    names = {each.part[level] for each in chosen}
    is_headed = len(names) > 1 and sum(count_words(name) + 1 for name in names) <= room
    for name, own in groupby(sorted(chosen, key=lambda each: each.place), lambda each: each.part[level] * is_headed):
        page.heading(name)
        page.write((each.line for each in own), layout)
    for name, found in closing.items():
        page.heading(name if found else "")
        page.write((each.line for each in found), "bullets")


def _formula_sheet(page: Page, entries: Sequence[list[Line]]) -> list[str]:
    if not entries:
        raise Declined("No formulas were found in this material. Ask for its key points instead.")
    for (title, is_table), own in groupby(entries[:MOST_FORMULAS], _place):
        page.heading(title)
        if is_table:
            page.write(row for (row,) in own)
        else:
            page.items(list(own))
    rest = (_place(entry)[0] for entry in entries[MOST_FORMULAS:])
    return left_out(f"A sheet holds {MOST_FORMULAS} formulas. Ask separately for the rest of", rest)


def _omissions(candidates: Sequence[Candidate], page: Page) -> list[str]:
    """The main sections that gave no line, and the chief terms that go unnamed."""
    asked, quoted = [each for each in candidates if each.relevance >= 0.5 and each.run], set(page.quoted)
    covered = {each.part for each in candidates if each.line in quoted}
    said = f" {name_key(' '.join(line.text for line in page.quoted))} "
    chief = sorted((each.term for each in asked if each.term and each.term.meaning), key=lambda term: -term.importance)
    unnamed = (term.term for term in chief if term.importance >= CHIEF and f" {name_key(term.term)} " not in said)
    sections = (each.part[1] or each.part[0] for each in asked if each.part not in covered)
    return [*left_out("Sections left out", sections), *left_out("Terms left out", unnamed)]


def _holding(cues: str) -> Callable[[Candidate], float]:
    pattern = re.compile(rf"\b(?:{cues})\b", re.IGNORECASE)
    return lambda each: len(each.run) == 1 and bool(pattern.search(each.line.text))


def _as_a_key_term(each: Candidate) -> float:
    stands_alone = len(each.run) == 1 and not each.line.is_terse
    return each.term.importance if each.term and each.term.meaning and stands_alone else 0


def _place(entry: Sequence[Line]) -> tuple[str, bool]:
    formula = next((line for line in entry if line.role == "formula"), entry[0])
    return formula.heading or formula.passage.document, formula.role == "row"
