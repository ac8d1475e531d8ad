"""Answers to what agents ask of the material."""

import asyncio
import logging
from collections.abc import Collection, Iterable

import numpy as np

from studybus.contracts import library
from studybus.errors import Unavailable
from studybus.storage.database import Database
from studybus.text.words import query_terms, respell
from studybus_services.library import gathering, lookups, spelling, store
from studybus_services.library.classes import access
from studybus_services.library.classes.access import Shelf
from studybus_services.library.classes.joined_index import joined
from studybus_services.library.embedding import MISSING_NOTICE, Embedder, is_latin
from studybus_services.library.encoder import Vectors
from studybus_services.library.holders import Holders
from studybus_services.library.index import Index, Scores
from studybus_services.library.indexes import Indexes
from studybus_services.library.naming import named_part, scope, subject_terms
from studybus_services.library.ranking import rank

_MAX_QUERY_CHARACTERS = 4000
_MOST_READ = 600
_log = logging.getLogger(__name__)


class Finder:
    def __init__(self, db: Database, indexes: Indexes, holders: Holders, embedder: Embedder) -> None:
        self._db = db
        self._indexes = indexes
        self._holders = holders
        self._embedder = embedder
        self._filling: dict[str, asyncio.Task[None]] = {}

    async def search(self, learner: str, search: library.Search) -> library.Found:
        shelves = await self._shelves(learner, search.course)
        if shelves and (answer := await self._holders.ask(shelves[0], library.SEARCH, learner, search)):
            return answer
        index, query = await self._index(shelves), search.query[:_MAX_QUERY_CHARACTERS]
        within = index.where(lambda place: place.role in search.roles)
        if not within.any():
            return library.Found(hits=[], on_topic=False, empty=True)
        respelt = await self._spellings(shelves, index, query)
        query = respell(query, respelt)
        vectors = await self._vectors(index, [query])
        ranking = await asyncio.to_thread(rank, index, query, vectors.get(query), within)
        best = ranking.best(search.limit).tolist()
        passages = await self._passages(shelves, index, best)
        if passages is None:
            return await self.search(learner, search)
        hits = [
            library.Hit(
                passage=passage,
                score=float(ranking.score[at]),
                coverage=min(1, float(ranking.coverage[at])),
                similarity=float(ranking.similarity[at])
                if ranking.similarity is not None and index.has_vector[at]
                else None,
            )
            for at, passage in zip(best, passages, strict=True)
        ]
        return library.Found(
            hits=hits, on_topic=ranking.on_topic, respelt=respelt, weights=ranking.weights, notices=self._notices()
        )

    async def gather(self, learner: str, gather: library.Gather) -> library.Material:
        shelves = await self._shelves(learner, gather.course)
        if shelves and (answer := await self._holders.ask(shelves[0], library.GATHER, learner, gather)):
            return answer
        index = await self._index(shelves, gather.document)
        found, material = await self._relevance(shelves, index, gather)
        if not found.any() and not any(place.role in gather.roles for place in index.places):
            return library.Material(passages=[], empty=True)
        kept = gathering.within_words(index, found, gather.max_words).tolist()
        passages = await self._passages(shelves, index, kept)
        if passages is None:
            return await self.gather(learner, gather)
        relevance = {index.ids[at]: round(float(found[at]), 3) for at in kept}
        return library.Material(
            passages=passages,
            relevance=relevance if len(set(relevance.values())) > 1 else {},
            is_part=material.is_part,
            named=material.named,
            respelt=material.respelt,
            complete=len(kept) == np.count_nonzero(found),
            notices=self._notices() if gather.topic else [],
        )

    async def outline(self, learner: str, query: library.OutlineQuery) -> library.Outline:
        shelves = await self._shelves(learner, query.course)
        if shelves and (answer := await self._holders.ask(shelves[0], library.OUTLINE, learner, query)):
            return answer
        index = await self._index(shelves)
        found, _ = await self._relevance(shelves, index, library.Gather(topic=query.topic, roles=query.roles))
        return library.Outline(sections=await asyncio.to_thread(gathering.sections, index, found))

    async def stop(self) -> None:
        filling = list(self._filling.values())
        for task in filling:
            task.cancel()
        await asyncio.gather(*filling, return_exceptions=True)

    async def _shelves(self, learner: str, course: str | None) -> list[Shelf]:
        """Those that hold anything. A call goes where the first's index is, as a class's soon lies everywhere."""
        return [shelf for shelf in await self._db.read(access.shelves, learner, course) if shelf.courses]

    async def _index(self, shelves: list[Shelf], named: str | None = None) -> Index:
        parts = [(shelf, await self._indexes.of(shelf)) for shelf in shelves]
        for shelf, index in parts:
            if index.lacks_vectors and self._embedder.wanted and shelf.owner not in self._filling:
                self._filling[shelf.owner] = asyncio.create_task(self._fill_vectors(shelf.owner))
        return joined(parts, named) if parts else Index([])

    async def _relevance(
        self, shelves: list[Shelf], index: Index, gather: library.Gather
    ) -> tuple[Scores, library.Material]:
        """Each passage's relevance, and how the topic was understood."""
        within, topic = scope(index, gather), (gather.topic or "")[:_MAX_QUERY_CHARACTERS]
        if part := await asyncio.to_thread(named_part, index, topic, within):
            within, topic = part
        if not subject_terms(topic) or not within.any():
            return within.astype(np.float32), library.Material(passages=[], is_part=True)
        respelt = await self._spellings(shelves, index, topic)
        phrases, subjects = gathering.phrases(respell(topic, respelt)), []
        vectors = await self._vectors(index, phrases)
        for phrase in phrases:
            holding = np.flatnonzero(index.holding(query_terms(phrase)) & within)
            if len(holding) > _MOST_READ:
                holding = rank(index, phrase, None, within).best(_MOST_READ)
            subjects.append(gathering.Subject(phrase, vectors.get(phrase), await self._read(shelves, index, holding)))
        found, named = await asyncio.to_thread(
            gathering.relevance, index, subjects, within, everywhere=gather.everywhere
        )
        if part and not found.any():
            # In "chapter 3, cell division" the number already says which.
            return within.astype(np.float32), library.Material(passages=[], is_part=True)
        return found, library.Material(passages=[], named=named, respelt=respelt)

    async def _spellings(self, shelves: list[Shelf], index: Index, text: str) -> dict[str, str]:
        """The words of `text` that the material lacks, each with the material's word that it seems to mean."""
        spellings = {}
        for phrase, holders in spelling.initials(index, text).items():
            held = (await self._read(shelves, index, holders)).values()
            short = spelling.abbreviated(phrase, held)
            if short and (" " not in phrase or await self._is_short_for(phrase, short, held)):
                spellings[phrase], text = short, respell(text, {phrase: short})
        for word in spelling.unknown_words(index, text):
            held = (await self._read(shelves, index, spelling.likely_holders(index, word))).values()
            encoder = await self._embedder.encoder(wait_seconds=10) if held else None
            meant = spelling.meant(word, held, is_english=encoder.knows if encoder else lambda _: False)
            if meant and (not word[:-2].startswith(meant) or await self._is_short_for(word, meant, held)):
                spellings[word] = meant
        return spellings

    async def _is_short_for(self, typed: str, short: str, passages: Collection[library.Passage]) -> bool:
        vectors = await self._embedder.queries([typed, *spelling.uses_of(short, passages)])
        return spelling.fits(typed, short, passages, None if vectors is None else vectors[1:] @ vectors[0])

    async def _read(self, shelves: list[Shelf], index: Index, numbers: Iterable[int]) -> dict[int, library.Passage]:
        by_id = {index.ids[at]: int(at) for at in numbers}
        passages = await self._db.read(lookups.passages_on, shelves, list(by_id)) if by_id else []
        return {by_id[passage.id]: passage for passage in passages}

    async def _vectors(self, index: Index, queries: list[str]) -> dict[str, Vectors]:
        readable = [query for query in queries if is_latin(query)]
        vectors = await self._embedder.queries(readable) if readable and index.vectors is not None else None
        return {} if vectors is None else dict(zip(readable, vectors, strict=True))

    async def _passages(self, shelves: list[Shelf], index: Index, numbers: list[int]) -> list[library.Passage] | None:
        """None where a document was replaced or removed since the index was taken."""
        passages = await self._db.read(lookups.passages_on, shelves, [index.ids[at] for at in numbers])
        if len(passages) == len(numbers):
            return passages
        for shelf in shelves:
            await self._indexes.forget(shelf.owner)
        return None

    def _notices(self) -> list[str]:
        return [MISSING_NOTICE] if self._embedder.failed else []

    async def _fill_vectors(self, learner: str) -> None:
        """Embeds what was added while the model could not be had."""
        try:
            while (encoder := await self._embedder.encoder(wait_seconds=60)) and (
                rows := await self._db.read(store.without_vectors, learner, 128)
            ):
                vectors = await self._embedder.passages(encoder, [(row.section, row.text) for row in rows])
                filled = dict(zip((row.id for row in rows), vectors, strict=True))
                await self._db.write(store.fill_vectors, learner, filled)
        except Unavailable as error:
            _log.warning("Vectors will be filled in at the next search. %s", error.message)
        finally:
            del self._filling[learner]
