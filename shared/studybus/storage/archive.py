"""A backup: a zip of one SQLite file an owner. Being databases, old backups open through the same migrations."""

import json
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Protocol, runtime_checkable

import sqlalchemy as sa

from studybus import disk
from studybus.agents.service import Service
from studybus.errors import Failed
from studybus.settings import Settings
from studybus.storage.database import engine_for_owner
from studybus.storage.migrations import migrate

FORMAT = 1
_MANIFEST = "studybus-backup.json"
_ROWS_AT_ONCE = 50
Owners = Sequence[type[Service]]


@runtime_checkable
class HoldsUnfinishedWork(Protocol):
    @classmethod
    def end_unfinished(cls, connection: sa.Connection) -> None:
        """Runs on a backup's rows before they are restored. The messages that would have moved them are not there."""


def write_backup(settings: Settings, owners: Owners, path: Path, learner: str | None = None) -> list[str]:
    """Returns the learners in it. All owners are read as of one instant, so the product may be running."""
    learners: set[str] = set()
    owners = [owner for owner in owners if _tables(owner)]
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        scratch = Settings.load({"STUDYBUS_HOME": folder})
        with _opened(settings, owners) as sources, _opened(scratch, owners, writing=True) as copies:
            for owner, source, copy in zip(owners, sources, copies, strict=True):
                _copy(source, copy, owner, learner)
                learners |= _learners(copy, owner)
        packed = Path(folder) / "backup.zip"
        packed.touch(mode=0o600)
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(_MANIFEST, json.dumps({"format": FORMAT, "owners": [owner.name for owner in owners]}))
            for owner in owners:
                archive.write(Path(folder) / _part(owner.name), _part(owner.name))
        packed.replace(path)
    return sorted(learners)


def read_backup(settings: Settings, owners: Owners, path: Path) -> list[str]:
    """Adds the backup's learners, and returns them. Nothing is written if one of them already has data here."""
    with tempfile.TemporaryDirectory() as folder, ExitStack() as opened:
        present = _unpack(path, Path(folder), owners)
        scratch = Settings.load({"STUDYBUS_HOME": folder})
        try:
            sources = opened.enter_context(_opened(scratch, present, writing=True))
        except (sa.exc.DatabaseError, sqlite3.DatabaseError) as error:
            if disk.was_full(error):
                raise
            raise Failed(f"{path.name} is damaged: a database in it cannot be read.") from None
        learners = set().union(*map(_learners, sources, present))
        for owner, source in zip(present, sources, strict=True):
            if issubclass(owner, HoldsUnfinishedWork):
                owner.end_unfinished(source)
        targets = opened.enter_context(_opened(settings, present, writing=True))
        if taken := learners & set().union(*map(_learners, targets, present)):
            names = ", ".join(sorted(taken))
            raise Failed(f"This home already has data of {names}. Restore into a new home, or `studybus erase` first.")
        for owner, source, target in zip(present, sources, targets, strict=True):
            _copy(source, target, owner, None)
    return sorted(learners)


def _unpack(path: Path, folder: Path, owners: Owners) -> Owners:
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read(_MANIFEST))
            if manifest["format"] > FORMAT:
                raise Failed(f"{path.name} was written by a newer studybus. Upgrade to restore it.")
            if unknown := set(manifest["owners"]) - {owner.name for owner in owners}:
                raise Failed(f"{path.name} holds data of {', '.join(sorted(unknown))}, which is not installed here.")
            present = [owner for owner in owners if owner.name in manifest["owners"]]
            for owner in present:
                archive.extract(_part(owner.name), folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError):
        raise Failed(f"{path.name} is not a studybus backup, or is damaged.") from None
    return present


@contextmanager
def _opened(settings: Settings, owners: Owners, *, writing: bool = False) -> Iterator[list[sa.Connection]]:
    """A connection for each owner, on tables of this release. All see one instant, in one transaction a database."""
    with ExitStack() as opened:
        engines: dict[sa.URL, sa.Engine] = {}
        urls = []
        for owner in owners:
            engine = engine_for_owner(settings, owner.name)
            opened.callback(engine.dispose)
            urls.append(engine.url)
            with engines.setdefault(engine.url, engine).begin() as connection:
                _take_write_lock(connection)
                migrate(connection, owner.name, owner.folder() / "migrations")
        connections = {url: opened.enter_context(engine.begin()) for url, engine in engines.items()}
        # The largest first: the others' writers need not wait while a textbook is being saved.
        in_order = sorted(connections.values(), key=_size, reverse=True)
        if writing:
            for connection in in_order:
                _take_write_lock(connection)
        else:
            _take_snapshots(in_order)
        yield [connections[url] for url in urls]


def _take_snapshots(connections: Sequence[sa.Connection]) -> None:
    """SQLite files share no transaction, so every writer is held off for the moment in which the reads begin."""
    with ExitStack() as held:
        for connection in connections:
            if connection.dialect.name == "sqlite":
                _take_write_lock(held.enter_context(connection.engine.begin()))
                connection.exec_driver_sql("BEGIN")
                connection.exec_driver_sql("SELECT count(*) FROM sqlite_master").close()
            else:
                connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")


def _take_write_lock(connection: sa.Connection) -> None:
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")


def _size(connection: sa.Connection) -> int:
    return Path(connection.engine.url.database or "").stat().st_size if connection.dialect.name == "sqlite" else 0


def _copy(source: sa.Connection, target: sa.Connection, owner: type[Service], learner: str | None) -> None:
    for table in _tables(owner):
        wanted = sa.select(table) if learner is None else sa.select(table).where(table.c.learner == learner)
        for rows in source.execute(wanted.execution_options(yield_per=_ROWS_AT_ONCE)).mappings().partitions():
            target.execute(table.insert(), [dict(row) for row in rows])


def _learners(connection: sa.Connection, owner: type[Service]) -> set[str]:
    return {name for table in _tables(owner) for name in connection.scalars(sa.select(table.c.learner).distinct())}


def _tables(owner: type[Service]) -> list[sa.Table]:
    return [table for table in owner.tables.sorted_tables if table.info.get("backup", True)] if owner.tables else []


def _part(owner: str) -> str:
    return f"{owner}.sqlite3"
