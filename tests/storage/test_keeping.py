import asyncio
import contextlib
import sqlite3
import zipfile

import pytest

from studybus import sample
from studybus.contracts.requests import Request
from studybus.errors import Failed
from studybus.registry import registered, table_owners
from studybus.settings import Settings
from studybus.storage import archive
from studybus.storage.archive import read_backup, write_backup
from studybus_services.cli.local.ports import free_port
from tests.support.agents import Careful, Echo, Slow, step
from tests.support.bus import Bus, eventually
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


async def test_a_backup_is_of_one_instant_whatever_is_written_while_it_is_read(
    bus, database_url, tmp_path, monkeypatch
):
    bus.configure(database_url=database_url)
    await bus.serve(*every_service())
    await bus.client.add(sample.CHAPTER)
    loop, copy = asyncio.get_running_loop(), archive._copy

    async def take_a_quiz():
        [quiz] = (await bus.client.ask(steps=[{"agent": "quiz", "count": 1}])).artifacts
        await bus.client.study.answer(quiz.id, 1, "A")

    def copy_while_a_learner_works(source, target, owner, learner):
        copy(source, target, owner, learner)
        if owner.name == "history":
            asyncio.run_coroutine_threadsafe(take_a_quiz(), loop).result()

    await take_a_quiz()
    monkeypatch.setattr(archive, "_copy", copy_while_a_learner_works)
    await asyncio.to_thread(write_backup, bus.settings, OWNERS, tmp_path / "backup.zip")
    zipfile.ZipFile(tmp_path / "backup.zip").extractall(tmp_path / "parts")

    def column(owner, query):
        with contextlib.closing(sqlite3.connect(tmp_path / "parts" / f"{owner}.sqlite3")) as part:
            return part.execute(query).fetchall()

    [kept] = column("history", "SELECT id FROM history_artifacts")
    assert column("reviewer", "SELECT quiz FROM reviewer_tries") == [kept]


async def test_requests_under_way_at_a_backup_are_restored_as_interrupted_and_an_approval_still_waits(bus, tmp_path):
    bus.configure(learner_requests=1)
    await bus.serve_with_core(Echo(), Careful(), Slow())
    await bus.client.send(Request(id="paused", steps=step("careful")))
    [asked] = await eventually(bus.client.approvals)
    await bus.client.send(Request(id="running", steps=step("echo") + step("slow", gate=str(tmp_path))))
    await eventually(lambda: any(tmp_path.glob("run-*")))
    await anext(bus.client.stream(id="queued", steps=step("echo")))
    await asyncio.to_thread(write_backup, bus.settings, OWNERS, tmp_path / "backup.zip")

    async with Bus(tmp_path / "elsewhere") as other:
        await other.serve_with_core(Careful())
        await asyncio.to_thread(read_backup, other.settings, OWNERS, tmp_path / "backup.zip")
        ends = [await other.client.result(request) for request in ("running", "queued")]
        assert [(end.error.code, len(end.artifacts)) for end in ends] == [("interrupted", 1), ("interrupted", 0)]
        await other.client.approve("paused", asked.approval)
        assert (await eventually(lambda: other.client.result("paused"))).status == "done"
