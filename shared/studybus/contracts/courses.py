"""Courses' names, and how what a learner keeps follows a course or a document that has moved."""

import unicodedata

from pydantic import Field

from studybus.contracts.calls import Call
from studybus.contracts.records import Nothing, Record


def course_key(name: str | None) -> str:
    """Equal for names of one course, such as "biology" and "Biology"."""
    return " ".join(unicodedata.normalize("NFKC", name or "").casefold().split())


class Move(Record):
    """A course has a new name or, where `document` is set, that document has a new course, name or headings."""

    course: str | None = Field(description="As it was. None for a document that was in no course")
    new_course: str | None
    document: str | None = Field(default=None, description="Its name as it was. Its id never changes")
    new_document: str | None = None
    document_id: str | None = None
    sections: dict[str, str] = Field(default={}, description="The new path of each section that is now under another")
    deleted_class: str | None = Field(default=None, description="The id of a class that the course no longer is")


def follow_call(service: str) -> Call[Move, Nothing]:
    """The library sends each move to the FOLLOWERS, in order, and again until they have all answered."""
    return Call(service, "follow", Move, Nothing)


FOLLOWERS = ("history", "planner", "reviewer")
