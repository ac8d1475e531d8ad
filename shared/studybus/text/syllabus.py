"""What a syllabus says of an exam: its date, and which of the material it leaves out."""

import datetime as dt
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from studybus.contracts.library import Passage, Section
from studybus.text.date_words import MONTH
from studybus.text.dates import every_date
from studybus.text.exam_dates import kind_of
from studybus.text.numbers import whole_number
from studybus.text.phrases import phrase
from studybus.text.sentences import sentences
from studybus.text.words import terms

_EXAM = phrase(r"\b(?:exam(?:ination)?s?|finals?|mid-?terms?|tests?|resit)\b")
_NO_EXAM = phrase(
    r"\b(?:review|revision|practice|mock|project|report|essay|paper|presentation|regist\w+|withdraw\w*|results?|"
    r"grades?|marks|make-?up|conflicts?|draft|(?<!in\W)class|lecture|due)\b"
)
_NOT_EXAMINED = (
    r"\b(?:(?:not|won't|isn't|aren't) (?:be )?(?:(?:examin|assess|test|cover|includ|requir)(?:ed|able)|"
    r"(?:appear )?(?:on|in|part of) (?:the )?(?:\w+ )?(?:exam|final|mid-?term|test))|non-?examinable|excluded)\b"
)
_LEFT_OUT = phrase(
    rf"{_NOT_EXAMINED}[\w\s]{{0,30}}: (.+)|(?:^|[;:(]|\bbut )((?:(?!\bbut )[^;:(])+?){_NOT_EXAMINED}(?![\w\s]{{0,30}}:)"
)
_LEAVES_OUT = phrase(
    r"\b(?:(?:not|won't|doesn't) (?:cover|include|test)|exclud(?:es|ing)|except(?: for)?|but not)\b(.+)"
)
_COVERS = phrase(r"\b(?:cover\w*|cumulative|comprehensive|examinable|includes?|based on)\b")
_CHAPTERS = phrase(r"\b(?:chapters?|chs?\.?) ?(\d{1,3}(?:(?: ?[-–,&] ?|,? (?:and|to|through) )\d{1,3})*)\b(?!\.\d)")
_LABEL = phrase(
    r"\b(?:the|all|is|are|will|chapters?|chs?|sections?|parts?|units?|topics?|material|everything|on|about)\b"
)
_NUMBERED = phrase(r"^\W*(?:(?:chapter|ch|section|part|unit|lecture|lec|week)[\W_]*)?(\d+(?:\.\d+)*)")
_ON_THE_CALENDAR = phrase(rf"\d[-/.]\d|(?=.*\d).*{MONTH}")
"""Unlike "next Friday" or "in two weeks", which count from the day of writing."""
_NAMES_CHAPTER = phrase(r"(?:\b|_)(?:chapter|ch)[\W_]*(\d+)")


@dataclass(frozen=True)
class Line:
    """A sentence or a table's row, in the document's words."""

    passage: Passage
    quote: str

    @property
    def text(self) -> str:
        cells = (cell.strip(" *_#-") for cell in self.quote.strip().strip("|").split("|"))
        return " ".join(", ".join(filter(None, cells)).replace("**", "").split())


@dataclass(frozen=True)
class Dated(Line):
    date: dt.date
    kind: str | None
    """As an exam's `kind`, or None where the date is not an exam's."""


def dated(passages: Sequence[Passage], today: dt.date) -> list[Dated]:
    """Each coming date that can be read in only one way, the soonest first."""
    found = []
    for line in _lines(passages):
        heading = (line.passage.section or "").split(" > ")[1:][-1:]
        written = [each for each in every_date(line.text, today) if _ON_THE_CALENDAR.search(line.text, *each.span)]
        for at, each in enumerate(written):
            # Where a line has several dates, each goes with the words before it.
            said = line.text[written[at - 1].span[1] if at else 0 : each.span[1] if len(written) > 1 else None]
            if not _EXAM.search(said) and re.match(r"(?i)\W*(?:date|when|it)\b", said):
                said = " ".join([*heading, said])
            is_exam = _EXAM.search(said) and not _NO_EXAM.search(said)
            if each.date:
                found.append(Dated(line.passage, line.quote, each.date, kind_of(said) if is_exam else None))
    return sorted(found, key=lambda each: each.date)


