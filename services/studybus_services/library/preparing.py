"""From a file to a document that is ready to save: read, cut and embed."""

import asyncio
import hashlib
from collections.abc import Callable
from pathlib import Path

from studybus.contracts.documents import Document, Progress
from studybus.contracts.recordings import recording_type
from studybus.settings import Settings
from studybus.storage.database import Database
from studybus_services.library import readers, store
from studybus_services.library.cutting import Cut, cut
from studybus_services.library.embedding import MISSING_NOTICE, Embedder
from studybus_services.library.figures import place_figures
from studybus_services.library.likeness import renamed_sections, successors
from studybus_services.library.placing import Placement
from studybus_services.library.reading import Unreadable
from studybus_services.library.recordings.transcribing import Turn, transcribe
from studybus_services.library.roles import guess_role
from studybus_services.library.uploads import Claim
from studybus_services.library.versions import Prepared, Version

_DOWNLOAD_SECONDS = 90
Report = Callable[[Progress], None]


class Preparation:
    def __init__(self, db: Database, embedder: Embedder, claim: Claim, file: Path, report: Report) -> None:
        self._db = db
        self._embedder = embedder
        self._claim = claim
        self._file = file
        self._report = report
        self.digest = self.text = ""
        self.notices: list[str] = []
        self._seconds: float | None = None

    async def measure(self) -> None:
        self.digest, self.size = await asyncio.to_thread(_measure, self._file)

    async def read(self, settings: Settings, queue_to_listen: Turn) -> None:
        await self._embedder.encoder(wait_seconds=0)  # It loads while the file is read.
        name = self._claim.upload.name
        if recording_type(name):
            self._reading, self._seconds = await transcribe(self._file, name, settings, self._report, queue_to_listen)
        else:
            self._reading = await readers.read_file(self._file, name, settings)
        self.text = "\n\n".join(block.text for block in self._reading.blocks)

    async def prepared_as(self, place: Placement) -> Prepared:
        reading, upload = self._reading, self._claim.upload
        cuts = await asyncio.to_thread(cut, place.id, reading.blocks)
        if not cuts:
            raise Unreadable(f"{upload.name} holds no text to study. Check that it is the right file.")
        old = await self._db.read(store.cuts_of, self._claim.learner, place.id) if place.known else []
        await self._embed(cuts, old)
        sections = await asyncio.to_thread(renamed_sections, old, cuts)
        if upload.again:
            await asyncio.to_thread(_inherit_ids, old, cuts)
        figures = await asyncio.to_thread(place_figures, place.id, reading, cuts)
        document = Document(
            id=place.id,
            name=place.name,
            course=place.course,
            version=1,
            format=reading.format,
            size=self.size,
            words=sum(each.words for each in cuts),
            pages=reading.pages,
            unread_pages=reading.unread_pages,
            notices=reading.notices,
            added=self._claim.received,
            role=upload.role or await asyncio.to_thread(guess_role, place.name, self.text),
            role_stated=upload.role is not None,
            figures=len(figures),
            seconds=self._seconds,
        )
        version = Version(document=document, digest=self.digest, origin=upload.origin, text=self.text, cuts=cuts)
        return Prepared(version, figures, self._file, sections)

    async def _embed(self, cuts: list[Cut], old: list[Cut]) -> None:
        """Sets each vector that can be had."""
        known = {(each.section, each.text): each.vector for each in old if each.vector is not None}
        new = [key for each in cuts if (key := (each.section, each.text)) not in known]
        self._report(Progress(stage="indexing", total=len(new)))
        if encoder := await self._embedder.encoder(_DOWNLOAD_SECONDS):
            vectors = await self._embedder.passages(
                encoder, new, lambda done: self._report(Progress(stage="indexing", done=done, total=len(new)))
            )
            known.update(zip(new, vectors, strict=True))
        for each in cuts:
            each.vector = known.get((each.section, each.text))
        self.notices = [MISSING_NOTICE] if self._embedder.wanted and encoder is None else []


def _measure(file: Path) -> tuple[str, int]:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest(), file.stat().st_size


def _inherit_ids(old: list[Cut], new: list[Cut]) -> None:
    """A passage that is only read better is the same passage, and what cites it must still find it."""
    taken = {each.id for each in old} & {each.id for each in new}
    for before, after in successors(old, new):
        if before.id not in taken and after.id not in taken:
            after.id = before.id
            taken.add(after.id)
