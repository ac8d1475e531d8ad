import functools
import os

import pytest
from hypothesis import HealthCheck, settings

# No test may reach a real model, a real collector or the developer's own home.
for name in [
    name for name in os.environ if name.startswith(("ANTHROPIC_", "OPENAI_", "TAVILY_", "OTEL_", "STUDYBUS_"))
]:
    del os.environ[name]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--postgresql", action="store_true", help="Give every service PostgreSQL in place of SQLite")


@pytest.fixture(scope="session")
def postgres():
    from tests.support.postgres import Postgres, find_programs

    if not find_programs():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session", autouse=True)
def _chosen_database(request):
    """With --postgresql, each home that would get SQLite files gets a database of its own instead."""
    if not request.config.getoption("--postgresql"):
        yield
        return
    from studybus.storage import database

    server, engine_for_owner = request.getfixturevalue("postgres"), database.engine_for_owner
    url_of = functools.cache(lambda _home: server.new_database())

    def on_postgresql(settings, owner):
        url = settings.database_url or url_of(settings.home)
        return engine_for_owner(settings.model_copy(update={"database_url": url}), owner)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(database, "engine_for_owner", on_postgresql)
        yield


@pytest.fixture
async def bus(tmp_path, request):
    from tests.support.bus import Bus

    async with Bus(tmp_path) as running:
        if request.config.getoption("--postgresql"):
            running.configure(database_url=request.getfixturevalue("postgres").new_database())
        yield running
