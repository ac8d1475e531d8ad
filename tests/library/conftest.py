import pytest

from studybus.testing import Harness
from studybus_services.library.service import Library
from tests.support.material import KEYWORDS_ONLY


@pytest.fixture
async def harness():
    async with Harness(Library(), settings=KEYWORDS_ONLY | {"STUDYBUS_OCR": "false"}) as running:
        yield running
