"""What agents make for the learner."""

import datetime as dt
import operator
from typing import Annotated, Any, Literal

from pydantic import Discriminator, Field, Tag

from studybus.contracts.figures import Figure
from studybus.contracts.records import Record


class Citation(Record):
    document: str
    document_id: str
    version: int = 1
    page: int | None = None
    section: str | None = None
    quote: str = Field(description="The document's exact words")
    passage: str | None = Field(default=None, description="The id of the passage that holds the quote")
    url: str | None = Field(default=None, description="Set where the source is a web page")
    context: str | None = Field(
        default=None, exclude_if=operator.not_, description="The passage itself, where no library holds it"
    )


class Issue(Record):
    type: str
    severity: Literal["minor", "major"] = "major"
    message: str
    quote: str | None = Field(default=None, description="The words of the artifact that are at fault")


class Verdict(Record):
    status: Literal["verified", "flagged", "unsourced", "unchecked"] = "unchecked"
    method: Literal["code", "model"] = "code"
    issues: list[Issue] = []


class Artifact(Record):
    """The runtime sets `id`, and only the critic sets `verdict`."""

    id: str = ""
    kind: str
    title: str
    text: str = Field(default="", description="Markdown. A marker such as [2] points to the second citation")
    engine: str = "offline"
    citations: list[Citation] = []
    verdict: Verdict = Verdict()
    notices: list[str] = Field(default=[], description="What the learner should know about how this was made")
    truncated: bool = Field(default=False, exclude_if=operator.not_, description="Fetch the whole by id")


class Lesson(Record):
    """Where a lesson, or a run of hints, stands. The learner can read it, so it holds no key and no result."""

    approach: Literal["lesson", "hints"] = "lesson"
    subject: str | None = None
    question: str | None = Field(default=None, description="The question that waits for an answer")
    passages: list[str] = Field(default=[], description="The ids of the passages that the question is on")
    covered: list[str] = Field(default=[], description="What was taught so far: passages' ids, or a model's notes")
    right: int = 0
    wrong: int = 0
    hints: int = Field(default=0, description="How many were given on the present question")
    finished: bool = False
    solution: str | None = Field(default=None, description="The name under which the tutor keeps its own solution")
    assigned: str | None = Field(default=None, description="Names the assigned question on which only hints are given")


class Explanation(Artifact):
    kind: Literal["explanation"] = "explanation"
    answered: bool = Field(default=True, description="False where the material does not seem to answer")
    figures: list[Figure] = Field(default=[], description="The material's pictures to show beside the text")
    lesson: Lesson | None = None
    reading: list[str] = Field(default=[], description="Names the parts of the course that a model was shown whole")


class Analysis(Artifact):
    kind: Literal["analysis"] = "analysis"


class ChatReply(Artifact):
    kind: Literal["reply"] = "reply"
    thinking: str | None = Field(default=None, description="The model's summary of its reasoning, when asked for")


Form = Literal["choice", "cloze", "numeric", "written"]


class Given(Record):
    """One input of a calculation."""

    name: str
    value: str = Field(description="A number with its unit, such as '3.0 nC'")
    low: float | None = Field(default=None, description="With `high`, in the value's unit: where a fresh one may lie")
    high: float | None = None


class Calculation(Record):
    """Code works a numeric question's key out from this, and can set the question again with fresh numbers."""

    template: str = Field(description="The question, with [[name]] where the value of a given stands")
    formula: str = Field(description="An expression in the names of the givens")
    givens: list[Given]
    unit: str = Field(description="Of the result; empty for a pure number")
    tolerance: float = Field(default=0.02, description="How far off a right answer may be, as a share of the key")
    method: str = Field(default="", description="Why the formula applies. It holds for any numbers")


class MarkPoint(Record):
    """One thing that a written answer must say."""

    point: str
    marks: int = 1
    quote: str = Field(default="", description="The source's words for it, as in one of the question's citations")


class QuizQuestion(Record):
    """One that is not a choice has `expected`, no options, and an `answer_index` of -1."""

    id: str
    question: str
    options: list[str]
    answer_index: int
    explanation: str
    citations: list[Citation] = []
    form: Form = "choice"
    marks: int = 1
    expected: str | None = Field(default=None, description="The missing words, the result, or a full answer")
    accepted: list[str] = Field(default=[], description="cloze: other answers that are as right as `expected`")
    calculation: Calculation | None = Field(default=None, description="numeric: how `expected` is worked out")
    scheme: list[MarkPoint] = Field(default=[], description="written: what earns the marks, which add up to `marks`")

    @property
    def key(self) -> str:
        """The right answer as text. Empty while it is hidden."""
        if self.form != "choice":
            return self.expected or ""
        return self.options[self.answer_index] if 0 <= self.answer_index < len(self.options) else ""

    def without_key(self) -> "QuizQuestion":
        """Only what a learner may see before it is marked."""
        shown = self.model_dump(include={"id", "question", "options", "form", "marks"})
        return QuizQuestion(**shown, answer_index=-1, explanation="")


class Quiz(Artifact):
    """`text` shows the questions and never the keys."""

    kind: Literal["quiz"] = "quiz"
    questions: list[QuizQuestion]
    minutes: int | None = Field(default=None, description="Set where it is a timed exam")


class PlanTask(Record):
    id: str
    date: dt.date
    task: str
    minutes: int
    completed: bool = False
    activity: Literal["read", "practice", "review", "mock-exam"] = "read"
    document: str | None = None
    sections: list[str] = []


class PlanWeek(Record):
    title: str
    goals: list[str]
    resources: list[str]
    tasks: list[PlanTask]


class Plan(Artifact):
    kind: Literal["plan"] = "plan"
    overview: str
    tips: list[str]
    weeks: list[PlanWeek]
    first_day: dt.date
    last_day: dt.date = Field(description="The last day that may hold a task")
    exam_date: dt.date | None = None
    minutes_per_day: int
    dropped: list[str] = Field(default=[], description="What did not fit the days and minutes")

    @property
    def tasks(self) -> list[PlanTask]:
        return [task for week in self.weeks for task in week.tasks]


class ReportSection(Record):
    title: str
    text: str
    citations: list[Citation] = []


class Report(Artifact):
    """Markers in `summary`, `sections` and `insights` point into the report's own `citations`, as in `text`."""

    kind: Literal["report"] = "report"
    summary: str
    sections: list[ReportSection]
    insights: list[str]


def _shape(artifact: Any) -> str:
    fields = artifact if isinstance(artifact, dict) else getattr(artifact, "__dict__", {})
    kind = fields.get("kind")
    known = kind in ("explanation", "analysis", "reply", "quiz", "plan", "report") and not fields.get("truncated")
    return str(kind) if known and type(artifact) is not Artifact else "other"


AnyArtifact = Annotated[
    Annotated[Explanation, Tag("explanation")]
    | Annotated[Analysis, Tag("analysis")]
    | Annotated[ChatReply, Tag("reply")]
    | Annotated[Quiz, Tag("quiz")]
    | Annotated[Plan, Tag("plan")]
    | Annotated[Report, Tag("report")]
    | Annotated[Artifact, Tag("other")],
    Discriminator(_shape),
]
