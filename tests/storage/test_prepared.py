import asyncio
import datetime as dt
import sqlite3
import threading
from contextlib import closing

import pytest
import sqlalchemy as sa

from studybus.errors import Unavailable
from studybus.storage.prepared import Prepared
from studybus_services.history.tables import threads
from tests.storage.test_database import opened

ADD, ALL = Prepared(threads.insert()), Prepared(sa.select(threads).order_by(threads.c.id).limit(1000))
NOON = dt.datetime(2026, 1, 1, 12, tzinfo=dt.timezone(dt.timedelta(hours=2)))


def add(name, title="Cells"):
    def work(connection):
        ADD.run(connection, {"learner": "me", "id": name, "title": title, "updated": NOON})
        return threading.current_thread()

    return work


async def names(database):
    return [row.id for row in await database.read(ALL.run, {})]


async def test_a_prepared_statement_stores_and_reads_what_sqlalchemy_would(tmp_path, database_url):
    database = await opened(tmp_path, database_url)
    await database.write_briefly(add("a", ":id 100% \x00 'é'"))
    (row,) = await database.read(ALL.run, {})
    assert (row.format, row.title, row.updated) == (1, ":id 100% \ufffd 'é'", NOON)
    assert await database.read(lambda connection: connection.execute(sa.select(threads)).all()) == [row]
    await database.close()


@pytest.mark.parametrize("others", [[], ["b"]])
async def test_a_brief_write_that_fails_leaves_nothing_and_spares_the_others(tmp_path, database_url, others):
    database = await opened(tmp_path, database_url)
    works = [lambda connection: (add("a")(connection), add("a")(connection)), *map(add, others)]
    outcomes = await asyncio.gather(*map(database.write_briefly, works), return_exceptions=True)
    assert "unique" in str(outcomes[0]).lower()
    await database.write_briefly(add("c"))
    assert await names(database) == [*others, "c"]
    await database.close()


async def test_a_brief_write_waits_for_a_lock_off_the_event_loop(tmp_path):
    database = await opened(tmp_path, f"sqlite:///{tmp_path}/history.sqlite3")
    assert await database.write_briefly(add("a")) is threading.current_thread()
    with closing(sqlite3.connect(tmp_path / "history.sqlite3")) as other:
        other.execute("BEGIN IMMEDIATE")
        writing = asyncio.create_task(database.write_briefly(add("b")))
        await asyncio.sleep(0.05)
        assert not writing.done()
    assert await writing is not threading.current_thread()
    assert await names(database) == ["a", "b"]
    await database.close()


async def test_brief_writes_do_not_let_the_log_grow_for_ever(tmp_path):
    database = await opened(tmp_path, f"sqlite:///{tmp_path}/history.sqlite3")
    for number in range(600):
        await database.write_briefly(add(str(number), "x" * 40_000))
    assert (tmp_path / "history.sqlite3-wal").stat().st_size < 600 * 40_000 / 2
    await database.close()


async def test_prepared_statements_wait_out_a_server_that_is_down_or_read_only(tmp_path, postgres):
    database = await opened(tmp_path, postgres.new_database())
    await database.write_briefly(add("a"))
    with pytest.raises(Unavailable, match="read-only"):
        await database.write(lambda c: (c.execute(sa.text("SET TRANSACTION READ ONLY")), add("b")(c)))
    postgres.crash()
    postgres.start()
    with pytest.raises(Unavailable):
        await database.write_briefly(add("b"))
    await database.write_briefly(add("c"))
    assert await names(database) == ["a", "c"]
    await database.close()
