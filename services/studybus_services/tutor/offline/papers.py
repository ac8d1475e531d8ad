"""Questions about the course itself, which its syllabus answers, and about a past paper's exercises."""

import re

from studybus.agents.context import Context
from studybus.agents.exercises import exercise_number, find_exercise
from studybus.errors import Declined
from studybus.exports.markdown import literal
from studybus.text.words import terms
from studybus_services.tutor.offline import asking
from studybus_services.tutor.offline.candidates import look_up
from studybus_services.tutor.offline.reply import Reply

_ABOUT_THE_COURSE = re.compile(
    r"(?i)\b(?:exams?|midterms?|examin(?:ed|able)|syllabus|deadlines?|assignments?|homework|coursework|office hours|"
    r"late (?:work|submission|polic|penalt)\w*|"
    r"grad(?:e|ed|ing)|(?:final|test|quiz)s?(?= ?\d*\W*$| (?:is|be|cover|on)\b)|due(?! to)|worth|week \d+)\b"
)
_ASKS_SCOPE = re.compile(r"(?i)\bwhat\b.*\b(?:on|in|cover\w*)\b|\b(?:topics|chapters)\b")
_GIVES_SCOPE = re.compile(r"(?i)\b(?:examin(?:ed|able)|cover\w*|[ie][nx]clud\w+|tested|on the (?:exam|final))\b")
_PAPER = re.compile(r"\b(?:paper|exam|test|midterm|final)\b", re.IGNORECASE)


async def from_syllabus(ctx: Context, reply: Reply, asked: str) -> bool:
    """False where the question is not for the syllabus, or there is none."""
    about_the_course = _ABOUT_THE_COURSE.search(asked)
    if not about_the_course and not re.match(r"when (?:is|are|do we)\b", asked, re.IGNORECASE):
        return False
    found = await look_up(ctx, asked, "syllabus")
    lines = {line: line.terms | line.context for line in found.scores}
    # It may call the course by another name, so a word that the syllabus never uses counts only if it names the work.
    known = set[str]().union(*lines.values(), terms(" ".join(_ABOUT_THE_COURSE.findall(asked))))
    wanted = found.wanted.keys() & known if about_the_course else found.wanted.keys()
    if _ASKS_SCOPE.search(asked) and not re.search(r"\d", asked):
        fitting = [line for line in lines if _GIVES_SCOPE.search(line.text)]
    else:
        fitting = [line for line in lines if wanted and wanted <= lines[line]]
        fitting = [line for line in fitting if asking.has_the_form(asked, line.text) is not False]
    if fitting:
        reply.quote(each for line in fitting[:4] for each in line.run())
    elif about_the_course and lines and not (await ctx.library.search(asked, 1)).on_topic:
        reply.doubt("Your syllabus may not answer this. These are its nearest lines.", found.set_out())
    return bool(reply.quoted)


async def show_exercise(ctx: Context, reply: Reply, asked: str) -> bool:
    """The exercise that `asked` points to, and the material that bears on it. False where it points to none."""
    if not (found := await find_exercise(ctx, asked)):
        if (number := exercise_number(asked)) and _PAPER.search(asked):
            raise Declined(f"None of your past papers has a question {number}. Add the paper, or type the question.")
        return False
    exercise, paper = found
    reply.doubt("Solving it needs a language model. Here are the question and what your material says about it.")
    unnumbered = exercise.quote[max(0, exercise.quote.find(exercise.stem[:12])) :]
    reply.point(f"### From {literal(paper.document)}", paper.cite(unnumbered), paper)
    candidates = await look_up(ctx, asking.without_figures(exercise.stem))
    if candidates.scores:
        reply.quote(candidates.set_out(), "Nearest in your material")
    return True
