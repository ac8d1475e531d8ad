"""Adding a file: fetch, read, cut, embed, save. It runs in the background while the client asks how far it is."""

import asyncio
import contextlib
import hashlib
import logging
import tempfile
import unicodedata
from collections.abc import Callable
from pathlib import Path
from weakref import WeakValueDictionary

import sqlalchemy as sa
from pydantic import Field

from studybus.agents.host import Host
from studybus.contracts.documents import Added, Change, Document, Progress, Upload, Which
from studybus.contracts.records import Problem, derived_id
from studybus.errors import Failed, StudybusError, Unavailable
from studybus.settings import SettingsGroup
from studybus.storage.database import Database
from studybus_services.library import readers, store, uploads
from studybus_services.library.cutting import Cut, cut
from studybus_services.library.embedding import MISSING_NOTICE, Embedder
from studybus_services.library.reading import Unreadable
from studybus_services.library.roles import guess_role
from studybus_services.library.uploads import Claim

_ANSWER_SECONDS = 0.5
_RENEW_SECONDS = 1
_DOWNLOAD_SECONDS = 90
_log = logging.getLogger(__name__)
Report = Callable[[Progress], None]


class AddingSettings(SettingsGroup):
    concurrent_adds: int = Field(default=3, ge=1)


class Adder:
    def __init__(self, host: Host, db: Database, embedder: Embedder) -> None:
        self._host = host
        self._db = db
        self._embedder = embedder
        self._jobs: dict[tuple[str, str], asyncio.Task[None]] = {}
        places = host.settings.group(AddingSettings).concurrent_adds
        self._places = asyncio.Semaphore(places)
        # One learner's textbooks leave a place free for the others.
        self._share = max(1, places - 1)
        self._shares = WeakValueDictionary[str, asyncio.Semaphore]()

    async def add(self, learner: str, upload: Upload) -> Progress:
        if job := await self._take_up(learner, upload):
            await asyncio.wait([job], timeout=_ANSWER_SECONDS)
        return await self._db.read(uploads.progress_of, learner, upload.id)

    async def resume_abandoned(self) -> None:
        for learner, upload in await self._db.write(uploads.abandoned):
            await self._take_up(learner, upload)

    async def stop(self) -> None:
        jobs = list(self._jobs.values())
        for job in jobs:
            job.cancel()
        await asyncio.gather(*jobs, return_exceptions=True)

    async def _take_up(self, learner: str, upload: Upload) -> asyncio.Task[None] | None:
        key = (learner, upload.id)
        if key not in self._jobs and (claim := await self._db.write(uploads.claim, learner, upload)):
            self._jobs[key] = asyncio.create_task(self._hold(claim))
            self._jobs[key].add_done_callback(lambda _job: self._jobs.pop(key, None))
        return self._jobs.get(key)

    async def _hold(self, claim: Claim) -> None:
        """Keeps the lease and the stored progress fresh while the work runs, and stores how it failed."""
        latest = Progress(stage="waiting")

        def note(progress: Progress) -> None:
            nonlocal latest
            latest = progress

        work = asyncio.create_task(self._in_turn(claim, note))
        # While the database is down the lease lapses, and the upload is taken up again.
        with contextlib.suppress(Unavailable):
            try:
                while not (await asyncio.wait([work], timeout=_RENEW_SECONDS))[0]:
                    if not await self._db.write(uploads.report, claim, latest) and not work.done():
                        return
                work.result()
            except asyncio.CancelledError:
                await self._db.write(uploads.release, claim)
                raise
            except Unavailable:
                raise
            except StudybusError as error:
                if not await self._db.write(uploads.fail, claim, Problem(code=error.code, message=error.message)):
                    return  # Another replica has taken it over, and needs the blob.
            except Exception:
                _log.exception("An upload failed")
                message = f"{claim.upload.name} could not be added, through a fault in studybus. See the library's log."
                await self._db.write(uploads.fail, claim, Problem(code="failed", message=message))
            finally:
                work.cancel()
                await asyncio.gather(work, return_exceptions=True)
            await self._host.blobs.delete(claim.learner, claim.upload.blob)

    async def _in_turn(self, claim: Claim, report: Report) -> None:
        if claim.attempt > uploads.MAX_ATTEMPTS:
            raise Failed(f"The library stopped each time it tried to add {claim.upload.name}. Try a smaller file.")
        async with self._shares.setdefault(claim.learner, asyncio.Semaphore(self._share)), self._places:
            report(Progress(stage="reading"))
            with tempfile.TemporaryDirectory(prefix="studybus-") as folder:
                file = Path(folder, "upload")
                with await asyncio.to_thread(file.open, "wb") as into:
                    await self._host.blobs.get(claim.learner, claim.upload.blob, into)
                await self._add_file(claim, file, report)

    async def _add_file(self, claim: Claim, file: Path, report: Report) -> None:
        name, course = unicodedata.normalize("NFC", claim.upload.name), claim.upload.course
        document_id = derived_id(course or "", name)
        digest, size = await asyncio.to_thread(_measure, file)
        stored = await self._db.read(store.stored_as, claim.learner, document_id)
        # What was read only in part gets another try, since OCR may have been installed.
        if stored and stored[1] == digest and not (stored[0].unread_pages or stored[0].notices):
            document = await self._db.write(store.set_role, claim.learner, Which(name=document_id), claim.upload.role)
            await self._db.write(_finish, claim, document, "unchanged", [])
            return
        await self._embedder.encoder(wait_seconds=0)  # It loads while the file is read.
        reading = await readers.read_file(file, name, self._host.settings)
        cuts = await asyncio.to_thread(cut, document_id, reading.blocks)
        if not cuts:
            raise Unreadable(f"{name} holds no text to study. Check that it is the right file.")
        notices = await self._embed(claim.learner, document_id, cuts, report)
        text = "\n\n".join(block.text for block in reading.blocks)
        document = Document(
            id=document_id,
            name=name,
            course=course,
            version=1,
            format=reading.format,
            size=size,
            words=sum(each.words for each in cuts),
            pages=reading.pages,
            unread_pages=reading.unread_pages,
            notices=reading.notices,
            added=claim.received,
            role=claim.upload.role or await asyncio.to_thread(guess_role, name, text),
            role_stated=claim.upload.role is not None,
        )
        await self._db.write(_save, claim, store.Prepared(document, digest, text, cuts, file), notices)

    async def _embed(self, learner: str, document_id: str, cuts: list[Cut], report: Report) -> list[str]:
        """Sets each vector that can be had, and returns the notices."""
        known = await self._db.read(store.vectors_of, learner, document_id)
        new = [each for each in cuts if each.id not in known]
        report(Progress(stage="indexing", total=len(new)))
        if encoder := await self._embedder.encoder(_DOWNLOAD_SECONDS):
            vectors = await self._embedder.passages(
                encoder,
                [(each.section, each.text) for each in new],
                lambda done: report(Progress(stage="indexing", done=done, total=len(new))),
            )
            known.update(zip((each.id for each in new), vectors, strict=True))
        for each in cuts:
            each.vector = known.get(each.id)
        return [MISSING_NOTICE] if self._embedder.wanted and encoder is None else []


def _measure(file: Path) -> tuple[str, int]:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest(), file.stat().st_size


def _save(connection: sa.Connection, claim: Claim, prepared: store.Prepared, notices: list[str]) -> None:
    _finish(connection, claim, *store.save(connection, claim.learner, prepared), notices)


def _finish(connection: sa.Connection, claim: Claim, document: Document, change: Change, notices: list[str]) -> None:
    added = Added(document=document, change=change, notices=[*document.notices, *notices])
    if not uploads.report(connection, claim, Progress(stage="indexing", added=added)):
        raise Failed("The upload was taken over.")  # Raising rolls the save back.
