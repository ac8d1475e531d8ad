import asyncio
import os
import subprocess
import sys

import psutil
import pytest

from studybus_services.library.readers import ReaderSettings
from studybus_services.library.readers.isolation import parse_apart
from studybus_services.library.readers.source import Source
from studybus_services.library.reading import Unreadable
from tests.library.readers.files import Text, pdf


def parsers():
    found = []
    for process in psutil.Process().children():
        try:
            found += [process] if process.cmdline()[-1:] == ["studybus_services.library.readers.child"] else []
        except psutil.NoSuchProcess:
            continue
    return found


async def running_parser():
    while not (found := parsers()):
        await asyncio.sleep(0.01)
    return found[0]


@pytest.fixture
def endless(tmp_path):
    """Starts reading a file whose content never comes."""
    os.mkfifo(tmp_path / "pipe")

    def start(**settings):
        return asyncio.create_task(parse_apart(Source(tmp_path / "pipe", "a.html", ReaderSettings(**settings)), "html"))

    return start


async def test_a_reading_and_a_refusal_come_back_from_the_process(read_apart):
    assert (await read_apart("葉.pdf", pdf([Text("Tides turn.")]))).blocks[0].text == "Tides turn."
    with pytest.raises(Unreadable, match=r"^葉\.pdf has 2 pages"):
        await read_apart("葉.pdf", pdf([], []), max_pages=1)


async def test_a_file_that_is_too_large_is_refused(read_apart):
    with pytest.raises(Unreadable, match="larger than 1 MB"):
        await read_apart("a.pdf", bytes(2**20 + 1), max_file_mb=1)


@pytest.mark.parametrize(("setting", "value"), [("STUDYBUS_READ_SECONDS", 0.1), ("STUDYBUS_READ_MEMORY_MB", 1)])
async def test_past_a_limit_the_process_is_ended_and_the_limit_named(endless, setting, value):
    with pytest.raises(Unreadable, match=setting):
        await endless(**{setting: value})
    assert not parsers()


async def test_cancelling_ends_the_process(endless):
    reading = endless()
    process = await running_parser()
    reading.cancel()
    with pytest.raises(asyncio.CancelledError):
        await reading
    assert not process.is_running()


async def test_a_crash_refuses_only_that_file(endless):
    reading = endless()
    (await running_parser()).kill()
    with pytest.raises(Unreadable, match="stopped the program that reads it"):
        await reading


async def test_the_process_is_given_no_secrets(endless, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "secret")
    reading = endless()
    variables = (await running_parser()).environ()
    reading.cancel()
    await asyncio.wait([reading])
    assert "PATH" in variables
    assert "SOME_API_KEY" not in variables


def test_importing_the_readers_loads_no_format_library():
    code = "import sys, studybus_services.library.readers.isolation; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"pypdfium2", "lxml", "pptx", "PIL", "markdown_it", "chardet", "rapidocr", "python_calamine"} & set(
        loaded
    )
