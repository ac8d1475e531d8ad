import asyncio
import zipfile

import pytest

from studybus.errors import Failed
from studybus.registry import registered, table_owners
from studybus.settings import Settings
from studybus.storage.archive import read_backup, write_backup
from studybus_services.cli.local.ports import free_port
from tests.support.bus import Bus
from tests.support.product import all_that_is_kept, every_service, study_a_little

OWNERS = table_owners(sorted(registered()))


async def test_a_backup_round_trips_everything_into_either_database(bus, database_url, tmp_path):
    await bus.serve(*every_service())
    await study_a_little(bus.client)
    before = await all_that_is_kept(bus.client)
    assert all(before.values())
    await asyncio.to_thread(write_backup, bus.settings, OWNERS, tmp_path / "one.zip")

    async with Bus(tmp_path / "elsewhere") as other:
        other.configure(database_url=database_url)
        await other.serve(*every_service())
        assert await asyncio.to_thread(read_backup, other.settings, OWNERS, tmp_path / "one.zip") == ["me"]
        assert await all_that_is_kept(other.client) == before
        with pytest.raises(Failed, match="already has data of me"):
            await asyncio.to_thread(read_backup, other.settings, OWNERS, tmp_path / "one.zip")
        assert await asyncio.to_thread(write_backup, other.settings, OWNERS, tmp_path / "two.zip") == ["me"]


async def test_erasing_a_learner_leaves_nothing_of_theirs_and_all_of_anothers(bus, database_url):
    bus.configure(database_url=database_url, port=free_port())
    await bus.serve(*every_service(without=()))
    leaving = bus.client.for_learner("zelda")
    await study_a_little(leaving)
    await study_a_little(bus.client)
    await leaving.ask("What is a quuxwort?")
    kept = await all_that_is_kept(bus.client)

    assert (await bus.run("erase", "--learner", "zelda")).returncode == 1
    assert await leaving.threads()
    erased = await bus.run("erase", "--learner", "zelda", "--yes")
    assert erased.returncode == 0, erased.stderr

    assert not any((await all_that_is_kept(leaving)).values())
    assert await leaving.replay("first") == []
    assert await all_that_is_kept(bus.client) == kept
    assert await asyncio.to_thread(write_backup, bus.settings, OWNERS, bus.folder / "after.zip") == ["me"]
    files = [path for path in bus.folder.rglob("*") if path.is_file()]
    assert [path for path in files if b"quuxwort" in path.read_bytes()] == []


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        (None, "not a studybus backup"),
        ({"notes.txt": "hello"}, "not a studybus backup"),
        ({"studybus-backup.json": '{"format": 2, "owners": []}'}, "newer studybus"),
        ({"studybus-backup.json": '{"format": 1, "owners": ["history"]}', "history.sqlite3": "x" * 999}, "damaged"),
    ],
)
def test_a_file_that_is_no_backup_of_ours_is_refused_with_the_cause(tmp_path, parts, cause):
    path = tmp_path / "backup.zip"
    path.write_text("hello")
    if parts:
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in parts.items():
                archive.writestr(name, content)
    with pytest.raises(Failed, match=cause):
        read_backup(Settings.load({"STUDYBUS_HOME": str(tmp_path / "home")}), OWNERS, path)
