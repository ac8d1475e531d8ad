import pytest

from tests.reviewer.stage import staged


@pytest.fixture
async def stage():
    async with staged() as ready:
        yield ready
