"""A learner's documents: `bus.documents`."""

import asyncio
import base64
import os
import stat
import uuid
from collections.abc import AsyncIterator, Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, TypeVar

from pydantic import BaseModel, ValidationError

from studybus.client.files import LocalFile, document_name, local_files
from studybus.contracts import documents, figures, library
from studybus.contracts.courses import course_key
from studybus.contracts.documents import Added, AddReport, Document, Progress, Refusal, Role
from studybus.contracts.figures import Figure, PagePicture, Picture
from studybus.contracts.recordings import NO_SPEECH
from studybus.contracts.records import Nothing, describe
from studybus.errors import Failed, Invalid, NotFound, StudybusError, Unavailable

if TYPE_CHECKING:
    from studybus.client.client import Client

Shape = TypeVar("Shape", bound=BaseModel)
OnProgress = Callable[[str, Progress], object]
_FILES_AT_ONCE = 3
_POLL_SECONDS = 0.1
_RESTART_SECONDS = 90


class NotAllAdded(Failed):
    """Raised once every file has been tried. `report` says what was added and what was not."""

    code = "not_all_added"

    def __init__(self, report: AddReport) -> None:
        super().__init__(" ".join(refusal.message for refusal in report.refused))
        self.report = report


class Documents:
    """Where a method takes a `name`, a document's id will do too."""

    def __init__(self, client: "Client") -> None:
        self._client = client

    async def add(
        self,
        *paths: str | os.PathLike[str],
        course: str | None = None,
        on_progress: OnProgress | None = None,
        role: Role | None = None,
    ) -> AddReport:
        """Adds files and folders, and returns once they are searchable. Raises NotAllAdded if any was refused."""
        upload = checked(documents.Upload, id="new", blob="", name="new", course=course, role=role)
        files = await asyncio.to_thread(local_files, paths)
        intake = await self._client.call(documents.CHECK_FILES, documents.FileNames(names=[f.name for f in files]))
        wanted = [file.named or supported for file, supported in zip(files, intake.supported, strict=True)]
        places = asyncio.Semaphore(_FILES_AT_ONCE)
        outage: list[Unavailable] = []
        skipped = [file.name for file, taken in zip(files, wanted, strict=True) if not taken]

        async def add_one(file: LocalFile) -> Added | Refusal | None:
            async with places:
                try:
                    if outage:
                        raise outage[0]
                    with await asyncio.to_thread(opened, file.path, file.name) as content:
                        placed = upload.model_copy(update=file.whereabouts())
                        return await self._send(placed, content, on_progress, intake.max_file_mb)
                except StudybusError as error:
                    if isinstance(error, Unavailable):
                        outage.append(error)
                    if on_progress:
                        on_progress(file.name, Progress(stage="refused"))
                    if error.code == NO_SPEECH and not file.named:
                        skipped.append(file.name)
                        return None
                    message = error.message if file.name in error.message else f"{file.name}: {error.message}"
                    return Refusal(name=file.name, code=error.code, message=message)

        outcomes = await asyncio.gather(*(add_one(file) for file, taken in zip(files, wanted, strict=True) if taken))
        if files and not any(outcomes):
            message = "The folder holds no file that can be read, such as PDF, DOCX, PPTX, text or a recording."
            outcomes = [Refusal(name=files[0].name, code="unreadable", message=message)]
        report = AddReport(
            added=[each for each in outcomes if isinstance(each, Added)],
            refused=[each for each in outcomes if isinstance(each, Refusal)],
            skipped=skipped,
        )
        if report.refused:
            raise NotAllAdded(report)
        return report

    async def add_stream(
        self,
        name: str,
        content: BinaryIO,
        *,
        course: str | None = None,
        on_progress: OnProgress | None = None,
        role: Role | None = None,
        if_known: documents.IfKnown = "replace",
    ) -> Added:
        """Adds what a seekable binary file holds from where it stands. Raises Failed if it cannot be read."""
        upload = checked(
            documents.Upload, id="new", blob="", name=document_name(name), course=course, role=role, if_known=if_known
        )
        intake = await self._client.call(documents.CHECK_FILES, documents.FileNames(names=[]))
        return await self._send(upload, content, on_progress, intake.max_file_mb)

    async def replace(
        self,
        name: str,
        file_name: str,
        content: BinaryIO,
        course: str | None = None,
        *,
        on_progress: OnProgress | None = None,
        role: Role | None = None,
    ) -> Added:
        """Makes a file of any name the document's next version."""
        document = await self.get(name, course)
        upload = checked(
            documents.Upload, id="new", blob="", name=document_name(file_name), replaces=document.id, role=role
        )
        intake = await self._client.call(documents.CHECK_FILES, documents.FileNames(names=[]))
        return await self._send(upload, content, on_progress, intake.max_file_mb)

    async def undo(self, name: str, course: str | None = None, *, version: int | None = None) -> Document:
        """Brings back what the document last replaced. Given a `version`, it takes back only that one."""
        document = await self.get(name, course)
        wanted = documents.Undo(document_id=document.id, version=version or document.version)
        return await self._client.call(documents.UNDO, wanted)

    async def reread(self, name: str, course: str | None = None, *, on_progress: OnProgress | None = None) -> Added:
        """Reads the stored file again, with today's readers. Cards, plans and citations keep their places."""
        found = await self.get(name, course)
        upload = documents.Upload(id=uuid.uuid4().hex, blob="", name=found.name, replaces=found.id, again=True)
        return await self._await_added(upload, on_progress)

    async def move(self, name: str, to: str | None, course: str | None = None) -> Document:
        """Into the course `to`, or out of any. Where its name is taken there, it gets another."""
        document = await self.get(name, course)
        return await self._client.call(documents.MOVE, checked(documents.Relocation, name=document.id, to=to))

    async def rename_course(self, name: str, new_name: str) -> documents.CourseSummary:
        """Its cards, plans and threads follow. A name that another course has joins the two."""
        renaming = checked(documents.Renaming, name=name, new_name=new_name)
        if course_key(renaming.name) not in {course_key(each.name) for each in await self.courses()}:
            raise NotFound(f"There is no course called {renaming.name}.")
        return await self._client.call(documents.RENAME_COURSE, renaming)

    async def figures(self, name: str, course: str | None = None) -> Sequence[Figure]:
        query = figures.FigureQuery(document_id=(await self.get(name, course)).id)
        return (await self._client.call(figures.LIST_FIGURES, query)).figures

    async def picture(self, figure: str) -> Picture:
        """The picture of the figure that has this id."""
        return await self._client.call(figures.GET_PICTURE, checked(figures.FigureId, id=figure))

    async def page(self, name: str, page: int, course: str | None = None, *, quote: str = "") -> PagePicture:
        """A picture of a PDF's page, with the words of `quote` marked."""
        query = checked(figures.PageQuery, document_id=(await self.get(name, course)).id, page=page, quote=quote)
        return await self._client.call(figures.DRAW_PAGE, query)

    async def list(self, course: str | None = None) -> Sequence[Document]:
        query = checked(documents.DocumentQuery, course=course)
        return (await self._client.call(documents.LIST_DOCUMENTS, query)).documents

    async def courses(self) -> Sequence[documents.CourseSummary]:
        return (await self._client.call(documents.LIST_COURSES, Nothing())).courses

    async def get(self, name: str, course: str | None = None) -> Document:
        return await self._client.call(documents.GET_DOCUMENT, _which(name, course))

    async def show(self, name: str, course: str | None = None) -> documents.DocumentText:
        """The text as it was read."""
        return await self._client.call(documents.SHOW, _which(name, course))

    async def remove(self, name: str, course: str | None = None) -> Document:
        # By id, so that a repeated call cannot take a namesake in another course.
        document = await self.get(name, course)
        try:
            return await self._client.call(documents.REMOVE, _which(document.id, None))
        except NotFound:
            return document

    async def set_role(self, name: str, role: Role, course: str | None = None) -> Document:
        """Later versions of the document keep it."""
        change = checked(documents.RoleChange, name=document_name(name), course=course, role=role)
        return await self._client.call(documents.SET_ROLE, change)

    async def original(self, document: Document, start: int = 0) -> AsyncIterator[bytes]:
        """The file as it was added, in pieces, from the byte `start` on."""
        (number, skipped), last = divmod(start, documents.PART_BYTES), False
        while not last:
            query = documents.PartQuery(document_id=document.id, version=document.version, part=number)
            part = await self._client.call(documents.ORIGINAL, query)
            yield base64.b64decode(part.packed)[skipped:]
            number, skipped, last = number + 1, 0, part.last

    async def search(self, query: str, *, course: str | None = None, limit: int = 8) -> library.Found:
        course = checked(documents.DocumentQuery, course=course).course
        search = checked(library.Search, query=query.encode(errors="replace").decode(), course=course, limit=limit)
        return await self._client.call(library.SEARCH, search)

    async def passage(self, passage: str) -> library.Passage:
        """The passage that a citation names."""
        if found := (await self._client.call(library.GET_PASSAGES, library.PassageIds(ids=[passage]))).passages:
            return found[0]
        raise NotFound("That passage is no longer in your material: its document was changed or removed.")

    async def _send(
        self, upload: documents.Upload, content: BinaryIO, on_progress: OnProgress | None, max_mb: float
    ) -> Added:
        name, start = upload.name, content.tell()
        size = content.seek(0, os.SEEK_END) - start
        content.seek(start)
        if size > max_mb * 2**20:
            message = f"{name} is {size / 2**20:.0f} MB, and the limit is {max_mb:g} MB. Split it, and add the parts."
            raise Failed(message, code="unreadable")
        if on_progress:
            on_progress(name, Progress(stage="sending"))
        blob = await self._client.blobs.put(self._client.learner, content)
        return await self._await_added(upload.model_copy(update={"id": uuid.uuid4().hex, "blob": blob}), on_progress)

    async def _await_added(self, upload: documents.Upload, on_progress: OnProgress | None) -> Added:
        clock = asyncio.get_running_loop().time
        heard = clock()
        while True:
            try:
                progress, heard = await self._client.call(documents.ADD, upload), clock()
            except Unavailable:
                if clock() > heard + _RESTART_SECONDS:
                    raise
                progress = Progress(stage="waiting")
            if on_progress:
                on_progress(upload.name, progress)
            if progress.added:
                return progress.added
            await asyncio.sleep(_POLL_SECONDS)


def opened(path: Path, name: str) -> BinaryIO:
    try:
        mode = path.stat().st_mode
        if stat.S_ISREG(mode):
            return path.open("rb")
        fault = "is not a file"
        if stat.S_ISDIR(mode):
            os.listdir(path)
            fault = "is an empty folder"
    except FileNotFoundError:
        raise NotFound(f"There is no file {document_name(str(path))}. Check its name.") from None
    except OSError as error:
        fault = f"cannot be opened: {error.strerror}"
    raise Failed(f"{name} {fault}.", code="unreadable")


def _which(name: str, course: str | None) -> documents.Which:
    return checked(documents.Which, name=document_name(name), course=course)


def checked(shape: type[Shape], **fields: Any) -> Shape:
    try:
        return shape.model_validate(fields)
    except ValidationError as error:
        raise Invalid(f"{describe(error)}.") from None
