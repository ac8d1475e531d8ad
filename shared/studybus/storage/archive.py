"""A backup: a zip of one SQLite file an owner. Being databases, old backups open through the same migrations."""

import json
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import sqlalchemy as sa

from studybus.agents.service import Service
from studybus.errors import Failed
from studybus.settings import Settings
from studybus.storage.database import engine_for_owner
from studybus.storage.migrations import migrate

FORMAT = 1
_MANIFEST = "studybus-backup.json"
_ROWS_AT_ONCE = 50
Owners = Sequence[type[Service]]


def write_backup(settings: Settings, owners: Owners, path: Path, learner: str | None = None) -> list[str]:
    """Returns the learners in it. Each owner's part is one snapshot, so the product may be running."""
    learners: set[str] = set()
    owners = [owner for owner in owners if _tables(owner)]
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        scratch = Settings.load({"STUDYBUS_HOME": folder})
        for owner in owners:
            with _opened(settings, owner) as source, _opened(scratch, owner) as copy:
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
            sources = [opened.enter_context(_opened(scratch, owner)) for owner in present]
        except (sa.exc.DatabaseError, sqlite3.DatabaseError):
            raise Failed(f"{path.name} is damaged: a database in it cannot be read.") from None
        learners = set().union(*map(_learners, sources, present))
        taken: set[str] = set()
        for owner in present:
            with _opened(settings, owner) as target:
                taken |= learners & _learners(target, owner)
        if taken:
            names = ", ".join(sorted(taken))
            raise Failed(f"This home already has data of {names}. Restore into a new home, or `studybus erase` first.")
        for owner, source in zip(present, sources, strict=True):
            with _opened(settings, owner) as target:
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
def _opened(settings: Settings, owner: type[Service]) -> Iterator[sa.Connection]:
    """In one transaction, on tables of this release."""
    engine = engine_for_owner(settings, owner.name)
    is_sqlite = engine.dialect.name == "sqlite"
    try:
        with engine.begin() as connection:
            if is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            migrate(connection, owner.name, owner.folder() / "migrations")
        with engine.begin() as connection:
            connection.exec_driver_sql("BEGIN" if is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield connection
    finally:
        engine.dispose()


def _copy(source: sa.Connection, target: sa.Connection, owner: type[Service], learner: str | None) -> None:
    if target.dialect.name == "sqlite":
        # The first statement takes the write lock, waiting for a running service, before any snapshot is read.
        target.execute(_tables(owner)[0].delete().where(sa.false()))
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
