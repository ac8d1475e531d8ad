"""Brief SQLite transactions on the event loop. In a thread, passing the interpreter's lock costs more than they do."""

import sqlite3
from typing import Any

import sqlalchemy as sa

from studybus.storage.batches import Work
from studybus.storage.prepared import driver

_BETWEEN_CHECKPOINTS = 100


class InlineWriter:
    """It never waits for a lock and never checkpoints, which syncs the disk. The writer's thread does both."""

    def __init__(self, engine: sa.Engine) -> None:
        self._connection = engine.connect()
        self._raw = driver(self._connection)
        self._raw.execute("PRAGMA busy_timeout=0")
        self._raw.execute("PRAGMA wal_autocheckpoint=0")
        self._raw.execute("PRAGMA temp_store=MEMORY")  # For the savepoints' journal.
        self._written = 0

    def begin(self, works: int) -> bool:
        """False where the thread must take this transaction."""
        self._written += works
        if self._written > _BETWEEN_CHECKPOINTS:
            self._written = 0
            return False
        try:
            self._raw.execute("BEGIN IMMEDIATE")
        except sqlite3.OperationalError:
            return False
        return True

    def commit(self, work: Work) -> Any:
        try:
            value = work(self._connection)
            self._raw.commit()
        except BaseException:
            self._raw.rollback()
            raise
        return value

    def close(self) -> None:
        self._connection.close()
