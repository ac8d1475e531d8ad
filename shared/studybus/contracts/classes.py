"""A class: one of a teacher's courses, which its members may read too."""

import datetime as dt
import secrets
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from studybus.contracts.calls import Call
from studybus.contracts.records import Course, Nothing, Record

WHAT_THE_TEACHER_SEES = (
    "The teacher sees your name, and your answers, marks, times and disputes on the work that they assign. "
    "They never see your threads, notes, cards, plans or memory."
)
CODE_LETTERS = "23456789ABCDEFGHJKMNPQRSTVWXYZ"
"""None that is read for another."""
CODE_LENGTH = 12
ShownName = Annotated[str, StringConstraints(max_length=500)]


def new_code() -> str:
    """Nearly 59 random bits, so that a code cannot be found by trying."""
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))


class Class(Record):
    """As one learner has it."""

    id: str = Field(description="The same for everyone, and through any change of name")
    name: str = Field(description="The course under which this learner has it")
    role: Literal["teacher", "member"]
    teacher: str = Field(description="A learner's id")
    teacher_name: str
    code: str | None = Field(default=None, description="What members join with. Only the teacher is given it")
    exam_date: dt.date | None = None
    hints_only: bool = Field(default=False, description="The tutor gives only hints on assigned questions")
    notices: list[str] = Field(default=[], description="What to know about the change that was just made")


class Classes(Record):
    classes: list[Class]


class Member(Record):
    learner: str
    name: str
    joined: dt.datetime


class Members(Record):
    members: list[Member]


class Invitation(Record):
    """What a code leads to, for one who has yet to join."""

    name: str
    teacher_name: str
    notice: str = WHAT_THE_TEACHER_SEES
    joined: str | None = Field(default=None, description="The class's id, if they are in it already or teach it")


class NewClass(Record):
    name: Course
    teacher_name: ShownName | None = Field(default=None, description="None for the learner's id")


class Joining(Record):
    code: str = Field(max_length=2000, description="The code, however it is spaced or cased, or a link that ends in it")
    member_name: ShownName | None = Field(default=None, description="None for the learner's id")


class WhichClass(Record):
    """`not_found` for one who is not in it. A call that is the teacher's gives a member `teacher_only`."""

    name: Course = Field(description="Its name as this learner has it, or its id")


class Renewal(WhichClass):
    code: str = Field(default_factory=new_code, pattern=f"^[{CODE_LETTERS}]{{{CODE_LENGTH}}}$")
    """The caller draws it, so that a repeat changes nothing."""


class Removal(WhichClass):
    member: ShownName = Field(description="Their id, or their name if no other member has it")


class ClassChange(WhichClass):
    """What is left out stays as it is."""

    exam_date: dt.date | None = None
    no_exam_date: bool = False
    hints_only: bool | None = None


LIST_CLASSES = Call("library", "classes", Nothing, Classes)
GET_CLASS = Call("library", "class", WhichClass, Class)
CREATE_CLASS = Call("library", "create-class", NewClass, Class)
READ_INVITATION = Call("library", "invitation", Joining, Invitation)
JOIN_CLASS = Call("library", "join-class", Joining, Class)
LEAVE_CLASS = Call("library", "leave-class", WhichClass, Class)
# The teacher's alone.
LIST_MEMBERS = Call("library", "members", WhichClass, Members)
REMOVE_MEMBER = Call("library", "remove-member", Removal, Member)
RENEW_CODE = Call("library", "renew-code", Renewal, Class)
CHANGE_CLASS = Call("library", "change-class", ClassChange, Class)
DELETE_CLASS = Call("library", "delete-class", WhichClass, Class)
