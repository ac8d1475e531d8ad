"""What the real agents send is accepted by each API's rules: their shapes, their prompts and their tools."""

import pytest

from studybus.models.choice import engine_for
from studybus.registry import find_service, registered
from studybus.settings import Settings
from studybus.testing import Harness
from tests.models.notes import NOTES
from tests.support.material import KEYWORDS_ONLY, add_text
from tests.support.model_servers import ClaudeServer, OpenAIServer, anything

TASKS = {
    "tutor": {"topic": "tides"},
    "quiz": {"topic": "tides"},
    "planner": {"topic": "tides"},
    "analyst": {"topic": "tides"},
    "researcher": {"topic": "tides"},
    "chat": {"message": "What should I do about my nerves?"},
}


@pytest.mark.parametrize("serve", [ClaudeServer, OpenAIServer])
@pytest.mark.parametrize("agent", sorted({"router", *TASKS} & registered().keys()))
async def test_no_request_of_an_agent_is_refused(serve, agent):
    services = [find_service(name)() for name in {"library", "critic", "tutor", agent}]
    async with serve(otherwise=anything) as server:
        engine = engine_for(Settings.load(server.env))
        async with Harness(*services, model=engine, settings=KEYWORDS_ONLY) as harness:
            await add_text(harness, "tides.md", NOTES)
            if agent == "router":
                finished = await harness.ask("Could you explain spring tides to me?", dry_run=True)
            else:
                finished = await harness.run(agent, **TASKS[agent])
        await engine.close()
    assert server.requests
    assert server.refused == []
    assert finished.usage.model_calls == len(server.requests)
