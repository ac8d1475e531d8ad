"""The learner's material."""

import asyncio
import contextlib
import tempfile
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from functools import partial
from typing import Annotated, BinaryIO

from fastapi import APIRouter, Depends, Path, Query, Request
from pydantic import Field
from starlette.responses import Response, StreamingResponse

from studybus import sample
from studybus.contracts import documents
from studybus.contracts.library import Passage
from studybus.contracts.records import Course, Id, Input, Nothing, Record
from studybus_services.gateway import problems
from studybus_services.gateway.downloads import saved_as, shown_as_pdf
from studybus_services.gateway.state import Bus, InCourse, State
from studybus_services.gateway.streaming import DESCRIBED, EventStream

router = APIRouter(tags=["documents"])
Adding = Callable[..., Awaitable[documents.Added]]
_STALL_SECONDS = 60
_FILE_BODY = {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}


class DocumentChange(Input):
    role: documents.Role | None = None
    course: Course | None = Field(default=None, description="Moves it. Null takes it out of any course")


class NewCourseName(Input):
    name: Course


class Undoing(Input):
    version: int | None = Field(default=None, ge=1, description="Refuses unless this is the present version")


async def _received(request: Request, bus: Bus, state: State) -> AsyncIterator[BinaryIO]:
    """The body, in a temporary file that lasts until the reply has ended."""
    max_mb = (await bus.call(documents.CHECK_FILES, documents.FileNames(names=[]))).max_file_mb
    too_large = problems.Refused(413, "too_large", f"A file is at most {max_mb:g} MB. Split it, and add the parts.")
    if int(request.headers.get("content-length", 0)) > max_mb * 2**20:
        raise too_large
    with state.uploads.held_by(bus.learner), tempfile.TemporaryFile() as file:
        try:
            async with asyncio.timeout(_STALL_SECONDS) as timeout:
                async for piece in request.stream():
                    if file.tell() + len(piece) > max_mb * 2**20:
                        raise too_large
                    await asyncio.to_thread(file.write, piece)
                    timeout.reschedule(asyncio.get_running_loop().time() + _STALL_SECONDS)
            file.seek(0)
        except TimeoutError:
            raise problems.Refused(408, "invalid_request", "The upload stalled. Send it again.") from None
        except OSError as error:
            raise problems.Refused(507, "unavailable", f"The server cannot hold the file: {error.strerror}.") from error
        yield file


@router.post(
    "/documents", response_model=documents.Added, responses=DESCRIBED, openapi_extra={"requestBody": _FILE_BODY}
)
async def add_document(
    name: Annotated[str, Query(min_length=1, max_length=500, description="The file's name, or its path in a folder")],
    file: Annotated[BinaryIO, Depends(_received)],
    request: Request,
    bus: Bus,
    state: State,
    course: InCourse = None,
    role: Annotated[documents.Role | None, Query(description="Without it, the role is guessed")] = None,
    if_known: Annotated[documents.IfKnown, Query(description="For a different file of a known name")] = "replace",
    replaces: Annotated[Id | None, Query(description="The document that it replaces, whatever its name")] = None,
) -> documents.Added | Response:
    """The body is the file itself. Answers once it is searchable. With `Accept: text/event-stream`, progress comes
    first, and the last event holds `added` or `error`."""
    if replaces:
        return await _answer(request, state, partial(bus.documents.replace, replaces, name, file, role=role))
    add = partial(bus.documents.add_stream, name, file, course=course, role=role, if_known=if_known)
    return await _answer(request, state, add)


@router.post("/documents/{document}/reread", response_model=documents.Added, responses=DESCRIBED)
async def reread_document(document: Id, request: Request, bus: Bus, state: State) -> documents.Added | Response:
    """Reads the stored file again, with today's readers. Progress comes as it does for an upload."""
    return await _answer(request, state, partial(bus.documents.reread, document))


@router.post("/documents/{document}/undo")
async def undo_replacement(document: Id, bus: Bus, undoing: Undoing | None = None) -> documents.Document:
    """Brings back the version that was last replaced."""
    return await bus.documents.undo(document, version=undoing.version if undoing else None)


@router.get("/uploads")
async def list_uploads(bus: Bus) -> documents.Uploads:
    """Files that are being added, and those that failed in the last hours."""
    return await bus.call(documents.LIST_UPLOADS, Nothing())


@router.post("/intake")
async def check_files(files: documents.FileNames, bus: Bus) -> documents.Intake:
    """Which of a folder's files are worth sending, and how large one may be."""
    return await bus.call(documents.CHECK_FILES, files)


@router.post("/sample")
async def add_sample(bus: Bus, course: InCourse = None) -> documents.Added:
    """Adds the sample chapter."""
    return (await bus.add(sample.CHAPTER, course=course)).added[0]


@router.get("/documents")
async def list_documents(bus: Bus, course: InCourse = None) -> documents.DocumentList:
    return documents.DocumentList(documents=list(await bus.documents.list(course)))


@router.get("/courses")
async def list_courses(bus: Bus) -> documents.Courses:
    return documents.Courses(courses=list(await bus.documents.courses()))


@router.patch("/courses")
async def rename_course(course: Annotated[Course, Query()], new: NewCourseName, bus: Bus) -> documents.CourseSummary:
    """Its cards, plans and threads follow. A name that another course has joins the two."""
    return await bus.documents.rename_course(course, new.name)


@router.get("/documents/{document}")
async def get_document(document: Id, bus: Bus) -> documents.Document:
    return await bus.documents.get(document)


@router.patch("/documents/{document}")
async def change_document(document: Id, change: DocumentChange, bus: Bus) -> documents.Document:
    if change.role:
        await bus.documents.set_role(document, change.role)
    if "course" in change.model_fields_set:
        await bus.documents.move(document, change.course)
    return await bus.documents.get(document)


@router.delete("/documents/{document}", status_code=204)
async def remove_document(document: Id, bus: Bus) -> None:
    await bus.documents.remove(document)


@router.get("/documents/{document}/text")
async def get_document_text(document: Id, bus: Bus) -> documents.DocumentText:
    return await bus.documents.show(document)


@router.get("/documents/{document}/original", response_class=Response)
async def get_original(document: Id, bus: Bus) -> Response:
    """A PDF is shown, so that `#page=N` opens it there. Any other file is a download."""
    found = await bus.documents.get(document)
    kind, headers = ("pdf", shown_as_pdf) if found.format == "pdf" else ("octet-stream", saved_as)
    length = {"Content-Length": str(found.size)}
    return StreamingResponse(bus.documents.original(found), 200, headers(found.name) | length, f"application/{kind}")


@router.get("/passages/{passage}")
async def get_passage(passage: Annotated[str, Path(pattern=r"^[A-Za-z0-9_.:-]{1,200}$")], bus: Bus) -> Passage:
    """The passage that a citation names."""
    return await bus.documents.passage(passage)


async def _answer(request: Request, state: State, work: Adding) -> documents.Added | Response:
    if "text/event-stream" in request.headers.get("accept", ""):
        return EventStream(state, _progress(work))
    return await work()


async def _progress(work: Adding) -> AsyncGenerator[Record, None]:
    news: asyncio.Queue[Record | None] = asyncio.Queue()

    async def add() -> None:
        try:
            await work(on_progress=lambda _, now: news.put_nowait(now))
        except problems.EXPECTED as error:
            news.put_nowait(problems.failure_of(error))
        finally:
            news.put_nowait(None)

    adding, told = asyncio.create_task(add()), None
    try:
        while latest := await news.get():
            if latest != told:
                yield (told := latest)
    finally:
        adding.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await adding
