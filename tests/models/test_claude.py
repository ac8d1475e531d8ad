import asyncio
import subprocess
import sys
from dataclasses import replace
from typing import Literal

import pytest
from pydantic import BaseModel, Field

from studybus.contracts.records import Record
from studybus.errors import ModelRejected, ModelUnavailable
from studybus.models.engine import ModelRequest, Prompt
from tests.models.calling import PROMPT, SEARCH, Card, answered, calling, until
from tests.support.model_servers import ClaudeServer, HttpError, Reply, anything, text_of

LOOKING = Reply(["", " "], thinking="Hmm.", tool_calls=[("search", {"query": "ATP"})])


async def test_a_small_model_routes_and_a_strong_one_writes_and_checks():
    server = ClaudeServer(otherwise="Yes.")
    async with calling(server, STUDYBUS_CHECK_EFFORT="high") as caller:
        for role in ("route", "write", "check"):
            await caller.model.text(PROMPT, role=role, max_tokens=500)
    assert [(body["model"], body["output_config"]["effort"], body["max_tokens"]) for body in server.requests] == [
        ("claude-haiku-5-5", "low", 4500),
        ("claude-sonnet-5-6", "medium", 12_500),
        ("claude-sonnet-5-6", "high", 24_500),
    ]


async def test_the_checker_follows_the_writing_model_and_the_router_does_not():
    async with calling(ClaudeServer(), STUDYBUS_MODEL="claude-opus-5-6") as caller:
        assert [caller.engine.model_for(role) for role in ("route", "check")] == ["claude-haiku-5-5", "claude-opus-5-6"]


async def test_an_older_model_is_sent_no_effort_or_thinking():
    async with calling(ClaudeServer("Yes."), STUDYBUS_MODEL="claude-haiku-4-5") as caller:
        assert (await caller.model.complete(ModelRequest(PROMPT, reasoning=True))).message.text == "Yes."


async def test_material_is_read_from_the_cache_and_priced_as_such():
    prompt = Prompt("You teach.", "First?", material="word " * 8000)
    async with calling(ClaudeServer(otherwise="Yes.")) as caller:
        await caller.model.text(prompt)
        first = caller.meter.spent
        await caller.model.text(replace(prompt, user="Second?"))
    both = caller.meter.spent
    assert (first.cached_tokens, both.cached_tokens) == (0, pytest.approx(10_000, abs=20))
    assert both.input_tokens == pytest.approx(20_000, abs=40)
    assert first.cost_usd == pytest.approx(0.025, rel=0.01)
    assert both.cost_usd - first.cost_usd == pytest.approx(0.002, rel=0.02)


async def test_a_long_tool_loop_passes_thinking_back_and_reads_its_turns_from_the_cache():
    server, request = ClaudeServer(otherwise=LOOKING), ModelRequest(replace(PROMPT, material="Notes"), tools=[SEARCH])
    async with calling(server) as caller:
        for _ in range(6):
            reply = await caller.model.complete(request)
            request = replace(request, later=[*request.later, *answered(reply, "word " * 800)])
    assert server.refused == []
    assert [block["type"] for block in server.requests[-1]["messages"][1]["content"]] == ["thinking", "tool_use"]
    assert caller.meter.spent.cached_tokens > 9000


async def test_thinking_bound_to_a_prompt_that_changed_is_left_out_on_the_next_attempt():
    server = ClaudeServer(LOOKING, "Found.")
    async with calling(server) as caller:
        later = answered(await caller.model.complete(ModelRequest(PROMPT, tools=[SEARCH])), "")
        reply = await caller.model.complete(ModelRequest(replace(PROMPT, system="New."), tools=[SEARCH], later=later))
    assert reply.message.text == "Found."
    assert len(server.refused) == 1


async def test_a_shape_with_bounds_unions_and_nesting_is_accepted():
    class Circle(Record):
        kind: Literal["circle"]
        radius: float = Field(gt=0)

    class Dot(Record):
        kind: Literal["dot"]

    class Drawing(BaseModel):
        title: str = Field(max_length=80, description="Short")
        parts: list[Circle] = Field(min_length=1, max_length=4)
        main: Circle | Dot = Field(discriminator="kind")
        count: int | None = None

    async with calling(ClaudeServer(anything)) as caller:
        assert (await caller.model.structured(PROMPT, Drawing)).main.radius == 1


