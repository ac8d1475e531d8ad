import pytest

from studybus.models.trial import try_models
from studybus.settings import Settings
from tests.support.model_servers import ClaudeServer, HttpError, OpenAIServer, anything


async def findings(server, **env):
    async with server:
        return [finding async for finding in try_models(Settings.load(server.env | env))]


async def test_each_model_is_tried_once_with_text_and_json():
    server = ClaudeServer(otherwise=anything)
    route, write = await findings(server)
    assert (route.state, write.state) == ("ok", "ok")
    assert write.message.startswith("claude-sonnet-5-6 (write, check)")
    assert len(server.requests) == 4


async def test_one_wrong_model_name_does_not_hide_the_others():
    route, write = await findings(ClaudeServer(otherwise=anything), STUDYBUS_ROUTE_MODEL="nonesuch")
    assert (route.state, write.state) == ("fault", "ok")
    assert "STUDYBUS_ROUTE_MODEL" in route.message


async def test_a_model_that_gives_no_json_is_a_fault():
    (finding,) = await findings(OpenAIServer(otherwise="Earth."))
    assert finding.state == "fault"
    assert "asked for JSON" in finding.message


async def test_a_model_without_tools_is_a_warning():
    *_, finding = await findings(OpenAIServer(anything, anything, HttpError(400, message="does not support tools")))
    assert (finding.check, finding.state) == ("tools", "warning")


@pytest.mark.parametrize(
    ("pages", "state", "advice"),
    [
        ({"/api/ps": {"models": [{"name": "scripted:latest", "context_length": 2048}]}}, "fault", "TOKENS=2048"),
        ({"/props": {"default_generation_settings": {"n_ctx": 4096}}}, "ok", "4,096 of the 4,096"),
        ({"/v1/models": {"data": [{"id": "scripted", "max_model_len": 32768}]}}, "ok", "TOKENS=32768"),
        ({"/api/ps": {"models": [{"name": "other", "context_length": 2048}]}}, "warning", "does not tell"),
    ],
    ids=["ollama", "llama.cpp", "vllm", "unknown"],
)
async def test_the_servers_context_is_compared_with_the_set_one(pages, state, advice):
    server = OpenAIServer(otherwise=anything)
    server.pages = pages
    _, context = await findings(server)
    assert context.state == state
    assert advice in context.message
