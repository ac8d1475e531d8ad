"""The indexes in memory: one a shelf, bounded in all, and checked against SQL on every use, so replicas agree."""

import asyncio
from collections import OrderedDict
from weakref import WeakValueDictionary

from prometheus_client import Counter
from pydantic import Field

from studybus.settings import SettingsGroup
from studybus.storage.database import Database
from studybus_services.library import store
from studybus_services.library.classes.access import Shelf
from studybus_services.library.holders import Holders
from studybus_services.library.index import Index

builds = Counter("studybus_index_builds", "Search indexes that the library built from its tables")


class IndexSettings(SettingsGroup):
    index_memory_mb: float = Field(default=128, ge=0)


class Indexes:
    """All members of a class have equal shelves, and so one index."""

    def __init__(self, db: Database, settings: IndexSettings, holders: Holders) -> None:
        self._db = db
        self._holders = holders
        self._room = settings.index_memory_mb * 2**20
        self._held = OrderedDict[Shelf, tuple[str | None, Index]]()
        self._building = WeakValueDictionary[Shelf, asyncio.Lock]()
        self.size = 0

    async def of(self, shelf: Shelf) -> Index:
        shelf = Shelf(shelf.owner, shelf.courses, shelf.lent)  # Nothing of the member who asked is kept.
        # Read before the rows, so that an index is never older than the revision it is filed under.
        revision = await self._db.read(store.revision, shelf.owner)
        async with self._building.setdefault(shelf, asyncio.Lock()):
            if shelf in self._held and self._held[shelf][0] == revision:
                self._held.move_to_end(shelf)
                return self._held[shelf][1]
            self._drop(shelf)
            try:
                await self._holders.hold(shelf)  # At once, so that no other replica builds it meanwhile.
                index = await self._db.read(lambda connection: Index(store.index_rows(connection, shelf)))
            except BaseException:
                await self._holders.release(shelf)
                raise
            builds.inc()
            self._held[shelf] = (revision, index)
            self.size += index.size
        while self.size > self._room and len(self._held) > 1:
            await self._let_go(next(iter(self._held)))
        return index

    async def forget(self, owner: str) -> None:
        for shelf in [shelf for shelf in self._held if shelf.owner == owner]:
            await self._let_go(shelf)

    async def _let_go(self, shelf: Shelf) -> None:
        if self._drop(shelf):
            await self._holders.release(shelf)

    def _drop(self, shelf: Shelf) -> bool:
        if held := self._held.pop(shelf, None):
            self.size -= held[1].size
        return held is not None
