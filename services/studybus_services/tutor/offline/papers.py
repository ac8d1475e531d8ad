"""Questions about the course itself, which its syllabus answers, and about a past paper's exercises."""

import re

from studybus.agents.context import Context
from studybus.agents.exercises import exercise_number, find_exercise
from studybus.errors import Declined
from studybus.exports.markdown import literal
from studybus_services.tutor.offline import answers, asking
from studybus_services.tutor.offline.markdown import Page

_ABOUT_THE_COURSE = re.compile(
    r"\b(?:exams?|midterms?|examin(?:ed|able)|syllabus|deadlines?|assignments?|homework|coursework|office hours|"
    r"grad(?:e|ed|ing)|late (?:work|submissions?|policy|penalty)|"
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
    known = {term for line in candidates.scores for term in line.terms}.intersection(candidates.found.weights)
    if _ASKS_SCOPE.search(asked) and not re.search(r"\d|\bda(?:y|te)\b", asked):
        fitting = [line for line in candidates.scores if _GIVES_SCOPE.search(line.text)][:4]
    else:
        shaped = (line for line in candidates.scores if asking.answer_shape(asked, line.text) is not False)
        fitting = [line for line in shaped if known and known <= line.terms | line.context][:3]
    if not about_the_course:
        fitting = [line for line in fitting if candidates.held(line) > 0.99]
    if fitting:
        page.quote(each for line in fitting for each in line.run())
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
    page.point(f"### From {literal(paper.document)}", paper.cite(exercise.quote), paper)
    candidates = await answers.look_up(ctx, exercise.stem)
    if candidates.scores:
        page.quote(candidates.likeliest(110), "Nearest in your material")
    return True
