import asyncio
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, Field

from studybus.contracts.library import Passage
from studybus.errors import ModelRejected, ModelUnavailable
from studybus.models.engine import AttemptFailed, Message, ModelRequest, Prompt
from studybus.models.openai.reply import StreamedReply
from studybus.models.openai.request import fit
from tests.models.calling import PROMPT, SEARCH, Card, answered, calling
from tests.support.model_servers import HttpError, OpenAIServer, Reply, anything, text_of


def conversation(lengths):
    roles = ("user", "assistant")
    return [Message(role=roles[at % 2], text=f"turn{at} " + "word " * length) for at, length in enumerate(lengths)]


async def test_the_oldest_turns_are_dropped_to_fit():
    server = OpenAIServer("Yes.")
    async with calling(server) as caller:
        await caller.model.text(PROMPT, earlier=conversation([400] * 20))
    sent = text_of(server.requests[0])
    assert "turn19" in sent
    assert "turn0" not in sent
    assert sent.startswith(f"\n{PROMPT.system}")
    assert sent.endswith(PROMPT.user)


async def test_long_tool_results_are_shortened_to_fit_and_say_so():
    server = OpenAIServer(Reply(tool_calls=[("search", {})]), "Yes.")
    request = ModelRequest(PROMPT, tools=[SEARCH], max_tokens=1000)
    async with calling(server) as caller:
        later = answered(await caller.model.complete(request), "word " * 20_000)
        await caller.model.complete(replace(request, later=later))
    result = server.requests[1]["messages"][-1]["content"]
    assert result.endswith("[shortened to fit]")
    assert len(result) > 5000


@pytest.mark.parametrize("text", ["word " * 5000, "1234567 " * 700], ids=["prose", "digits"])
async def test_a_prompt_that_cannot_fit_is_never_sent(text):
    server = OpenAIServer("Never.")
    async with calling(server) as caller:
        with pytest.raises(ModelUnavailable, match="does not fit its context of 4,096 tokens"):
            await caller.model.text(Prompt("", text))
    assert server.connections == 0


@pytest.mark.parametrize("max_tokens", [100, 2000])
@pytest.mark.parametrize("text", ["Some words here. ", "| 1987 | 23.07 |\n"], ids=["prose", "table"])
async def test_a_prompt_filled_by_fit_has_room_for_its_schema_and_a_correction(max_tokens, text):
    server = OpenAIServer("Not JSON", anything)
    passages = [Passage.model_construct(document="a.pdf", section="", text=text * 20)] * 500
    async with calling(server) as caller:
        material = " ".join(passage.text for passage in caller.model.fit(passages, PROMPT, max_tokens))
        await caller.model.structured(replace(PROMPT, material=material), Card, max_tokens=max_tokens)
    assert len(material) > 1500
    assert server.refused == []


@given(st.lists(st.integers(0, 900), max_size=8), st.integers(0, 3000), st.integers(1, 2000))
def test_whatever_is_sent_fits_and_ends_with_the_prompt(lengths, own_length, max_tokens):
    prompt = Prompt("System.", "Question?", material="word " * own_length)
    try:
        fitted = fit(ModelRequest(prompt, earlier=conversation(lengths), max_tokens=max_tokens), 4096)
    except AttemptFailed:
        assert own_length > 2000
    else:
        assert fitted.tokens < 4096
        assert fitted.messages[1]["role"] == "user"
        assert fitted.messages[-1]["content"].endswith(f"{prompt.material}\n\nQuestion?".lstrip())


async def test_a_reply_to_a_prompt_that_the_server_cut_is_not_used():
    async with calling(OpenAIServer(Reply("Guess.", input_tokens=4096))) as caller:
        with pytest.raises(ModelUnavailable, match="does not fit"):
            await caller.model.text(PROMPT)


async def test_a_server_with_a_smaller_context_says_which_setting_to_lower():
    async with calling(OpenAIServer(context_tokens=1024), STUDYBUS_CONTEXT_TOKENS="8192") as caller:
        with pytest.raises(ModelUnavailable, match="lower STUDYBUS_CONTEXT_TOKENS"):
            await caller.model.text(PROMPT)


