"""The library's figures, earlier versions, roles and classes, through backup, erasure and an upgrade."""

import asyncio
import hashlib
import io

import pytest

from studybus.agents.service import erase_call
from studybus.contracts.records import Nothing
from studybus.errors import Failed
from studybus.storage.archive import read_backup, write_backup
from studybus.storage.database import engine_for_owner
from studybus.storage.migrations import migrate
from studybus_services.library.service import Library
from studybus_services.library.tables import originals
from tests.library.decks import deck_with_a_picture


async def test_an_undo_works_after_backup_erasure_and_restore(bus, database_url, tmp_path):
    bus.configure(database_url=database_url, embeddings="off", ocr=False)
    await bus.serve(library := Library())
    documents = bus.client.documents
    await documents.add_stream("sea.pptx", io.BytesIO(deck_with_a_picture()), course="Sea", role="exam")
    await documents.replace("sea.pptx", "sea.md", io.BytesIO(b"Dunes move."))
    await documents.rename_course("sea", "Coasts")
    teacher = bus.client.for_learner("teacher")
    await bus.client.classes.create("Coasts")
    await bus.client.classes.join((await teacher.classes.create("Hills")).code)

    def empty(connection):
        return {name for name, table in library.tables.tables.items() if not connection.execute(table.select()).all()}

    assert await library.db.read(empty) == set()
    await asyncio.to_thread(write_backup, bus.settings, [Library], tmp_path / "all.zip")
    for learner in (bus.client, teacher):
        await learner.call(erase_call("library"), Nothing())
    assert await library.db.read(empty) == set(library.tables.tables)
    await asyncio.to_thread(read_backup, bus.settings, [Library], tmp_path / "all.zip")
    assert await library.db.read(empty) == {"library_uploads"}

    restored = await documents.undo("sea.md")
    assert (restored.name, restored.course, restored.role) == ("sea.pptx", "Coasts", "exam")
    (figure,) = await documents.figures("sea.pptx")
    assert (await documents.picture(figure.id)).content


async def test_a_class_comes_back_from_a_backup_whole_or_a_learner_at_a_time(bus, database_url, tmp_path):
    bus.configure(database_url=database_url)
    await bus.serve(Library())
    _, removed, teacher = learners = [bus.client.for_learner(name) for name in ("member", "removed", "teacher")]
    sea = await teacher.classes.create("Sea")
    await teacher.documents.add_stream("tides.md", io.BytesIO(b"Tides rise."), course="Sea")
    for learner in learners[:2]:
        await learner.classes.join(sea.code)
    await teacher.classes.remove("Sea", "removed")

    async def hits():
        return [len((await learner.documents.search("tides")).hits) for learner in learners]

    names = [each.learner for each in learners]
    for name in (None, *names):
        await asyncio.to_thread(write_backup, bus.settings, [Library], tmp_path / f"{name}.zip", name)
    for backups in ([None], names):
        for learner in learners:
            await learner.call(erase_call("library"), Nothing())
        for name in backups:
            assert await hits() == [0, 0, 0]
            await asyncio.to_thread(read_backup, bus.settings, [Library], tmp_path / f"{name}.zip")
        assert await hits() == [1, 0, 1]
        assert await teacher.classes.list() == [sea]
        with pytest.raises(Failed, match="You were removed"):
            await removed.classes.join(sea.code)


async def test_documents_of_the_first_release_get_a_role_and_can_be_read_again(bus, database_url, tmp_path):
    bus.configure(database_url=database_url, embeddings="off")
    first = Library.folder() / "migrations" / "0001_documents.py"
    (scripts := tmp_path / "scripts").mkdir()
    (scripts / first.name).write_bytes(first.read_bytes())
    record = (
        '{"id": "d", "name": "syllabus.md", "version": 1, "format": "markdown", "size": 11, "words": 1,'
        ' "added": "2026-01-01T00:00:00Z"}'
    )
    engine = engine_for_owner(bus.settings, "library")
    with engine.begin() as connection:
        migrate(connection, "library", scripts)
        row = f"'me', 'd', '', 'syllabus.md', '{hashlib.sha256(b'Tides rise.').hexdigest()}', true, 1, '{record}', 1"
        connection.exec_driver_sql(f"INSERT INTO library_documents VALUES ({row})")
        connection.execute(originals.insert().values(learner="me", document="d", part=0, content=b"Tides rise."))
    engine.dispose()

    await bus.serve(Library())
    (old,) = await bus.client.documents.list()
    assert (old.role, old.outdated) == ("syllabus", True)
    new = (await bus.client.documents.reread("syllabus.md")).document
    assert (new.id, new.added, new.words, new.outdated) == (old.id, old.added, 2, False)
