import asyncio
import contextlib
import datetime as dt
import io

import pytest

from studybus.contracts.documents import ADD, REMOVE, Upload, Which
from studybus.contracts.library import SEARCH, Search
from studybus.errors import Failed, NotFound
from studybus.testing import Harness
from studybus_services.library import readers, uploads
from studybus_services.library.service import Library
from tests.support.bus import eventually
from tests.support.material import KEYWORDS_ONLY, add_text


@pytest.fixture
async def replicas(tmp_path):
    settings = KEYWORDS_ONLY | {"STUDYBUS_HOME": str(tmp_path)}
    async with contextlib.AsyncExitStack() as stack:
        one, other = [await stack.enter_async_context(Harness(Library(), settings=settings)) for _ in range(2)]
        other.blobs = one.blobs
        yield one, other


async def uploaded(harness, text):
    return Upload(id="u1", blob=await harness.blobs.put("me", io.BytesIO(text.encode())), name="sea.md")


async def finished(harness, upload):
    async def added():
        return (await harness.call(ADD, "me", upload)).added

    return await eventually(added)


async def found(harness, query, learner="me"):
    return [hit.passage.text for hit in (await harness.call(SEARCH, learner, Search(query=query))).hits]


async def claimed_by_the_dead(library, upload, monkeypatch, times=1):
    with monkeypatch.context() as patch:
        patch.setattr(uploads, "LEASE", dt.timedelta(seconds=-1))
        for _ in range(times):
            await library.db.write(uploads.claim, "me", upload)


async def test_a_replica_sees_what_another_added_replaced_and_removed(replicas):
    one, other = replicas
    assert await found(other, "tides") == []
    for text in ("Tides rise.", "Tides fall."):
        await add_text(one, "sea.md", text)
        assert await found(other, "tides") == [text]
    await one.call(REMOVE, "me", Which(name="sea.md"))
    assert await found(other, "tides") == []


async def test_an_upload_is_read_once_whichever_replica_is_asked_about_it(replicas, monkeypatch):
    one, other = replicas
    read_file, reads, may_finish = readers.read_file, [], asyncio.Event()

    async def slowly(*arguments):
        reads.append(arguments)
        await may_finish.wait()
        return await read_file(*arguments)

    async def stage_is_reading():
        return (await other.call(ADD, "me", upload)).stage == "reading"

    monkeypatch.setattr(readers, "read_file", slowly)
    monkeypatch.setattr(uploads, "LEASE", dt.timedelta(minutes=5))
    upload = await uploaded(one, "Tides rise.")
    await one.call(ADD, "me", upload)
    await eventually(stage_is_reading)
    may_finish.set()
    assert [(await finished(replica, upload)).change for replica in replicas] == ["added", "added"]
    assert len(reads) == 1


async def test_the_upload_of_a_dead_replica_is_taken_over_and_its_blob_deleted(monkeypatch):
    library = Library()
    async with Harness(library, settings=KEYWORDS_ONLY) as harness:
        upload = await uploaded(harness, "Tides rise.")
        await claimed_by_the_dead(library, upload, monkeypatch)
        assert (await finished(harness, upload)).change == "added"

        async def blob_is_gone():
            with contextlib.suppress(NotFound):
                return await harness.blobs.get("me", upload.blob, io.BytesIO())
            return True

        await eventually(blob_is_gone)


async def test_a_late_upload_does_not_replace_a_later_version(monkeypatch):
    library = Library()
    async with Harness(library, settings=KEYWORDS_ONLY) as harness:
        stale = await uploaded(harness, "Tides rise.")
        await claimed_by_the_dead(library, stale, monkeypatch)
        await add_text(harness, "sea.md", "Tides fall.")
        with contextlib.suppress(Failed):
            await finished(harness, stale)
        assert await found(harness, "tides") == ["Tides fall."]


async def test_a_file_that_keeps_killing_the_library_is_given_up(monkeypatch):
    library = Library()
    async with Harness(library, settings=KEYWORDS_ONLY) as harness:
        upload = await uploaded(harness, "Tides rise.")
        await claimed_by_the_dead(library, upload, monkeypatch, times=uploads.MAX_ATTEMPTS)
        with pytest.raises(Failed, match="stopped each time"):
            await finished(harness, upload)


async def test_indexes_beyond_the_memory_limit_are_dropped_and_built_again():
    library = Library()
    async with Harness(library, settings=KEYWORDS_ONLY | {"STUDYBUS_INDEX_MEMORY_MB": "0.012"}) as harness:
        learners = [f"learner{number}" for number in range(6)]
        for learner in learners:
            await add_text(harness, "sea.md", f"Tides for {learner}.", learner=learner)
        for learner in learners * 2:
            assert await found(harness, "tides", learner) == [f"Tides for {learner}."]
            assert 0 < library._indexes.size <= 0.012 * 2**20
