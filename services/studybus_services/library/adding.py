"""Adding a file. It runs in the background while the client asks how far it is."""

import asyncio
import contextlib
import logging
import tempfile
from pathlib import Path
from weakref import WeakValueDictionary

import sqlalchemy as sa
from pydantic import Field

from studybus import disk
from studybus.agents.host import Host
from studybus.contracts.documents import Added, Change, Document, Progress, Upload, Which
from studybus.contracts.records import Problem
from studybus.errors import Failed, StudybusError, Unavailable
from studybus.settings import SettingsGroup
from studybus.storage.database import Database
from studybus_services.library import lookups, store, uploads, versions
from studybus_services.library.classes import roll
from studybus_services.library.embedding import Embedder
from studybus_services.library.placing import Placement, place
from studybus_services.library.preparing import Preparation, Report
from studybus_services.library.quota import Quota
from studybus_services.library.recordings.transcribing import Turn
from studybus_services.library.uploads import Claim
from studybus_services.library.versions import Prepared

_ANSWER_SECONDS = 0.5
_RENEW_SECONDS = 1
_log = logging.getLogger(__name__)


class AddingSettings(SettingsGroup):
    concurrent_adds: int = Field(default=3, ge=1)


class Adder:
    def __init__(self, host: Host, db: Database, embedder: Embedder) -> None:
        self._host = host
        self._db = db
        self._embedder = embedder
        self._quota = Quota(host.settings)
        self._jobs: dict[tuple[str, str], asyncio.Task[None]] = {}
        places = host.settings.group(AddingSettings).concurrent_adds
        self._places = asyncio.Semaphore(places)
        # One learner's textbooks leave a place free for the others.
        self._share = max(1, places - 1)
        self._shares = WeakValueDictionary[str, asyncio.Semaphore]()
        # A recording takes every core for minutes, so recordings queue by themselves and hold up no document.
        self._listening = asyncio.Semaphore(1)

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
                with disk.named_if_full():
                    work.result()
            except asyncio.CancelledError:
                await self._db.write(uploads.release, claim)
                raise
            except StudybusError as error:
                if isinstance(error, Unavailable) and not disk.was_full(error):
                    raise
                if not await self._db.write(uploads.fail, claim, Problem(code=error.code, message=error.message)):
                    return  # Another replica has taken it over, and needs the blob.
            except Exception:
                _log.exception("An upload failed")
                message = f"{claim.upload.name} could not be added, through a fault in studybus. See the library's log."
                await self._db.write(uploads.fail, claim, Problem(code="failed", message=message))
            finally:
                work.cancel()
                await asyncio.gather(work, return_exceptions=True)
            if not claim.upload.again:
                await self._host.blobs.delete(claim.learner, claim.upload.blob)

    async def _in_turn(self, claim: Claim, report: Report) -> None:
        if claim.attempt > uploads.MAX_ATTEMPTS:
            raise Failed(f"The library stopped each time it tried to add {claim.upload.name}. Try a smaller file.")
        share = self._shares.setdefault(claim.learner, asyncio.Semaphore(self._share))
        async with contextlib.AsyncExitStack() as turn:

            async def queue_to_listen() -> None:
                await turn.aclose()
                report(Progress(stage="waiting"))
                await turn.enter_async_context(self._listening)

            for queue in (share, self._places):
                await turn.enter_async_context(queue)
            report(Progress(stage="reading"))
            with tempfile.TemporaryDirectory(prefix="studybus-") as folder:
                file = Path(folder, "upload")
                await self._fetch(claim, file)
                await self._add_file(claim, Preparation(self._db, self._embedder, claim, file, report), queue_to_listen)

    async def _fetch(self, claim: Claim, file: Path) -> None:
        if claim.upload.replaces or claim.upload.again:
            document = await self._db.read(lookups.find_own, claim.learner, Which(name=claim.upload.replaces or "?"))
            if claim.upload.again:
                await self._db.read(lookups.write_original, claim.learner, document, file)
                return
        with await asyncio.to_thread(file.open, "wb") as into:
            await self._host.blobs.get(claim.learner, claim.upload.blob, into)

    async def _add_file(self, claim: Claim, work: Preparation, queue_to_listen: Turn) -> None:
        await work.measure()
        if not claim.upload.again and await self._db.write(_is_unchanged, claim, work.digest):
            return
        await self._quota.refuse_early(self._db, claim, work.digest, work.size)
        await work.read(self._host.settings, queue_to_listen)
        # Another upload may take the name while this one is embedded.
        while True:
            placement = await self._db.read(place, claim.learner, claim.upload, work.digest, work.text)
            prepared = await work.prepared_as(placement)
            if await self._db.write(self._quota.limiting(_save), claim, placement, prepared, work.notices):
                return


def _is_unchanged(connection: sa.Connection, claim: Claim, digest: str) -> bool:
    store.lock_shelf(connection, claim.learner)
    stored = store.stored_as(connection, claim.learner, place(connection, claim.learner, claim.upload, digest, "").id)
    if stored is None or stored[1].digest != digest or _is_partial(stored[0]):
        return False
    _finish(connection, claim, versions.confirm(connection, claim.learner, claim.upload, stored[0].id), "unchanged", [])
    return True


def _is_partial(document: Document) -> bool:
    """What was read only in part gets another try, as the settings may have changed. Every recording has a notice."""
    return bool(document.unread_pages or document.notices) and document.seconds is None


def _save(connection: sa.Connection, claim: Claim, at: Placement, prepared: Prepared, notices: list[str]) -> bool:
    store.lock_shelf(connection, claim.learner)
    now = place(connection, claim.learner, claim.upload, prepared.version.digest, prepared.version.text)
    if (now.id, now.name, now.course) != (at.id, at.name, at.course):
        return False
    _finish(
        connection, claim, *versions.save(connection, claim.learner, claim.upload, prepared), [*now.notices, *notices]
    )
    return True


def _finish(connection: sa.Connection, claim: Claim, document: Document, change: Change, notices: list[str]) -> None:
    [document] = lookups.marked(connection, claim.learner, [document])
    if document.class_id:
        notices = [*notices, f"The members of {document.course} can read {document.name}."]
    elif roll.is_taught(connection, claim.learner, document.course):
        notices = [*notices, f"{document.name} has the role of an exam paper, so the class's members cannot read it."]
    added = Added(document=document, change=change, notices=[*document.notices, *notices])
    if not uploads.report(connection, claim, Progress(stage="indexing", added=added)):
        raise Failed("The upload was taken over.")  # Raising rolls the save back.
