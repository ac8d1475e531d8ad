import pytest_asyncio

from tests.support.agents import Careful, Echo
from tests.support.website import STUDY_SERVICES, Puppet, shared_website


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def website(tmp_path_factory):
    roomy = {"calls_per_minute": 100_000, "requests_per_minute": 100_000, "max_file_mb": 3}
    async with shared_website(tmp_path_factory, *STUDY_SERVICES, Echo(), Careful(), Puppet(), **roomy) as running:
        yield running


@pytest_asyncio.fixture(loop_scope="module")
async def ada(website):
    async with website.learner() as client:
        yield client
