"""The indexes in memory: bounded across learners, and checked against SQL on every use, so replicas agree."""

import asyncio
from collections import OrderedDict
from weakref import WeakValueDictionary

from pydantic import Field

from studybus.settings import SettingsGroup
from studybus.storage.database import Database
from studybus_services.library import store
from studybus_services.library.index import Index

_Key = tuple[str, str | None]


class IndexSettings(SettingsGroup):
    index_memory_mb: float = Field(default=128, ge=0)


class Indexes:
    def __init__(self, db: Database, settings: IndexSettings) -> None:
        self._db = db
        self._room = settings.index_memory_mb * 2**20
        self._held = OrderedDict[_Key, tuple[str | None, Index]]()
        self._building = WeakValueDictionary[_Key, asyncio.Lock]()
        self.size = 0

    async def of(self, learner: str, course: str | None) -> Index:
        key = (learner, course)
        # Read before the rows, so that an index is never older than the revision it is filed under.
        revision = await self._db.read(store.revision, learner)
        async with self._building.setdefault(key, asyncio.Lock()):
            if key in self._held and self._held[key][0] == revision:
                self._held.move_to_end(key)
                return self._held[key][1]
            self._drop(key)
            index = await self._db.read(lambda connection: Index(store.index_rows(connection, learner, course)))
            self._held[key] = (revision, index)
            self.size += index.size
            while self.size > self._room and len(self._held) > 1:
                self._drop(next(iter(self._held)))
            return index

    def forget(self, learner: str) -> None:
        for key in [key for key in self._held if key[0] == learner]:
            self._drop(key)

    def _drop(self, key: _Key) -> None:
        if held := self._held.pop(key, None):
            self.size -= held[1].size
