"""Pictures of a PDF's pages. They are drawn when asked for, apart from the service and under the readers' limits."""

import asyncio
import tempfile
from pathlib import Path

from studybus.contracts.documents import Which
from studybus.contracts.figures import PagePicture, PageQuery
from studybus.errors import Failed, Invalid, NotFound
from studybus.settings import Settings
from studybus.storage.database import Database
from studybus_services.library import lookups
from studybus_services.library.readers.isolation import run_apart
from studybus_services.library.readers.limits import ReaderSettings
from studybus_services.library.readers.source import Source
from studybus_services.library.reading import Unreadable

_CHILD = "studybus_services.library.page_drawing"
_AT_ONCE = 2
_SECONDS = 25


class PagePictures:
    def __init__(self, db: Database, settings: Settings) -> None:
        limits = settings.group(ReaderSettings)
        self._db = db
        self._limits = limits.model_copy(update={"read_seconds": min(limits.read_seconds, _SECONDS)})
        self._places = asyncio.Semaphore(_AT_ONCE)

    async def draw(self, learner: str, query: PageQuery) -> PagePicture:
        document = await self._db.read(lookups.find, learner, Which(name=query.document_id))
        if document.format != "pdf":
            raise Invalid(f"{document.name} is not a PDF, so it has no pages to show.")
        if query.page > (document.pages or 0):
            raise NotFound(f"{document.name} has no page {query.page}.")
        lines: list[bytes] = []
        async with self._places:
            with tempfile.TemporaryDirectory(prefix="studybus-") as folder:
                file = Path(folder, "original")
                await self._db.read(lookups.write_original, learner, document, file)
                job = query.model_copy(update={"path": str(file)})
                try:
                    await run_apart(_CHILD, job, Source(file, document.name, self._limits), lines.append)
                except Unreadable:
                    raise Failed(f"Page {query.page} of {document.name} could not be drawn. Open the PDF.") from None
        return PagePicture.model_validate_json(b"".join(lines))
