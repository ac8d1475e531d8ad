"""How a learner's documents are added, listed, read and removed."""

import datetime as dt
from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from studybus.contracts.artifacts import Citation
from studybus.contracts.calls import Call
from studybus.contracts.library import Passage
from studybus.contracts.library import Role as Role
from studybus.contracts.records import Course, Id, Nothing, Problem, Record

PART_BYTES = 384 * 1024
"""An original is kept, and sent, in parts of this size."""
LONGEST_NAME = 500
DocumentName = Annotated[str, StringConstraints(min_length=1, max_length=LONGEST_NAME, pattern=r"^[^\x00-\x1f\x7f]*$")]
Stage = Literal["sending", "waiting", "reading", "downloading", "transcribing", "indexing", "refused"]
IfKnown = Literal["replace", "keep", "refuse"]
"""What a different file of a known name does: replace the document, stand beside it, or fail with `name_taken`."""
Change = Literal["added", "replaced", "unchanged"]


class Document(Record):
    id: str = Field(description="The same for every version")
    name: str
    course: str | None = None
    version: int
    format: str
    size: int = Field(description="Of the original file, in bytes")
    words: int
    pages: int | None = None
    unread_pages: list[int] = []
    notices: list[str] = []
    added: dt.datetime
    role: Role = "material"
    role_stated: bool = Field(default=False, description="The learner set it, so new versions keep it")
    figures: int = 0
    seconds: float | None = Field(default=None, description="How long a recording plays")
    can_undo: bool = Field(default=False, description="The version that it replaced is kept")
    outdated: bool = Field(default=False, description="An earlier release read it, and this one may read it better")
    class_id: str | None = Field(default=None, description="The class whose members can read it")
    read_only: bool = Field(default=False, description="It is a class's, and only the teacher can change it")


class Upload(Record):
    """Sent again and again until the answer holds `added`. The same `id` is the same piece of work."""

    id: Id
    blob: str
    name: DocumentName
    course: Course | None = None
    role: Role | None = Field(default=None, description="None to have it guessed")
    if_known: IfKnown = "replace"
    replaces: Id | None = Field(default=None, description="The document that it is a new version of, whatever its name")
    again: bool = Field(default=False, description="Reads that document's own file again. There is no blob")
    origin: str | None = Field(default=None, max_length=16, description="A digest of the path that it was taken from")
    folders: list[DocumentName] = Field(default=[], description="Those above `name`, outermost first")


class Added(Record):
    document: Document
    change: Change
    notices: list[str] = Field(default=[], description="The document's, and what else the learner should know")


class Refusal(Record):
    name: str
    code: str
    message: str


class AddReport(Record):
    added: list[Added]
    refused: list[Refusal] = []
    skipped: list[str] = Field(default=[], description="Files in a folder that are not documents")


class Progress(Record):
    stage: Stage
    done: int = 0
    total: int | None = None
    seconds_left: int | None = None
    added: Added | None = Field(default=None, description="Set once the document is searchable")


class Underway(Record):
    id: str
    name: str
    progress: Progress
    error: Problem | None = None


class Uploads(Record):
    uploads: list[Underway]


class Intake(Record):
    """What the library takes, so that a client can refuse a file before sending it."""

    max_file_mb: float
    supported: list[bool] = Field(description="For each name asked about, whether files so named can be read")


class FileNames(Record):
    names: list[str]


class DocumentQuery(Record):
    course: Course | None = Field(default=None, description="None for all courses")


class DocumentList(Record):
    documents: list[Document]


class Which(Record):
    name: DocumentName = Field(description="A document's name or id")
    course: Course | None = Field(default=None, description="Needed where the name stands in several courses")


class RoleChange(Which):
    role: Role


class Relocation(Which):
    to: Course | None = Field(description="None for no course")


class Renaming(Record):
    name: Course
    new_name: Course


class Undo(Record):
    document_id: Id
    version: int = Field(description="The one to take back, so that a repeat changes nothing")


class Quotation(Record):
    document_id: Id
    quote: str = Field(min_length=1, max_length=4000)


class Cited(Record):
    citations: list[Citation]


class EditedOut(Record):
    """The citations whose document is still there, in a version without their words."""

    positions: list[int]


class DocumentText(Record):
    document: Document
    text: str = Field(description="As it was read, headings included")


class PartQuery(Record):
    document_id: str
    version: int
    part: int = Field(ge=0)


class FilePart(Record):
    packed: str = Field(description="Base64")
    last: bool


class CourseSummary(Record):
    name: str
    documents: int
    class_id: str | None = Field(default=None, description="Set where the learner teaches it or is a member")


class Courses(Record):
    courses: list[CourseSummary]


CHECK_FILES = Call("library", "intake", FileNames, Intake)
ADD = Call("library", "add", Upload, Progress)
LIST_UPLOADS = Call("library", "uploads", Nothing, Uploads)
LIST_DOCUMENTS = Call("library", "list", DocumentQuery, DocumentList)
GET_DOCUMENT = Call("library", "document", Which, Document)
SHOW = Call("library", "show", Which, DocumentText)
REMOVE = Call("library", "remove", Which, Document)
SET_ROLE = Call("library", "set-role", RoleChange, Document)
MOVE = Call("library", "move", Relocation, Document)
RENAME_COURSE = Call("library", "rename-course", Renaming, CourseSummary)
UNDO = Call("library", "undo", Undo, Document, seconds=120)
FIND_QUOTE = Call("library", "find-quote", Quotation, Passage)
FIND_EDITED_OUT = Call("library", "edited-out", Cited, EditedOut)
ORIGINAL = Call("library", "original", PartQuery, FilePart)
LIST_COURSES = Call("library", "courses", Nothing, Courses)
