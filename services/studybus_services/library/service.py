"""The library's calls."""

import asyncio
import base64
import contextlib

from studybus.agents.service import answers
from studybus.contracts import documents, library
from studybus.contracts import figures as pictures
from studybus.contracts.parts import READ_CLOSELY, CloseQuery, CloseReading
from studybus.contracts.recordings import recording_type
from studybus.contracts.records import Nothing
from studybus.errors import Unavailable
from studybus_services.library import figures, lookups, moves, readers, tables, uploads, versions
from studybus_services.library.adding import Adder
from studybus_services.library.answering.pool import AnswerModelSettings, ReaderPool
from studybus_services.library.classes.renaming import rename_course
from studybus_services.library.classes.service import KeepsClasses
from studybus_services.library.embedding import Embedder, EmbeddingSettings
from studybus_services.library.finding import Finder
from studybus_services.library.holders import Holders
from studybus_services.library.index import natural_order
from studybus_services.library.indexes import Indexes, IndexSettings
from studybus_services.library.key_terms import spotting
from studybus_services.library.page_pictures import PagePictures
from studybus_services.library.parts.service import ReadsParts
from studybus_services.library.quota import ListsStorage

_SWEEP_SECONDS = 10


class Library(ReadsParts, ListsStorage, KeepsClasses):
    name = "library"
    tables = tables.metadata

    async def start(self) -> None:
        settings = self.host.settings
        self._embedder = Embedder(settings.group(EmbeddingSettings))
        self._reader_pool = ReaderPool(settings.group(AnswerModelSettings))
        handed_on = (library.SEARCH, library.GATHER, library.OUTLINE)
        self._holders = Holders(self.host, {call: run for call, run in self.handlers().items() if call in handed_on})
        self._indexes = Indexes(self.db, settings.group(IndexSettings), self._holders)
        self._finder = Finder(self.db, self._indexes, self._holders, self._embedder)
        self._adder = Adder(self.host, self.db, self._embedder)
        self._pages = PagePictures(self.db, settings)
        self._moves = moves.MoveSender(self.host, self.db)
        self._sweeping = asyncio.create_task(self._sweep())

    async def stop(self) -> None:
        self._sweeping.cancel()
        await self._holders.stop()
        await asyncio.gather(self._sweeping, self._adder.stop(), self._finder.stop(), return_exceptions=True)
        self._embedder.close()
        self._reader_pool.close()

    async def erased(self, learner: str) -> None:
        await self._indexes.forget(learner)
        self._embedder.forget()
        spotting.forget()
        self.forget_parts()

    @answers(library.SEARCH)
    async def search(self, learner: str, search: library.Search) -> library.Found:
        return await self._finder.search(learner, search)

    @answers(library.GATHER)
    async def gather(self, learner: str, gather: library.Gather) -> library.Material:
        return await self._finder.gather(learner, gather)

    @answers(library.OUTLINE)
    async def outline(self, learner: str, query: library.OutlineQuery) -> library.Outline:
        return await self._finder.outline(learner, query)

    @answers(library.GET_PASSAGES)
    async def passages(self, learner: str, wanted: library.PassageIds) -> library.Passages:
        ids = [each for each in wanted.ids if each.isalnum()]
        return library.Passages(passages=await self.db.read(lookups.passages_by_id, learner, ids))

    @answers(library.EMBED)
    async def embed(self, learner: str, wanted: library.Texts) -> library.Vectors:
        vectors = await self._embedder.queries(wanted.texts)
        return library.Vectors(packed=None if vectors is None else base64.b64encode(vectors.tobytes()).decode())

    @answers(library.COMPARE)
    async def compare(self, learner: str, comparison: library.Comparison) -> library.Closeness:
        return library.Closeness(scores=await self._embedder.compare(comparison))

    @answers(library.FIND_ANSWER)
    async def find_answer(self, learner: str, excerpt: library.Excerpt) -> library.Finding:
        return await self._reader_pool.find(excerpt)

    @answers(READ_CLOSELY)
    async def read_closely(self, learner: str, wanted: CloseQuery) -> CloseReading:
        return await self._reader_pool.read_closely(await self.parts(learner, wanted), wanted)

    @answers(documents.CHECK_FILES)
    async def intake(self, learner: str, files: documents.FileNames) -> documents.Intake:
        limit = self.host.settings.group(readers.ReaderSettings).max_file_mb
        supported = [readers.is_supported(name) or bool(recording_type(name)) for name in files.names]
        return documents.Intake(max_file_mb=limit, supported=supported)

    @answers(documents.LIST_UPLOADS)
    async def underway(self, learner: str, _nothing: Nothing) -> documents.Uploads:
        return documents.Uploads(uploads=await self.db.read(uploads.underway, learner))

    @answers(documents.ADD)
    async def add(self, learner: str, upload: documents.Upload) -> documents.Progress:
        progress = await self._adder.add(learner, upload)
        if progress.added and progress.added.change == "replaced":
            await self._moves.send(learner)
        return progress

    @answers(documents.LIST_DOCUMENTS)
    async def listed(self, learner: str, query: documents.DocumentQuery) -> documents.DocumentList:
        found = await self.db.read(lookups.listed, learner, query.course)
        return documents.DocumentList(
            documents=sorted(found, key=lambda each: (each.course or "", natural_order(each.name)))
        )

    @answers(documents.GET_DOCUMENT)
    async def document(self, learner: str, which: documents.Which) -> documents.Document:
        return await self.db.read(lookups.find, learner, which)

    @answers(documents.SHOW)
    async def show(self, learner: str, which: documents.Which) -> documents.DocumentText:
        document, text = await self.db.read(lookups.shown, learner, which)
        return documents.DocumentText(document=document, text=text)

    @answers(documents.REMOVE)
    async def remove(self, learner: str, which: documents.Which) -> documents.Document:
        removed = await self.db.write(versions.remove, learner, which)
        await self._indexes.forget(learner)
        return removed

    @answers(documents.SET_ROLE)
    async def set_role(self, learner: str, change: documents.RoleChange) -> documents.Document:
        return await self._marked(learner, await self.db.write(versions.set_role, learner, change, change.role))

    @answers(documents.MOVE)
    async def move(self, learner: str, relocation: documents.Relocation) -> documents.Document:
        moved = await self.db.write(moves.move_document, learner, relocation)
        await self._moves.send(learner)
        return await self._marked(learner, moved)

    @answers(documents.RENAME_COURSE)
    async def rename_course(self, learner: str, renaming: documents.Renaming) -> documents.CourseSummary:
        renamed, members = await self.db.write(rename_course, learner, renaming)
        await asyncio.gather(*map(self._moves.send, (learner, *members)))
        return renamed

    @answers(documents.UNDO)
    async def undo(self, learner: str, wanted: documents.Undo) -> documents.Document:
        restored = await self.db.write(versions.undo, learner, wanted)
        await self._moves.send(learner)
        return await self._marked(learner, restored)

    @answers(documents.FIND_QUOTE)
    async def find_quote(self, learner: str, quotation: documents.Quotation) -> library.Passage:
        return await self.db.read(lookups.passage_quoted, learner, quotation)

    @answers(documents.FIND_EDITED_OUT)
    async def find_edited_out(self, learner: str, cited: documents.Cited) -> documents.EditedOut:
        return documents.EditedOut(positions=await self.db.read(lookups.edited_out, learner, cited.citations))

    @answers(pictures.LIST_FIGURES)
    async def list_figures(self, learner: str, query: pictures.FigureQuery) -> pictures.Figures:
        return pictures.Figures(figures=await self.db.read(figures.listed, learner, query))

    @answers(pictures.GET_PICTURE)
    async def picture(self, learner: str, which: pictures.FigureId) -> pictures.Picture:
        return await self.db.read(figures.picture, learner, which.id)

    @answers(pictures.DRAW_PAGE)
    async def draw_page(self, learner: str, query: pictures.PageQuery) -> pictures.PagePicture:
        return await self._pages.draw(learner, query)

    @answers(documents.ORIGINAL)
    async def original(self, learner: str, query: documents.PartQuery) -> documents.FilePart:
        content, last = await self.db.read(lookups.file_part, learner, query)
        return documents.FilePart(packed=base64.b64encode(content).decode(), last=last)

    @answers(documents.LIST_COURSES)
    async def courses(self, learner: str, _nothing: Nothing) -> documents.Courses:
        return documents.Courses(courses=await self.db.read(lookups.courses, learner))

    async def _marked(self, learner: str, document: documents.Document) -> documents.Document:
        return (await self.db.read(lookups.marked, learner, [document]))[0]

    async def _sweep(self) -> None:
        """Finishes the uploads and moves of a replica that died, even if their clients have gone too."""
        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            with contextlib.suppress(Unavailable):
                await self._adder.resume_abandoned()
                await self._moves.send_overdue()
