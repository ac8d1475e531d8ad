"""A class's assigned work. A member answers it with the calls of any quiz, and it keeps the id of the teacher's."""

from typing import Annotated, Literal

from pydantic import AwareDatetime, Field, StringConstraints

from studybus.contracts.artifacts import Form, Quiz, QuizQuestion
from studybus.contracts.calls import Call
from studybus.contracts.records import Course, Id, Input, Nothing, Record
from studybus.contracts.reviewing import Assignment, Progress, QuizRef, SectionMarks, Text

Remark = Annotated[str, StringConstraints(strip_whitespace=True, max_length=4000)]
Title = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


class AssignmentQuery(Record):
    course: Course | None = Field(default=None, description="By default, every class")


class Assignments(Record):
    """The soonest due first. A teacher's include those that are not handed out."""

    assignments: list[Assignment]


class AssignedQuiz(Record):
    """A teacher gets every key. A member gets those that they have earned, and an exam's questions once it starts."""

    assignment: Assignment
    quiz: Quiz
    edited: list[int] = Field(default=[], description="The questions that the teacher changed, which nothing checked")
    dropped: list[QuizQuestion] = Field(default=[], description="For the teacher, who can put them back")
    editable: bool = False
    version: str | None = Field(default=None, description="For the teacher, to send back with a revision")


class ForClass(QuizRef):
    course: Course = Field(description="The class's name")


class Assign(ForClass):
    due: AwareDatetime | None = None


class QuestionEdit(Input):
    """None leaves a field as it is."""

    id: str
    question: Text | None = None
    options: list[Text] | None = Field(default=None, min_length=2, max_length=8)
    answer_index: int | None = Field(default=None, ge=0)
    expected: Text | None = Field(default=None, description="The key of a question that is not a choice")
    explanation: Remark | None = None


class Revision(QuizRef):
    title: Title | None = None
    questions: list[QuestionEdit] | None = Field(
        default=None, max_length=200, description="In their new order. One that is left out is dropped"
    )
    version: Id | None = Field(default=None, description="As it was read. If it has changed since: `stale`")


class Rule(QuizRef):
    number: int
    outcome: Literal["upheld", "rejected"]
    note: Remark = Field(default="", description="For the members")


class TeachersMark(QuizRef):
    number: int
    member: Id
    marks: float = Field(ge=0)


class ReportQuery(Record):
    course: Course
    quiz: Id | None = Field(default=None, description="By default, all that is assigned")


class WrongAnswer(Record):
    answer: str
    members: int


class QuestionResult(Record):
    quiz: str
    number: int
    question: str
    form: Form
    key: str
    answered: int = Field(description="Members who did, without those who left it blank")
    correct: int = Field(description="Those whose first answer has full marks")
    partly: int = Field(default=0, description="Those whose first answer has some of the marks")
    blank: int = Field(default=0, description="Members who handed the exam in without answering it")
    unmarked: int = 0
    share: float | None = Field(default=None, description="Of the marks, over the answers that are marked")
    commonest_wrong: WrongAnswer | None = Field(default=None, description="Among those that earned nothing")
    withdrawn: bool = False


class Work(Record):
    """One member's, on one assignment."""

    quiz: str
    progress: Progress
    marks: float = 0
    out_of: int = 0
    unmarked: int = 0
    late: bool = False


class MemberResult(Record):
    learner: str
    name: str
    work: list[Work]
    sections: list[tuple[float, int] | None] = Field(
        description="Marks and out of, for each of the report's sections. None where they have no marked answer"
    )


class Objection(Record):
    """A dispute that waits for the teacher."""

    quiz: str
    number: int
    learner: str
    name: str
    answer: str = Field(description="The one that they defend")
    reason: str = ""


class WrittenAnswer(Record):
    quiz: str
    number: int
    learner: str
    name: str
    answer: str
    marks: float | None = Field(description="None until a model or the teacher marks it")
    out_of: int


class ClassReport(Record):
    """Of the present members, and of assigned work alone. An exam counts once it is handed in."""

    assignments: list[Assignment]
    questions: list[QuestionResult]
    sections: list[SectionMarks] = Field(description="The whole class's marks, the worst section first")
    members: list[MemberResult]
    disputes: list[Objection] = []
    written: list[WrittenAnswer] = Field(default=[], description="Those that wait. In a report on one quiz, all")


class Gradebook(Record):
    csv: str


class OpenQuery(Record):
    hints_only: bool = Field(default=False, description="Only in the classes whose teacher allows only hints")


class OpenQuestion(Record):
    quiz: str
    title: str
    number: int
    question: str
    visible: bool = Field(description="False in an exam that the member has not started")


class OpenQuestions(Record):
    """What a member has yet to answer or hand in."""

    questions: list[OpenQuestion]


LIST_ASSIGNMENTS = Call("reviewer", "assignments", AssignmentQuery, Assignments)
GET_ASSIGNMENT = Call("reviewer", "assignment", QuizRef, AssignedQuiz)
DRAFT = Call("reviewer", "draft", ForClass, AssignedQuiz)
REVISE = Call("reviewer", "revise", Revision, AssignedQuiz)
ASSIGN = Call("reviewer", "assign", Assign, Assignment)
WITHDRAW_ASSIGNMENT = Call("reviewer", "withdraw-assignment", QuizRef, Assignment)
DELETE_ASSIGNMENT = Call("reviewer", "delete-assignment", QuizRef, Nothing)
RULE = Call("reviewer", "rule", Rule, Nothing, seconds=120)
MARK_MEMBER = Call("reviewer", "mark-member", TeachersMark, Nothing)
CLASS_REPORT = Call("reviewer", "report", ReportQuery, ClassReport, seconds=120)
GRADEBOOK = Call("reviewer", "gradebook", ReportQuery, Gradebook, seconds=120)
OPEN_QUESTIONS = Call("reviewer", "open-questions", OpenQuery, OpenQuestions)