async def test_field_descriptions_are_shown_to_the_model():
    class Note(BaseModel):
        gist: list[str] = Field(description="One idea each")

    server = OpenAIServer(anything)
    async with calling(server) as caller:
        await caller.model.structured(PROMPT, Note)
    assert '{"gist": [string, ...] (One idea each)}' in text_of(server.requests[0])


async def test_a_refused_response_format_is_remembered():
    def without_schemas(body):
        if body["response_format"]["type"] == "json_schema":
            return HttpError(400, message="This model does not support response format `json_schema`")
        return {"front": "A", "back": "B"}

    server = OpenAIServer(otherwise=without_schemas)
    async with calling(server) as caller:
        for _ in range(2):
            await caller.model.structured(PROMPT, Card)
    assert [body["response_format"]["type"] for body in server.requests] == ["json_schema", *["json_object"] * 2]


async def test_other_refused_fields_are_replaced_and_tokens_are_then_estimated():
    refusals = ("Use 'max_completion_tokens' instead", "stream_options: not permitted", "Unsupported 'temperature'")
    server = OpenAIServer(*(HttpError(400, message=message) for message in refusals), "Yes.")
    async with calling(server, STUDYBUS_MODEL_ATTEMPTS="4") as caller:
        await caller.model.text(PROMPT)
    assert server.requests[0]["temperature"] == 0.3
    assert server.requests[-1].keys() == {"model", "messages", "stream", "max_completion_tokens", "reasoning_effort"}
    assert caller.meter.spent.input_tokens > 0
    assert caller.meter.spent.cost_usd is None


async def test_a_model_seen_thinking_gets_room_for_it():
    server = OpenAIServer(Reply(thinking="Hmm", stop="length"), "Yes.", context_tokens=32_000)
    async with calling(server) as caller:
        await caller.model.text(PROMPT, max_tokens=100)
    assert [body["max_tokens"] for body in server.requests] == [100, 4200]


async def test_one_call_runs_at_a_time_by_default():
    server = OpenAIServer(otherwise=Reply("Yes.", first_token_seconds=0.01))
    async with calling(server) as caller:
        await asyncio.gather(*(caller.model.text(PROMPT) for _ in range(4)))
    assert server.peak == 1


@pytest.mark.parametrize("path", ["", "/", "/v1/", "/v1/chat/completions"])
async def test_the_usual_ways_to_write_the_address_all_work(path):
    async with (
        OpenAIServer("Yes.") as server,
        calling(OpenAIServer(), STUDYBUS_OPENAI_BASE_URL=server.url + path) as caller,
    ):
        assert await caller.model.text(PROMPT) == "Yes."


async def test_a_wrong_path_is_told_from_a_wrong_model():
    server = OpenAIServer()
    server.path = "/elsewhere"
    async with calling(server) as caller:
        with pytest.raises(ModelRejected, match="Check STUDYBUS_OPENAI_BASE_URL"):
            await caller.model.text(PROMPT)


@pytest.mark.parametrize("setting", ["STUDYBUS_MODEL", "STUDYBUS_OPENAI_BASE_URL"])
async def test_a_missing_setting_is_named(setting):
    async with calling(OpenAIServer(), **{setting: ""}) as caller:
        with pytest.raises(ModelRejected, match=f"Set {setting}"):
            await caller.model.text(PROMPT)


def test_whole_tool_calls_that_share_an_index_and_lack_ids_stay_apart():
    reply = StreamedReply()
    for query in "ab":
        call = {"index": 0, "function": {"name": "search", "arguments": f'{{"query": "{query}"}}'}}
        reply.add({"choices": [{"delta": {"tool_calls": [call]}}]})
    reply.add({"choices": [{"finish_reason": "stop"}]})
    calls = reply.message().tool_calls
    assert [call.arguments["query"] for call in calls] == ["a", "b"]
    assert calls[0].id != calls[1].id
