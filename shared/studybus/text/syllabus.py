"""What a syllabus says of an exam: its date, and which of the material it leaves out."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from studybus.contracts.library import Passage, Section
from studybus.text.date_words import phrase
from studybus.text.dates import every_date
from studybus.text.exam_dates import kind_of
from studybus.text.numbers import whole_number
from studybus.text.sentences import sentences
from studybus.text.words import terms

_EXAM = phrase(r"\b(?:exam(?:ination)?s?|finals?|mid-?terms?|tests?|resit)\b")
_NO_EXAM = phrase(
    r"\b(?:review|revision|practice|mock|project|report|essay|paper|presentation|draft|regist\w+|withdraw\w*|results?|"
    r"grades?|marks|make-?up|conflicts?|class|lecture|due)\b"
)
_EXAMINED = r"(?:examin|assess|test|cover|includ|requir)(?:ed|able)"
_ON_EXAM = r"(?:(?:appear |be )?(?:on|in|part of)) (?:the )?(?:\w+ )?(?:exam\w*|final|mid-?term|test)"
_LEFT_OUT = phrase(
    r"(?:\b(?:is|are|will) )?\b(?:(?:not|won['’]t|isn['’]t|"
    rf"aren['’]t) (?:be )?(?:{_EXAMINED}(?: {_ON_EXAM})?|{_ON_EXAM})|"
    rf"non-?examinable|excluded(?: from (?:the )?\w+)?)\b"
)
_LEAVES_OUT = phrase(
    r"\b(?:(?:not|won['’]t|doesn['’]t) (?:cover|include|test|examine)|excludes|excluding|except(?: for)?|but not)\b"
)
_COVERS = phrase(r"\b(?:cover\w*|cumulative|comprehensive|examinable|includes?|based on|tests)\b")
_CHAPTERS = phrase(r"\b(?:chapters?|chs?\.?) ?(\d{1,3}(?:(?: ?[-–,&] ?|,? (?:and|to|through) )\d{1,3})*)\b(?!\.\d)")
_LABEL = phrase(
    r"\b(?:the|all|chapters?|chs?|sections?|parts?|units?|topics?|material|stuff|bit|everything|on|about)\b"
)
_NUMBERED = phrase(r"^\W*(?:(?:chapter|ch|section|part|unit|lecture|lec|week)[\W_]*)?(\d+(?:\.\d+)*)")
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
        written = [each for each in every_date(line.text, today) if _is_on_the_calendar(line.text[slice(*each.span)])]
        for at, each in enumerate(written):
            # Where a line has several dates, each goes with the words before it.
            said = line.text[written[at - 1].span[1] if at else 0 : each.span[1] if len(written) > 1 else None]
            if not _EXAM.search(said) and re.match(r"(?i)\W*(?:date|when|it)\b", said):
                said = " ".join([*heading, said])
            is_exam = _EXAM.search(said) and not _NO_EXAM.search(re.sub(r"(?i)\bin[- ]class\b", "", said))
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
        if names := _names_left_out(line.text):
            gone |= {id(each) for each in sections_named(names, own)}
        elif chapters := _chapters(line.text):
            numbered = [(each, _chapter_of(each)) for each in own]
            if any(number in chapters for _, number in numbered) and not re.search(r"(?i)cumul|compreh", line.text):
                gone |= {id(each) for each, number in numbered if number and number not in chapters}
    return [each for each in sections if id(each) in gone] if len(gone) < len(sections) else []


def sections_named(name: str, sections: Sequence[Section]) -> list[Section]:
    """Those under the heading, number or document that `name` gives, or under each of several."""
    if exact := [each for each in sections if name in (each.document, each.section) or _is_under(each, name)]:
        return exact
    if chapters := _chapters(name):
        return [each for each in sections if _chapter_of(each) in chapters]
    if whole := _named(name, sections):
        return whole
    parts = re.split(r"(?i)[,;]|\b(?:and|or|nor)\b", name)
    found = {id(each) for part in parts if len(parts) > 1 for each in _named(part, sections)}
    return [each for each in sections if id(each) in found]


def _is_under(section: Section, path: str) -> bool:
    return (section.section or "").startswith(f"{path} > ")


def _named(name: str, sections: Sequence[Section]) -> list[Section]:
    bare = _LABEL.sub(" ", name).strip(" .:“”\"'")
    number = re.fullmatch(r"\d+(?:\.\d+)*", str(whole_number(bare) or bare))
    wanted = set(terms(bare))

    def titles(section: Section) -> list[str]:
        return [section.document.rsplit(".", 1)[0], *(section.section or "").split(" > ")]

    if number:
        starts = ((each, map(_NUMBERED.match, titles(each))) for each in sections)
        return [each for each, found in starts if any(f"{n[1]}.".startswith(f"{number[0]}.") for n in found if n)]

    def own_terms(title: str) -> set[str]:
        return set(terms(_LABEL.sub(" ", _NUMBERED.sub("", title))))

    same = [each for each in sections if wanted and any(wanted == own_terms(title) for title in titles(each))]
    return same or [each for each in sections if wanted and any(wanted <= set(terms(title)) for title in titles(each))]


def _lines(passages: Sequence[Passage]) -> Iterator[Line]:
    for passage in passages:
        for sentence in sentences(passage.text):
            # Lines such as "Final: 3 May" stand under one another with no full stop.
            for quote in re.split(r"\n(?=[^\n:]{1,40}:\s)", sentence):
                yield Line(passage, quote.strip())


def _is_on_the_calendar(words: str) -> bool:
    """Unlike "next Friday" or "in two weeks", which count from the day of writing."""
    return bool(re.search(r"(?i)\d[-/.]\d|^(?=.*\d).*(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)", words))


def _names_left_out(line: str) -> str:
    if found := _LEFT_OUT.search(line):
        before, after = line[: found.start()], line[found.end() :]
        return (
            after.strip(" :.,")
            if after.lstrip().startswith(":")
            else re.split(r"[;:(]|\bbut\b", before)[-1].strip(" ,-–")
        )
    return line[found.end() :].strip(" :.,") if (found := _LEAVES_OUT.search(line)) else ""


def _chapters(text: str) -> set[int]:
    numbers: set[int] = set()
    for listed in _CHAPTERS.findall(text):
        for first, last in re.findall(r"(\d+)(?:\s*(?:[-–]|to|through)\s*(\d+))?", listed):
            numbers.update(range(int(first), int(last or first) + 1))
    return numbers


def _chapter_of(section: Section) -> int | None:
    path = (section.section or "").split(" > ")
    named = (_NAMES_CHAPTER.search(title) for title in (*path, section.document))
    dotted = (re.match(r"(\d+)\.\d", title) for title in path)
    return next((int(found[1]) for found in (*named, *dotted) if found), None)
