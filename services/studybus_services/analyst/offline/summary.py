"""The four styles, made of the material's own sentences."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from studybus.contracts.artifacts import Analysis
from studybus.contracts.checking import Draft
from studybus.contracts.library import Material
from studybus.contracts.tasks import AnalystTask
from studybus.text.standalone import is_whole
from studybus.text.words import count_words, terms
from studybus_services.analyst.candidates import Candidate, candidates_in
from studybus_services.analyst.material import Length
from studybus_services.analyst.readability import fitness
from studybus_services.analyst.selection import Chooser

PARAGRAPH_WORDS = 110
WORDS_A_HEADING = 45
_A_SENTENCE = 100
"""What each costs where sentences are counted, and not words."""
_ANGLES = {
    "Causes and effects": r"because|caus(?:e[sd]?|ing)|(?:leads?|led) to|result(?:s|ed)? (?:in|from)|due to|so that"
    r"|depends? on|in order to|responsible for",
    "Contrasts": r"whereas|unlike|although|in contrast|rather than|differ(?:s|ence|ent from)?"
    r"|compared (?:to|with)|despite",
    "Evidence": r"found that|show(?:s|ed|n) that|suggests?|demonstrated?|experiments?|evidence|observ(?:ed|ations?)"
    r"|according to|argued",
    "Limits and open questions": r"only (?:if|when)|unless|except|not (?:always|necessarily|yet)"
    r"|limit(?:s|ed|ations?)|controvers\w+|debated?|unclear|unknown|uncertain",
}


class _Page:
    def __init__(self) -> None:
        self.blocks: list[str] = []
        self.framing: list[str] = []
        self.quoted: list[Candidate] = []

    def heading(self, name: str) -> None:
        self.framing.append(f"## {' '.join(name.split())}")
        self.blocks.append(self.framing[-1])

    def paragraphs(self, chosen: Sequence[Candidate]) -> None:
        """A paragraph a part, and more where that would be long. Scraps without full stops read better as a list."""
        if 2 * sum(is_whole(each.text) for each in chosen) <= len(chosen):
            self.items(chosen)
            return
        paragraph: list[Candidate] = []
        for each in chosen:
            size = sum(member.size for member in paragraph)
            moved_on = bool(paragraph) and each.stretch != paragraph[-1].stretch
            if moved_on and size > (
                PARAGRAPH_WORDS // 4 if each.part != paragraph[-1].part else PARAGRAPH_WORDS * 2 // 3
            ):
                self.blocks.append(self._cited(paragraph))
                paragraph = []
            paragraph.append(each)
        self.blocks += [self._cited(paragraph)] if paragraph else []

    def items(self, chosen: Sequence[Candidate], *, numbered: bool = False) -> None:
        runs: list[list[Candidate]] = []
        for each in chosen:
            if each.leans and runs:
                runs[-1].append(each)
            else:
                runs.append([each])
        lines = (f"{f'{n}.' if numbered else '-'} {self._cited(run)}" for n, run in enumerate(runs, 1))
        self.blocks += filter(None, ["\n".join(lines)])

    def _cited(self, run: Sequence[Candidate]) -> str:
        first = len(self.quoted) + 1
        self.quoted += run
        return " ".join(f"{each.text} [{number}]" for number, each in enumerate(run, first))


def extract(task: AnalystTask, material: Material, length: Length, title: str) -> Draft | None:
    """None where the material holds no sentence."""
    candidates = candidates_in(material)
    if wanted := set(terms(task.focus or "")):
        for each in candidates:
            each.merit *= 1 + len(wanted & each.ideas) / len(wanted)
    page = _write(task, candidates, length)
    if sum(each.size for each in page.quoted) < length.least / 2:
        # Scraps of notes or a transcript: an awkward opening is better than next to nothing.
        page = _write(task, [_cut_down(each, length.aim // 4 + 10) for each in candidates], length)
    if not page.quoted:
        return None
    citations = [each.passage.cite(each.quote) for each in page.quoted]
    analysis = Analysis(title=title, text="\n\n".join(page.blocks), citations=citations, notices=material.notices)
    sources = {each.passage.id: each.passage for each in page.quoted}
    return Draft(artifact=analysis, sources=list(sources.values()), framing=page.framing)


def _write(task: AnalystTask, candidates: Sequence[Candidate], length: Length) -> _Page:
    page = _Page()
    if length.sentences:
        # With so few, each must be on the topic itself.
        top = max((each.relevance for each in candidates), default=0)
        central = [each for each in candidates if each.relevance >= 0.8 * top]
        chosen = Chooser(central).take(
            length.sentences * _A_SENTENCE, lambda each: not each.leans, lambda _each: _A_SENTENCE
        )
        if task.style == "summary":
            page.paragraphs(chosen)
        else:
            page.items(chosen, numbered=True)
        return page
    _STYLES[task.style](page, Chooser(candidates), length.aim, candidates)
    return page


def _summary(page: _Page, chooser: Chooser, budget: int, _candidates: Sequence[Candidate]) -> None:
    for name, chosen in _by_document(chooser.take(budget), budget):
        if name:
            page.heading(name)
        page.paragraphs(chosen)


def _key_points(page: _Page, chooser: Chooser, budget: int, _candidates: Sequence[Candidate]) -> None:
    chosen = chooser.take(budget, lambda each: 0 if each.leans else 1 if each.size <= 22 else 0.5)
    for name, points in _by_document(chosen, budget):
        if name:
            page.heading(name)
        page.items(points, numbered=True)


def _study_notes(page: _Page, chooser: Chooser, budget: int, candidates: Sequence[Candidate]) -> None:
    glossary = chooser.take(budget // 3, lambda each: bool(each.term) and not each.leans)
    budget -= _words(glossary)
    names = {each.part: each.part[1] or each.part[0] for each in candidates}
    if len(names) * WORDS_A_HEADING > budget * 2:
        names = {part: part[0] for part in names}
    if len(set(names.values())) * WORDS_A_HEADING > budget * 2 or len(set(names.values())) == 1:
        names = dict.fromkeys(names, "Notes")
    headings = sum(count_words(name) + 1 for name in set(names.values()))
    notes = chooser.take(budget - min(headings, budget // 6))
    for name, chosen in groupby(notes, lambda each: names[each.part]):
        page.heading(name)
        page.items(list(chosen))
    if glossary:
        page.heading("Key terms")
        page.items([replace(each, text=_with_term_in_bold(each)) for each in glossary])


def _deep_analysis(page: _Page, chooser: Chooser, budget: int, _candidates: Sequence[Candidate]) -> None:
    main, angles = chooser.take(budget // 3), {}
    budget -= _words(main)
    for done, (name, cues) in enumerate(_ANGLES.items()):
        share = min(budget, max(budget // (len(_ANGLES) - done), 35))
        if chosen := chooser.take(share, _holding(cues)):
            angles[name] = chosen
            budget -= _words(chosen) + count_words(name)
    main = sorted([*main, *chooser.take(budget, lambda each: not each.leans)], key=lambda each: each.place)
    if main:
        page.heading("Main ideas")
    page.paragraphs(main)
    for name, chosen in angles.items():
        page.heading(name)
        page.items(chosen)


_STYLES = {"summary": _summary, "key-points": _key_points, "study-notes": _study_notes, "deep-analysis": _deep_analysis}


def _holding(cues: str) -> Callable[[Candidate], float]:
    pattern = re.compile(rf"\b(?:{cues})\b", re.IGNORECASE)
    return lambda each: not each.leans and bool(pattern.search(each.text)) and fitness(each.text) >= 0.5


def _by_document(chosen: Sequence[Candidate], budget: int) -> Iterator[tuple[str | None, list[Candidate]]]:
    """Under each document's name, where there are several and the names leave room for the text."""
    names = {each.part[0] for each in chosen}
    if len(names) < 2 or sum(count_words(name) + 1 for name in names) > budget // 10:
        yield None, list(chosen)
    else:
        yield from ((name, list(own)) for name, own in groupby(chosen, lambda each: each.part[0]))


def _with_term_in_bold(each: Candidate) -> str:
    if not each.term or re.search(r"[*_`$]", each.text):
        return each.text
    return re.sub(rf"(?<!\w){re.escape(each.term)}(?!\w)", r"**\g<0>**", each.text, count=1)


def _cut_down(each: Candidate, size: int) -> Candidate:
    text = " ".join(each.text.split()[:size])
    text = text if count_words(text) <= size * 2 else text[: size * 2]
    return replace(each, text=text, size=count_words(text), leans=False)


def _words(chosen: Sequence[Candidate]) -> int:
    return sum(each.size + 1 for each in chosen)
