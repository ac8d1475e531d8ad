"""A question of each form, and the real quiz agent's last stage around them."""

from studybus.agents.agent import Agent
from studybus.agents.outcomes import Reply
from studybus.calculation.questions import worked
from studybus.contracts.artifacts import Calculation, Given, MarkPoint, Quiz, QuizQuestion
from studybus.contracts.tasks import QuizTask
from studybus_services.quiz.agent import _sealed
from tests.reviewer.stage import PASSAGES, QUESTIONS


def typed(form, question, expected, at=0, **more):
    cited = [PASSAGES[at].cite(PASSAGES[at].text)]
    blank = {"options": [], "answer_index": -1, "explanation": "", "citations": cited}
    return QuizQuestion(id=form, form=form, question=question, expected=expected, **blank, **more)


CLOZE = typed("cloze", "_____ digest waste.", "Lysosomes", 2)
FORCE = Calculation(
    template="What force gives [[m]] an acceleration of [[a]]?",
    formula="m * a",
    givens=[Given(name="m", value="2.00 kg", low=1, high=9), Given(name="a", value="3.0 m/s^2")],
    unit="N",
)
NUMERIC = worked(typed("numeric", "", "", 1), FORCE)
SCHEME = [MarkPoint(point="They make ATP", marks=2), MarkPoint(point="They have two membranes")]
WRITTEN = typed("written", "Describe them.", "They make ATP, within two membranes.", marks=3, scheme=SCHEME)
MIXED = [QUESTIONS[1], CLOZE, NUMERIC, WRITTEN]


class Setter(Agent[QuizTask]):
    name, description, task = "setter", "", QuizTask

    async def handle(self, ctx, task):
        quiz = Quiz(title="Mixed", questions=MIXED, minutes=task.minutes)
        return Reply(await _sealed(ctx, quiz) if task.minutes else quiz)