@pytest.mark.parametrize("stop", ["pause_turn", "stop_sequence", "schema_enforcement_failed", "tool_use", "novel"])
async def test_valid_json_under_any_other_stop_reason_is_not_taken(stop):
    server = ClaudeServer(Reply('{"front": "Half", "back": ""}', stop=stop), {"front": "Whole", "back": ""})
    async with calling(server) as caller:
        assert (await caller.model.structured(PROMPT, Card)).front == "Whole"


@pytest.mark.parametrize(
    "failure",
    [
        Reply("Half", stop="model_context_window_exceeded"),
        HttpError(400, "invalid_request_error", "prompt is too long: 300000 tokens > 200000 maximum"),
        HttpError(413, "request_too_large"),
    ],
)
async def test_a_request_that_is_too_long_is_not_retried(failure):
    async with calling(ClaudeServer(failure, "Never.")) as caller:
        with pytest.raises(ModelUnavailable, match="too long for its context"):
            await caller.model.text(PROMPT)


@pytest.mark.parametrize(
    ("error", "advice"),
    [
        (HttpError(429, "rate_limit_error", code="enforced_spend_limit_reached"), "spend limit"),
        (HttpError(429, "rate_limit_error", code="contract_spend_limit_reached"), "spend limit"),
        (HttpError(402, "billing_error"), "out of credit"),
        (HttpError(400, "invalid_request_error", "Your credit balance is too low"), "out of credit"),
        (HttpError(400, "invalid_request_error", code="organization_on_hold"), "key or account"),
        (HttpError(403, "permission_error"), "key or account"),
    ],
)
async def test_a_fault_of_the_account_ends_the_request(error, advice):
    async with calling(ClaudeServer(error, "Never.")) as caller:
        with pytest.raises(ModelRejected, match=advice):
            await caller.model.text(PROMPT)


async def test_no_key_is_an_error_and_none_is_looked_for_elsewhere(monkeypatch):
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", ClaudeServer.KEY)
    server = ClaudeServer("Never.")
    async with calling(server, ANTHROPIC_API_KEY="") as caller:
        with pytest.raises(ModelRejected, match="Set ANTHROPIC_API_KEY"):
            await caller.model.text(PROMPT)
    assert server.connections == 0


async def test_three_hundred_slow_calls_are_in_flight_at_once():
    hold = asyncio.Event()
    server = ClaudeServer(otherwise=lambda body: Reply(text_of(body).strip(), hold=hold))
    async with calling(server) as caller:
        calls = asyncio.gather(*(caller.model.text(Prompt("", str(number))) for number in range(300)))
        await until(lambda: server.active == 300)
        hold.set()
        assert await calls == [str(number) for number in range(300)]


def test_the_sdk_is_not_imported_before_the_first_call():
    program = """
import sys
from studybus.models.choice import engine_for
from studybus.settings import Settings
assert engine_for(Settings.load({"ANTHROPIC_API_KEY": "dummy"})).name == "claude"
assert "anthropic" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize(
    "fault",
    [
        {"temperature": 0},
        {"tool_choice": {"type": "any"}},
        {"thinking": {"type": "enabled", "budget_tokens": 2000}},
        {"system": [{"type": "text", "text": " "}]},
        {"system": [{"type": "text", "text": "Hi", "cache_control": {"type": "ephemeral"}}] * 5},
        {"messages": [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "{"}]},
        {"messages": [{"role": "user", "content": [{"type": "tool_result", "tool_use_id": "a"}]}]},
        {"output_config": {"format": {"schema": {"type": "integer", "minimum": 1}}}},
        {"output_config": {"format": {"schema": {"type": "object", "properties": {}}}}},
    ],
)
def test_the_scripted_server_refuses_what_the_api_refuses(fault):
    headers = {"x-api-key": ClaudeServer.KEY, "anthropic-version": "any"}
    body = {"model": "claude-sonnet-5-6", "max_tokens": 9, "stream": True}
    body["messages"] = [{"role": "user", "content": "Hi"}]
    assert ClaudeServer().objection(headers, body) is None
    assert ClaudeServer().objection(headers, body | fault).status == 400