def scope_lines(passages: Sequence[Passage]) -> list[Line]:
    """Those that say what is examined, or what is not."""
    return [
        line
        for line in _lines(passages)
        if _LEFT_OUT.search(line.text)
        or (_EXAM.search(line.text) and any(each.search(line.text) for each in (_COVERS, _LEAVES_OUT, _CHAPTERS)))
    ]


def left_out(passages: Sequence[Passage], sections: Sequence[Section], kind: str = "final") -> list[Section]:
    """The sections that the passages put outside the exam of that kind. It never leaves out all of them."""
    gone: set[int] = set()
    for line in scope_lines(passages):
        if kind_of(line.text) not in ("exam", "final" if kind == "exam" else kind):
            continue
        own = [each for each in sections if line.passage.course in (None, each.course)]
        if names := _LEFT_OUT.search(line.text) or _LEAVES_OUT.search(line.text):
            gone |= {id(each) for each in sections_named(names[names.lastindex or 0].strip(" :.,"), own)}
        elif chapters := _chapters(line.text):
            numbered = [(each, _chapter_of(each)) for each in own]
            if any(number in chapters for _, number in numbered) and not re.search(r"(?i)cumul|compreh", line.text):
                gone |= {id(each) for each, number in numbered if number and number not in chapters}
    return [each for each in sections if id(each) in gone] if len(gone) < len(sections) else []


def sections_named(name: str, sections: Sequence[Section]) -> list[Section]:
    """Those under the heading, number or document that `name` gives, or under each of several."""
    if exact := [each for each in sections if name == each.document or f"{each.section} > ".startswith(f"{name} > ")]:
        return exact
    if chapters := _chapters(name):
        return [each for each in sections if _chapter_of(each) in chapters]
    parts = [name] if _named(name, sections) else re.split(r"(?i)[,;]|\b(?:and|or|nor)\b", name)
    found = {id(each) for part in parts for each in _named(part, sections)}
    return [each for each in sections if id(each) in found]


def _named(name: str, sections: Sequence[Section]) -> list[Section]:
    """By number, else by a title of just those words, else by one that holds them."""
    bare = _LABEL.sub(" ", name).strip(" .:“”\"'")
    number, wanted = str(whole_number(bare) or bare), set(terms(bare))
    tests: list[Callable[[str], object]] = [
        lambda title: wanted == set(terms(_LABEL.sub(" ", _NUMBERED.sub("", title)))),
        lambda title: wanted <= set(terms(title)),
    ]
    if re.fullmatch(r"[\d.]+", number):
        tests = [lambda title: (found := _NUMBERED.match(title)) and f"{found[1]}.".startswith(f"{number}.")]
    named = ([each for each in sections if wanted and any(map(test, _titles(each)))] for test in tests)
    return next(filter(None, named), [])


def _titles(section: Section) -> list[str]:
    return [*(section.section or "").split(" > "), section.document.rsplit(".", 1)[0]]


def _lines(passages: Sequence[Passage]) -> Iterator[Line]:
    for passage in passages:
        for sentence in sentences(passage.text):
            # Lines such as "Final: 3 May" stand under one another with no full stop.
            for quote in re.split(r"\n(?=[^\n:]{1,40}:\s)", sentence):
                yield Line(passage, quote.strip())


def _chapters(text: str) -> set[int]:
    numbers: set[int] = set()
    for listed in _CHAPTERS.findall(text):
        for first, last in re.findall(r"(\d+)(?:\s*(?:[-–]|to|through)\s*(\d+))?", listed):
            numbers.update(range(int(first), int(last or first) + 1))
    return numbers


def _chapter_of(section: Section) -> int | None:
    named = map(_NAMES_CHAPTER.search, _titles(section))
    dotted = (re.match(r"(\d+)\.\d", title) for title in _titles(section)[:-1])
    return next((int(found[1]) for found in (*named, *dotted) if found), None)
