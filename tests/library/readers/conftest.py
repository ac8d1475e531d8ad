import pytest

from studybus.settings import Settings
from studybus_services.library.readers import ReaderSettings, read_file
from studybus_services.library.readers.formats import recognise
from studybus_services.library.readers.parsing import parse
from studybus_services.library.readers.source import Source


def _variables(settings):
    return {f"STUDYBUS_{name.upper()}": str(value) for name, value in {"ocr": False, **settings}.items()}


@pytest.fixture
def upload(tmp_path):
    def save(content):
        path = tmp_path / "upload"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read(upload):
    """Reads in this process, which saves starting one for each test."""

    def run(name, content, **settings):
        source = Source(upload(content), name, ReaderSettings.read(_variables(settings)))
        return parse(source, recognise(source))

    return run


@pytest.fixture
def texts(read):
    return lambda *arguments, **settings: [block.text for block in read(*arguments, **settings).blocks]


@pytest.fixture
def read_apart(upload):
    return lambda name, content, **settings: read_file(upload(content), name, Settings.load(_variables(settings)))
