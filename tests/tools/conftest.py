import pytest

from tests.tools.outside import serving


@pytest.fixture
def outside():
    with serving() as server:
        yield server
