import asyncio
import sqlite3

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from studybus.errors import Misconfigured, Unavailable
from studybus.registry import registered, table_owners
from studybus.settings import Settings
from studybus.storage.database import Database
from studybus_services.history.service import History

OWNERS = table_owners(sorted(registered()))


def opened(home, url, owner=History):
    settings = Settings.load({"STUDYBUS_HOME": str(home), "STUDYBUS_DATABASE_URL": url})
    return Database.open(settings, owner.name, owner.folder() / "migrations")


def run(statement):
    return lambda connection: (result := connection.execute(sa.text(statement))).returns_rows and result.scalar()


@pytest.mark.parametrize("owner", OWNERS, ids=lambda owner: owner.name)
async def test_migrations_make_exactly_the_tables_that_the_code_uses(tmp_path, database_url, owner):
    database = await opened(tmp_path, database_url, owner)
    options = {"version_table": f"{owner.name}_version"}
    differences = await database.read(
        lambda c: compare_metadata(MigrationContext.configure(c, opts=options), owner.tables)
    )
    await database.close()
    assert differences == []


def test_every_table_names_its_owner_its_learner_and_its_format():
    for owner in OWNERS:
        for table in owner.tables.sorted_tables:
            assert table.name.startswith(owner.name)
            assert {"learner", "format"} <= set(table.columns.keys())


async def test_replicas_that_start_together_migrate_once(tmp_path, database_url):
    replicas = await asyncio.gather(*(opened(tmp_path, database_url) for _ in range(3)))
    assert await replicas[0].read(run("SELECT count(*) FROM history_version")) == 1
    for replica in replicas:
        await replica.close()


async def test_a_new_sqlite_file_that_another_replica_holds_is_waited_for(tmp_path):
    other = sqlite3.connect(tmp_path / "history.sqlite3", isolation_level=None)
    other.execute("BEGIN IMMEDIATE")
    asyncio.get_running_loop().call_later(0.5, other.close)
    database = await opened(tmp_path, "")
    assert await database.read(run("PRAGMA journal_mode")) == "wal"
    await database.close()


async def test_a_database_of_a_newer_release_is_refused_untouched(tmp_path, database_url):
    database = await opened(tmp_path, database_url)
    await database.write(run("UPDATE history_version SET version_num = '9999'"))
    with pytest.raises(Misconfigured, match="newer studybus"):
        await opened(tmp_path, database_url)
    assert await database.read(run("SELECT version_num FROM history_version")) == "9999"
    await database.close()


async def test_a_failed_transaction_leaves_nothing(tmp_path, database_url):
    def half_done(connection):
        run("INSERT INTO history_learners (learner, format, timezone) VALUES ('me', 1, 'UTC')")(connection)
        raise KeyError

    database = await opened(tmp_path, database_url)
    whole = run("INSERT INTO history_learners (learner, format, timezone) VALUES ('you', 1, 'UTC')")
    outcomes = await asyncio.gather(database.write(half_done), database.write(whole), return_exceptions=True)
    assert isinstance(outcomes[0], KeyError)
    assert await database.read(run("SELECT min(learner) FROM history_learners")) == "you"
    await database.close()


async def test_a_database_that_is_down_or_read_only_is_unavailable_and_then_works_again(tmp_path, postgres):
    url = postgres.new_database()
    database, change = await opened(tmp_path, url), run("DELETE FROM history_learners")
    with pytest.raises(Unavailable, match="read-only"):
        await database.write(lambda connection: (run("SET TRANSACTION READ ONLY")(connection), change(connection)))
    postgres.crash()
    try:
        for _ in range(2):
            with pytest.raises(Unavailable):
                await database.write(change)
        assert not await database.reachable()
    finally:
        postgres.start()
    assert await database.reachable()
    await database.close()
