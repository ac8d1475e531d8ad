"""Guessing a document's role. Material taken for something else stops answering, so doubt means material."""

import re
from pathlib import PurePosixPath

from studybus.contracts.documents import Role

_LONGEST = 200_000
"""Characters. A book may hold exercises or a course's rules, and is still material."""
_TITLE, _OPENING, _STRETCH = 150, 2000, 700


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{words})\b", re.IGNORECASE)


_STUDY_AID = _any_of(
    r"notes?|lectures?|lec|slides?|chapters?|summary|summaries|revision|review|study guide|cheat ?sheet|formulae?"
    r"|formulas|flash ?cards|glossary|faq|tips"
)
_SYLLABUS = _any_of(
    r"syllab(?:us|i)|(?:course|module|unit|subject|class) (?:outline|handbook|guide|info|information|schedule"
    r"|calendar|description|descriptor|specification|policies)|(?:exam|examination) (?:schedule|timetable)"
    r"|plan de cours|modulhandbuch|gu[ií]a docente"
)
_COURSE_RULES = [
    _any_of(words)
    for words in (
        r"office hours?|consultation hours?",
        r"instructors?|lecturers?|conven[eo]r|coordinator|teaching assistants?",
        r"grading|graded|final (?:grade|mark)|weight(?:ing)?(?=\s*[|:])|assessments?",
        r"late (?:work|submissions?|assignments?|homework|policy|penalt(?:y|ies))|due dates?|deadlines?",
        r"academic (?:integrity|honesty|misconduct)|plagiarism|hono[u]?r code",
        r"prerequisites?|credit (?:hours|points)|ects|\d+ credits",
        r"attendance|class participation",
        r"required (?:texts?|textbooks?|readings?)|reading list|set texts?",
        r"midterms?|final exam(?:ination)?|exam dates?",
        r"week \d+|semester",
    )
]
_EXAM = _any_of(
    r"exams?|examination|midterms?|finals?|tests?|quiz(?:zes)?|mock|prelims?|resit|qp|problem sets?|psets?"
    r"|(?:past|question|specimen|sample|practice) (?:papers?|questions)|paper \d|examen|klausur|pr[üu]fung|esame|prova"
)
_RUBRIC = re.compile(
    r"\b(?:answer|attempt) (?:all|any|each|every|only|one|two|three|four|five|\d+)\b|\btime(?: allowed| limit)?: *\d"
    r"|\btime allowed|\bdo not (?:open|turn)|\b(?:closed|open)[- ]book|\bshow (?:all )?(?:of )?your work"
    r"|\b(?:candidate|student) (?:number|name|id)|\bname: *(?:\\?_){3}|\btotal (?:marks|points)"
    r"|\b(?:choose|circle|select) the (?:one |single )?(?:best|correct)",
    re.IGNORECASE,
)
_MARKS = re.compile(
    r"[(\[] *(?:total:? *)?\d{1,3} *(?:marks?|points?|pts?|punkte?|puntos?)\.? *\\?[)\]]", re.IGNORECASE
)
_NUMBERED = re.compile(
    r"^[ #*]*(?:(?:question|problem|exercise|aufgabe|q)\.? ?\d{1,3}\b|\d{1,3}\\?[.)](?!\d))",
    re.IGNORECASE | re.MULTILINE,
)
_OPTIONS = re.compile(r"(?<!\S)\(?a[.)] .{1,400}?\s\(?b[.)] .{1,400}?\s\(?c[.)] ", re.IGNORECASE | re.DOTALL)
_COMMAND = re.compile(
    r"(?:explain|describe|discuss|define|state|calculate|compute|find|determine|derive|prove|show|solve|evaluate|compare"
    r"|contrast|outline|identify|name|list|give|sketch|draw|write|suggest|estimate|assess|analy[sz]e|justify|simplify"
    r"|true or false)\b(?!:? *$)",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[.?!？])\s+|\n+")
_LEAD = re.compile(r"^[\W\d]*(?:(?:[a-h]|[ivx]+)\) *)?")
_LONGEST_QUESTION = 1500


def guess_role(name: str, text: str) -> Role:
    """`text` is the document as it was read."""
    if len(text) > _LONGEST:
        return "material"
    path = PurePosixPath(name)
    stem, folder, title = _spaced(path.stem), _spaced(path.parent.name), text.lstrip()[:_TITLE].partition("\n\n")[0]
    is_aid = bool(_STUDY_AID.search(stem))
    if _SYLLABUS.search(stem) and not is_aid:
        return "syllabus"
    labelled = not is_aid and any(_EXAM.search(each) and not _STUDY_AID.search(each) for each in (stem, folder, title))
    if _is_exam(text, labelled=labelled, is_aid=is_aid):
        return "exam"
    rules = sum(bool(rule.search(text)) for rule in _COURSE_RULES)
    if not is_aid and rules >= (2 if _SYLLABUS.search(title) else 5):
        # A first lecture opens with the course's rules and goes on to teach. A syllabus keeps to them.
        stretches = [text[at : at + _STRETCH] for at in range(0, len(text), _STRETCH)]
        ruled = sum(any(rule.search(each) for rule in _COURSE_RULES) for each in stretches)
        if _SYLLABUS.search(title) or ruled >= 0.6 * len(stretches):
            return "syllabus"
    return "material"


def _is_exam(text: str, *, labelled: bool, is_aid: bool) -> bool:
    """The more that says it is a paper, the less of it need be seen to be questions."""
    marks = len(_MARKS.findall(text))
    signs = labelled + bool(_RUBRIC.search(text[:_OPENING])) + (marks >= 3)
    items = _NUMBERED.split(text)[1:] or text.split("\n\n")
    asked = [item[:_LONGEST_QUESTION] for item in items if _asks(item[:_LONGEST_QUESTION])]
    share = sum(map(len, asked)) / max(len(text), 1)
    if signs == 3:
        return True
    if signs == 0 or is_aid:
        return share >= 0.7 and marks + sum(bool(_OPTIONS.search(item)) for item in asked) >= 4
    return len(asked) >= 2 and share >= (0.25 if signs == 2 else 0.5)


def _asks(item: str) -> bool:
    """Whether it is left for the reader to answer. Notes in the form of questions go on to answer them."""
    if _MARKS.search(item) or _OPTIONS.search(item) or "___" in item.replace("\\", ""):
        return True
    sentences = [each for each in _SENTENCE_END.split(item) if len(each) > 5 and not each.startswith("#")]
    return bool(sentences) and (sentences[-1].rstrip("* \n")[-1:] in "?？" or _is_command(sentences[-1]))


def _is_command(sentence: str) -> bool:
    return bool(_COMMAND.match(_LEAD.sub("", sentence)))


def _spaced(name: str) -> str:
    """`PHYS202_FinalExam` as words."""
    return re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])|(?<=\d)(?=[^\W\d])|(?<=[^\W\d])(?=\d)", " ", name)
