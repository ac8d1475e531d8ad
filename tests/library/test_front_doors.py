import io
import json
import os

import pytest

from studybus.client.documents import NotAllAdded
from studybus.client.files import local_files
from studybus.errors import Failed, Invalid, NotFound
from studybus_services.library.service import Library


def write(folder, **files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def test_files_that_would_share_a_name_keep_their_folders(tmp_path):
    write(tmp_path, **{"a/notes.md": "A", "b/notes.md": "B", "b/more.md": "C"})
    files = local_files([tmp_path / "a/notes.md", tmp_path / "b", tmp_path / "b/more.md"])
    assert [file.name for file in files] == ["a/notes.md", "more.md", "b/notes.md"]


async def test_a_folder_is_added_past_its_bad_files(bus, tmp_path):
    await bus.serve(Library())
    folder = tmp_path / "course"
    write(folder, **{"week1/notes.md": "Tides rise.", "week2/notes.md": "Dunes move.", "blank.txt": "   "})
    write(folder, **{"song.mp3": "x", ".git/notes.md": "Hidden.", "~$lock.docx": "x"})
    os.mkfifo(folder / "pipe.txt")
    with pytest.raises(NotAllAdded) as caught:
        await bus.client.add(folder, tmp_path / "absent.pdf", course="Earth")
    report = caught.value.report
    assert [added.document.name for added in report.added] == ["week1/notes.md", "week2/notes.md"]
    assert [refusal.name for refusal in report.refused] == ["blank.txt", "pipe.txt", "absent.pdf"]
    assert report.skipped == ["song.mp3"]
    (hit,) = (await bus.client.documents.search("dunes", course="Earth")).hits
    assert await bus.client.documents.passage(hit.passage.id) == hit.passage


async def test_a_stream_is_added_with_progress_and_comes_back_as_it_was(bus):
    bus.configure(max_file_mb=1)
    await bus.serve(Library())
    documents, heard = bus.client.documents, []
    content = "Café tides rise.".encode("utf-16")
    added = await documents.add_stream("a\nb.txt", io.BytesIO(content), on_progress=lambda *told: heard.append(told))
    assert (heard[0][1].stage, heard[-1]) == (
        "sending",
        ("a\ufffdb.txt", heard[-1][1].model_copy(update={"added": added})),
    )
    assert b"".join([part async for part in documents.original(added.document)]) == content
    with pytest.raises(Failed, match="1 MB"):
        await documents.add_stream("big.txt", io.BytesIO(b"word " * 300_000))
    with pytest.raises(Invalid, match="course"):
        await documents.list(course=" ")
    await documents.remove(added.document.name)
    with pytest.raises(NotFound):
        await documents.show(added.document.name)


async def test_the_commands_announce_a_replacement_and_exit_1_for_a_bad_file(bus):
    await bus.serve(Library())
    write(bus.folder, **{"sea.md": "Tides rise.", "blank.txt": "   "})
    await bus.client.add(bus.folder / "sea.md")
    write(bus.folder, **{"sea.md": "Tides rise. " * 20 + "Tides \x1b[2Jfall."})
    added = await bus.run("add", "blank.txt", "sea.md")
    assert (added.returncode, added.stdout) == (1, "Replaced sea.md with version 2: 42 words.\n")
    assert "blank.txt" in added.stderr
    assert "docs undo" in added.stderr
    shown = (await bus.run("docs", "show", "sea.md")).stdout
    assert "fall." in shown
    assert "\x1b" not in shown
    assert json.loads((await bus.run("docs", "remove", "sea.md", "--json")).stdout)["version"] == 2
    assert await bus.client.documents.list() == []


async def test_the_commands_keep_namesakes_apart_and_move_rename_replace_and_undo(bus):
    await bus.serve(Library())
    write(bus.folder, **{"week3/notes.md": "Tides rise.", "week4/notes.md": "Dunes move.", "new.md": "Cliffs fall."})
    for week in ("week3", "week4"):
        await bus.client.add(bus.folder / week, course="Sea")
    for command in (
        "docs role notes.md exam",
        "docs move week4/notes.md Land",
        "courses rename sea Oceans",
        "docs replace notes.md new.md",
        "docs undo notes.md",
    ):
        assert (await bus.run(*command.split())).returncode == 0, command
    listed = [(each.course, each.name, each.role, each.version) for each in await bus.client.documents.list()]
    assert listed == [("Land", "week4/notes.md", "material", 1), ("Oceans", "notes.md", "exam", 3)]
    assert (await bus.client.documents.show("notes.md")).text == "Tides rise."
