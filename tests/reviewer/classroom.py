"""A teacher and two members, with the real library and reviewer, on a clock that tests move."""

import contextlib
import datetime as dt
import uuid

from studybus.agents.agent import Agent
from studybus.agents.outcomes import Reply
from studybus.contracts import assignments, classes, reviewing
from studybus.contracts.artifacts import Issue, Quiz, Verdict
from studybus.contracts.records import derived_id
from studybus.contracts.tasks import QuizTask
from studybus.testing import Harness
from studybus_services.library.service import Library
from studybus_services.quiz.agent import _sealed
from studybus_services.reviewer.agent import Reviewer
from tests.reviewer.forms import MIXED
from tests.reviewer.stage import QUESTIONS, START
from tests.support.material import KEYWORDS_ONLY


class Examiner(Agent[QuizTask]):
    """Sets three choices or, with `forms`, one question of each form. As in the quiz agent, an id follows the key."""

    name, description, task = "examiner", "", QuizTask

    async def handle(self, ctx, task):
        questions = [
            each.model_copy(update={"id": derived_id(each.key)}) for each in (MIXED if task.forms else QUESTIONS)
        ]
        verdict = Verdict(status="verified", issues=[Issue(type="note", message="The notes say so.")])
        cited = [citation for each in questions for citation in each.citations]
        quiz = Quiz(title="Cells", questions=questions, minutes=task.minutes, verdict=verdict, citations=cited)
        return Reply(await _sealed(ctx, quiz) if task.minutes else quiz)


class Classroom:
    def __init__(self, *more, settings=KEYWORDS_ONLY, **options):
        self.now, self.reviewer = START, Reviewer(clock=self.tick)
        self.harness = Harness(self.reviewer, Library(), Examiner(), *more, settings=settings, **options)

    def tick(self):
        self.now += dt.timedelta(milliseconds=1)
        return self.now

    def wait(self, **time):
        self.now += dt.timedelta(**time)

    async def call(self, learner, call, **fields):
        if "quiz" in call.question.model_fields and call.question is not assignments.ReportQuery:
            fields = {"quiz": self.quiz} | fields
        return await self.harness.call(call, learner, call.question(**fields))

    async def join(self, learner, name=None):
        await self.call(learner, classes.JOIN_CLASS, code=self.code, member_name=name)

    async def write(self, **task):
        self.quiz = (await self.step("teacher", "examiner", **task)).artifacts[0].id

    async def assign(self, due=None, **task):
        await self.write(**task)
        return await self.call("teacher", assignments.ASSIGN, course="Intro", due=due)

    async def step(self, learner, agent="reviewer", **task):
        return await self.harness.ask(steps=[{"agent": agent, **task}], learner=learner)

    async def dispute(self, learner, number, objection=None):
        return await self.step(learner, action="dispute", quiz=self.quiz, number=number, objection=objection)

    async def answer(self, learner, number, choice):
        return await self.call(learner, reviewing.ANSWER, number=number, choice=choice, attempt=uuid.uuid4().hex)

    async def state(self, learner):
        return await self.call(learner, reviewing.QUIZ_STATE)

    async def cards(self, learner):
        return (await self.call(learner, reviewing.LIST_CARDS)).cards

    async def listed(self, learner):
        return (await self.call(learner, assignments.LIST_ASSIGNMENTS)).assignments

    async def report(self, **fields):
        return await self.call("teacher", assignments.CLASS_REPORT, course="Intro", **fields)


@contextlib.asynccontextmanager
async def classroom(*more, **options):
    room = Classroom(*more, **options)
    async with room.harness:
        room.code = (await room.call("teacher", classes.CREATE_CLASS, name="Intro")).code
        for member in ("first", "second"):
            await room.join(member)
        yield room
