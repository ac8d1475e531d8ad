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


@pytest.fixture
async def bus(tmp_path):
    from tests.support.bus import Bus

    async with Bus(tmp_path) as running:
        yield running
