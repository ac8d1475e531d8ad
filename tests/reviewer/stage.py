"""A reviewer with a clock that tests move, and stand-ins for the services around it."""

import contextlib
import datetime as dt
import uuid

from studybus.agents.agent import Agent
from studybus.agents.outcomes import Reply
from studybus.agents.service import Service, answers
from studybus.contracts import classes, documents, library, planning, reviewing
from studybus.contracts.artifacts import Issue, Plan, PlanTask, PlanWeek, Quiz, QuizQuestion, Verdict
from studybus.contracts.checking import Draft, Review
from studybus.contracts.tasks import QuizTask
from studybus.errors import Declined, Failed, Unavailable
from studybus.testing import Harness
from studybus_services.reviewer.agent import Reviewer

START = dt.datetime(2027, 3, 1, 12, tzinfo=dt.UTC)
PASSAGES = [
    library.Passage(id=f"p{at}", document="cells.md", document_id="d", section=f"Cells > {heading}", text=text)
    for at, (heading, text) in enumerate(
        [
            ("Energy", "Mitochondria make ATP. They have two membranes."),
            ("Proteins", "Ribosomes build proteins."),
            ("Waste", "Lysosomes digest waste."),
        ]
    )
]
OPTIONS = ["Ribosomes", "Mitochondria", "Lysosomes", "Vacuoles"]
QUESTIONS = [
    QuizQuestion(
        id=f"q{at}",
        question=stem,
        options=OPTIONS,
        answer_index=key,
        explanation="The notes say so.",
        citations=[PASSAGES[at].cite(PASSAGES[at].text.split(". ")[0])],
    )
    for at, (stem, key) in enumerate([("What makes ATP?", 1), ("What builds proteins?", 0), ("What digests waste?", 2)])
]


class Shelves(Service):
    name = "library"

    def __init__(self):
        self.passages = list(PASSAGES)

    @answers(library.OUTLINE)
    async def outline(self, learner, query):
        places = [each.model_dump(include={"document", "document_id", "course", "section"}) for each in self.passages]
        return library.Outline(sections=[library.Section(words=9, **place) for place in places])

    @answers(classes.LIST_CLASSES)
    async def classes(self, learner, _nothing):
        return classes.Classes(classes=[])

    @answers(library.SEARCH)
    async def search(self, learner, search):
        hits = [library.Hit(passage=passage, score=1, coverage=1) for passage in self.passages]
        return library.Found(hits=hits, on_topic=True)

    @answers(documents.FIND_EDITED_OUT)
    async def edited_out(self, learner, cited):
        return documents.EditedOut(positions=[])

    @answers(library.GET_PASSAGES)
    async def get(self, learner, wanted):
        return library.Passages(passages=[passage for passage in self.passages if passage.id in wanted.ids])


class Planner(Service):
    name = "planner"

    def __init__(self):
        self.plans, self.down = [], False

    def exam_on(self, date, course=None, only=None):
        task = PlanTask(id="t", date=START.date(), task="Read", minutes=30, document=only)
        days = {"first_day": START.date(), "last_day": date, "exam_date": date}
        weeks = [PlanWeek(title="", goals=[], resources=[], tasks=[task])]
        plan = Plan(title="Plan", overview="", tips=[], weeks=weeks, minutes_per_day=60, **days)
        when = {"timezone": "UTC", "today": START.date(), "updated": START}
        self.plans = [planning.CurrentPlan(plan=plan, course=course, topic=only, **when)]

    @answers(planning.CURRENT_PLANS)
    async def current(self, learner, query):
        if self.down:
            raise Unavailable("The planner is down.")
        return planning.CurrentPlans(plans=self.plans)


class Quizzer(Agent[QuizTask]):
    name, description, task = "quiz", "", QuizTask

    async def handle(self, ctx, task):
        if task.topic == "astrology":
            raise Declined("Your material does not cover that.")
        return Reply(Quiz(title="Cells", questions=QUESTIONS[: task.count], verdict=Verdict(status="verified")))


class Judge(Agent[Draft]):
    name, description, task = "critic", "", Draft

    def __init__(self):
        self.finding, self.drafts, self.answer_is_right = "drop", [], False

    async def handle(self, ctx, task):
        self.drafts.append(task)
        if self.finding == "fail":
            raise Failed("The critic broke.")
        if self.finding == "drop":
            fault = Issue(type="wrong_key", message="Two options are right.")
            return Reply(data=Review(artifact=task.artifact.model_copy(update={"questions": []}), faults=[fault]))
        judged = task.artifact.model_copy(update={"verdict": Verdict(status=self.finding)})
        return Reply(data=Review(artifact=judged, answer_is_right=self.answer_is_right))


class Stage:
    def __init__(self, *more, model=None, settings=None):
        self.now = START
        self.library, self.planner, self.critic = Shelves(), Planner(), Judge()
        self.reviewer = Reviewer(clock=self._tick)
        around = (self.library, self.planner, self.critic, Quizzer(), *more)
        self.harness = Harness(self.reviewer, *around, model=model, settings=settings)

    def _tick(self):
        self.now += dt.timedelta(milliseconds=1)
        return self.now

    async def call(self, call, learner="me", **fields):
        return await self.harness.call(call, learner, call.question(**fields))

    async def new_quiz(self):
        self.quiz = (await self.harness.run("quiz")).artifacts[0].id

    async def answer(self, number, choice, attempt=None, **fields):
        fields = {
            "quiz": self.quiz,
            "number": number,
            "choice": choice,
            "attempt": attempt or uuid.uuid4().hex,
        } | fields
        return await self.call(reviewing.ANSWER, **fields)

    async def review(self, card, rating, attempt=None, **fields):
        attempt = attempt or uuid.uuid4().hex
        return await self.call(reviewing.REVIEW_CARD, id=card, rating=rating, attempt=attempt, **fields)

    async def add(self, front, back="Back", **fields):
        return await self.call(reviewing.ADD_CARD, front=front, back=back, **fields)

    async def cards(self, **fields):
        return (await self.call(reviewing.LIST_CARDS, **fields)).cards

    async def state(self):
        return await self.call(reviewing.QUIZ_STATE, quiz=self.quiz)

    async def standings(self):
        return [section.standing for section in (await self.call(reviewing.READINESS)).sections]

    async def made(self, **task):
        finished = await self.harness.run("reviewer", **task)
        assert finished.status == "done", finished.error
        return finished.artifacts[0]

    def wait(self, days):
        self.now += dt.timedelta(days=days)


@contextlib.asynccontextmanager
async def staged(*more, **options):
    stage = Stage(*more, **options)
    async with stage.harness:
        await stage.new_quiz()
        yield stage
