"""Questions about the course itself, which its syllabus answers, and about a past paper's exercises."""

import re

from studybus.agents.context import Context
from studybus.agents.exercises import exercise_number, find_exercise
from studybus.errors import Declined
from studybus.exports.markdown import literal
from studybus.text.words import terms
from studybus_services.tutor.offline import answers, asking
from studybus_services.tutor.offline.markdown import Page

_ABOUT_THE_COURSE = re.compile(
    r"\b(?:exams?|midterms?|examin(?:ed|able)|syllabus|deadlines?|assignments?|homework|coursework|office hours|"
    r"grad(?:e|ed|ing)|late (?:work|submission|polic|penalt)\w*|"
    r"(?:final|test|quiz)s?(?= ?\d*\W*$| (?:is|be|cover|worth|on)\b)|"
    r"due(?! to)|worth|week \d+)\b",
    re.IGNORECASE,
)
_ASKS_SCOPE = re.compile(r"\bwhat\b.*\b(?:on|in|cover\w*)\b|\b(?:topics|chapters)\b", re.IGNORECASE)
_GIVES_SCOPE = re.compile(
    r"\b(?:examin(?:ed|able)|cover\w*|[ie][nx]clud\w+|cumulative|tested|on the (?:exam|final))\b", re.IGNORECASE
)
_PAPER = re.compile(r"\b(?:paper|exam|test|midterm|final)\b", re.IGNORECASE)


async def from_syllabus(ctx: Context, page: Page, asked: str) -> bool:
    """False where the question is not for the syllabus, or there is none."""
    about_the_course = _ABOUT_THE_COURSE.search(asked)
    if not about_the_course and not re.match(r"when (?:is|are|do we)\b", asked, re.IGNORECASE):
        return False
    candidates = await answers.look_up(ctx, asked, "syllabus")
    lines = {line: line.terms | line.context for line in candidates.scores}
    known = set[str]().union(*lines.values()).intersection(candidates.found.weights)
    if asking.answer_shape(asked, "") is not None:
        # A date or a figure beside what the syllabus knows of the question. It may call the course by another name.
        wanted = known if about_the_course else set(candidates.found.weights)
        fitting = [line for line in lines if wanted and wanted <= lines[line] and asking.answer_shape(asked, line.text)]
    elif _ASKS_SCOPE.search(asked) and not re.search(r"\d", asked):
        fitting = [line for line in lines if _GIVES_SCOPE.search(line.text)]
    else:
        wanted = set(terms(_ABOUT_THE_COURSE.sub(" ", asked))) or set(candidates.found.weights)
        fitting = [line for line in lines if wanted <= lines[line]]
    if fitting:
        page.quote(each for line in fitting[:4] for each in line.run())
    elif about_the_course and known and not (await ctx.library.search(asked, 1)).on_topic:
        page.doubt("Your syllabus may not answer this. These are its nearest lines.", candidates.likeliest(50))
    return bool(page.used)


async def show_exercise(ctx: Context, page: Page, asked: str) -> bool:
    """The exercise that `asked` points to, and the material that bears on it. False where it points to none."""
    if not (found := await find_exercise(ctx, asked)):
        if (number := exercise_number(asked)) and _PAPER.search(asked):
            raise Declined(f"None of your past papers has a question {number}. Add the paper, or type the question.")
        return False
    exercise, paper = found
    page.doubt("Solving it needs a language model. Here are the question and what your material says about it.")
    unnumbered = exercise.quote[max(0, exercise.quote.find(exercise.stem[:12])) :]
    page.point(f"### From {literal(paper.document)}", paper.cite(unnumbered), paper)
    candidates = await answers.look_up(ctx, asking.without_figures(exercise.stem))
    if candidates.scores:
        page.quote(candidates.likeliest(25 if candidates.best.is_terse else 100), "Nearest in your material")
    return True
