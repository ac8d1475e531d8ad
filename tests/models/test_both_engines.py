"""One suite of behaviour, through each real client against a scripted server."""

import asyncio
from dataclasses import replace

import pytest

from studybus.errors import ModelRejected, ModelUnavailable
from studybus.models.engine import Message, ModelRequest, Prompt
from tests.models.calling import PROMPT, SEARCH, Caller, Card, answered, calling, until
from tests.support.model_servers import OVERLOADED, ClaudeServer, HttpError, OpenAIServer, Reply, schema_of, text_of

CARD = {"front": "ATP", "back": "Energy"}


@pytest.fixture(params=[ClaudeServer, OpenAIServer])
def serve(request):
    return request.param


def length_stop(serve):
    return "max_tokens" if serve is ClaudeServer else "length"


async def test_text_is_streamed_stored_and_counted(serve):
    server = serve(Reply("ATP carries\u2028energy 🔋.", input_tokens=20, output_tokens=7))
    async with calling(server) as caller:
        assert await caller.model.text(PROMPT) == caller.shown == "ATP carries\u2028energy 🔋."
    spent = caller.meter.spent
    assert (spent.model_calls, spent.input_tokens, spent.output_tokens) == (1, 20, 7)
    assert caller.awaited == []


async def test_a_structured_call_sends_a_closed_schema_and_streams_nothing(serve):
    server = serve(CARD)
    async with calling(server) as caller:
        assert await caller.model.structured(PROMPT, Card) == Card(**CARD)
    assert schema_of(server.requests[0])["additionalProperties"] is False
    assert caller.drafts == []


async def test_fenced_json_is_read_and_cut_json_is_retried_a_bounded_number_of_times(serve):
    server = serve('Sure!\n```json\n{"front": "ATP", "back": "Energy"}\n```', otherwise='{"front": "ATP", "back": "En')
    async with calling(server) as caller:
        assert await caller.model.structured(PROMPT, Card) == Card(**CARD)
        with pytest.raises(ModelUnavailable, match="cut short"):
            await caller.model.structured(PROMPT, Card)
    assert [text_of(body).count("stopped before the end") for body in server.requests] == [0, 0, 1, 1]


async def test_latex_with_one_backslash_reaches_the_learner_as_latex(serve):
    async with calling(serve(r'{"front": "$\frac{1}{2}$", "back": "$\beta \times \nu$\nDone"}')) as caller:
        card = await caller.model.structured(PROMPT, Card)
    assert (card.front, card.back) == (r"$\frac{1}{2}$", "$\\beta \\times \\nu$\nDone")


async def test_thinking_tags_cut_across_chunks_are_neither_shown_nor_stored(serve):
    async with calling(serve(Reply(["<thi", "nk>key is C</think>Hint"]))) as caller:
        assert await caller.model.text(PROMPT) == "Hint"
    assert caller.drafts == [["Hint"]]


async def test_no_nul_or_lone_surrogate_passes_in_either_direction(serve):
    async with calling(serve(Reply(["A\x00B\ud83d", "\ude00C\udc00\x1b"]))) as caller:
        assert await caller.model.text(Prompt("S\ud800", "U\ud800", "M\ud800")) == caller.shown == "AB😀C"


@pytest.mark.parametrize(
    "failure",
    [
        OVERLOADED,
        HttpError(500),
        HttpError(408),
        HttpError(429, "rate_limit_error", headers={"retry-after": "Wed, 21 Oct 2026 07:28:00 GMT"}),
        *(Reply("Half of", fault=fault) for fault in ("cut", "reset", "error", "garbage", "empty")),
        Reply(" \n"),
        Reply("<think>only this"),
    ],
    ids=lambda failure: str(getattr(failure, "status", None) or failure.fault or "blank"),
)
async def test_a_passing_failure_is_retried_and_its_text_replaced(serve, failure):
    server = serve(failure, "Whole.")
    async with calling(server) as caller:
        assert await caller.model.text(PROMPT) == caller.shown == "Whole."
    assert len(server.requests) == caller.meter.spent.model_calls == 2


async def test_a_server_that_stays_overloaded_gets_three_requests(serve):
    server = serve(otherwise=OVERLOADED)
    async with calling(server) as caller:
        with pytest.raises(ModelUnavailable, match="overloaded"):
            await caller.model.text(PROMPT)
    assert len(server.requests) == 3


async def test_a_retry_after_of_a_day_is_capped(serve):
    server = serve(HttpError(429, "rate_limit_error", headers={"retry-after": "86400"}), "Whole.")
    async with calling(server, STUDYBUS_MODEL_RETRY_TOTAL_SECONDS="0.02") as caller:
        assert await caller.model.text(PROMPT) == "Whole."
    assert "model" in caller.awaited


async def test_tokens_of_failed_attempts_are_counted(serve):
    cut = Reply("word " * 100, fault="cut")
    truncated = Reply("Half", stop=length_stop(serve), input_tokens=1000, output_tokens=500)
    async with calling(serve(cut, truncated, Reply("Whole.", input_tokens=1000, output_tokens=1))) as caller:
        await caller.model.text(PROMPT)
    assert caller.meter.spent.input_tokens > 2000
    assert caller.meter.spent.output_tokens > 600


async def test_a_truncated_reply_is_asked_for_again_with_more_room_and_never_returned(serve):
    server = serve(otherwise=Reply("Half", stop=length_stop(serve)))
    async with calling(server) as caller:
        with pytest.raises(ModelUnavailable, match="length limit"):
            await caller.model.text(PROMPT, max_tokens=100)
    first, second, _ = server.requests
    assert second["max_tokens"] == first["max_tokens"] + 100
    assert "more briefly" in text_of(second)


async def test_a_compatible_servers_refusal_is_not_retried():
    server = OpenAIServer(Reply("I can", stop="content_filter"))
    async with calling(server) as caller:
        with pytest.raises(ModelUnavailable, match="declined"):
            await caller.model.text(PROMPT)
    assert len(server.requests) == 1


@pytest.mark.parametrize("key", ["wrong-key", "k’ey", "two\nlines"])
async def test_a_wrong_key_ends_the_request_and_names_its_setting(serve, key):
    async with calling(serve(), ANTHROPIC_API_KEY=key, STUDYBUS_OPENAI_API_KEY=key) as caller:
        with pytest.raises(ModelRejected, match="_API_KEY") as raised:
            await caller.model.text(PROMPT)
    assert caller.meter.broken is raised.value
    assert caller.meter.spent.model_calls == 1


@pytest.mark.parametrize(("role", "setting"), [("write", "STUDYBUS_MODEL"), ("check", "STUDYBUS_CHECK_MODEL")])
async def test_a_wrong_model_name_names_its_setting(serve, role, setting):
    async with calling(serve(), **{setting: "nonesuch"}) as caller:
        with pytest.raises(ModelRejected, match=f"no model called nonesuch. Check {setting}"):
            await caller.model.text(PROMPT, role=role)


async def test_a_servers_words_are_quoted_without_the_key(serve):
    async with calling(serve(HttpError(400, message=f"Odd \x1b[31m{serve.KEY}"))) as caller:
        with pytest.raises(ModelUnavailable, match=r"refused the request: Odd \[31m\[key\]"):
            await caller.model.text(PROMPT)


async def test_a_server_that_is_down_is_named(serve):
    async with serve() as server:
        caller = Caller(server.env)
    with pytest.raises(ModelUnavailable, match=r"127\.0\.0\.1:\d+ cannot be reached"):
        await caller.model.text(PROMPT)
    await caller.engine.close()


async def test_a_slow_first_token_is_announced_and_waited_for(serve):
    hold = asyncio.Event()
    server = serve(Reply("Late.", hold=hold))
    async with calling(server, STUDYBUS_MODEL_NOTICE_SECONDS="0.01") as caller:
        call = asyncio.create_task(caller.model.text(PROMPT))
        await until(lambda: caller.awaited and server.active)
        hold.set()
        assert await call == "Late."
    assert caller.awaited == ["model"]


@pytest.mark.parametrize("reply", [Reply(fault="hang"), Reply(fault="stall")], ids=["no headers", "no token"])
async def test_a_first_token_that_never_comes_times_out_and_frees_the_slot(serve, reply):
    env = {"STUDYBUS_MODEL_FIRST_TOKEN_SECONDS": "0.2", "STUDYBUS_MODEL_CONCURRENCY": "1"}
    server = serve(reply)
    async with calling(server, **env) as caller:
        with pytest.raises(ModelUnavailable, match=r"did not begin within 0\.2 seconds"):
            await caller.model.text(PROMPT)
        await until(lambda: not server.active)
        async with asyncio.timeout(30), caller.engine.slot():
            assert not server.active
    assert caller.meter.spent.model_calls == 1


async def test_a_stream_that_falls_silent_times_out(serve):
    env = {"STUDYBUS_MODEL_IDLE_SECONDS": "0.05", "STUDYBUS_MODEL_ATTEMPTS": "2"}
    server = serve(otherwise=Reply("Half", fault="stall"))
    async with calling(server, **env) as caller:
        with pytest.raises(ModelUnavailable, match="fell silent"):
            await caller.model.text(PROMPT)
    assert len(server.requests) == 2
    assert caller.meter.spent.output_tokens > 0


async def test_waiting_for_a_slot_is_no_timeout(serve):
    env = {"STUDYBUS_MODEL_FIRST_TOKEN_SECONDS": "0.01", "STUDYBUS_MODEL_NOTICE_SECONDS": "0.1"}
    server = serve()
    async with calling(server, STUDYBUS_MODEL_CONCURRENCY="1", **env) as caller, caller.engine.slot():
        call = asyncio.create_task(caller.model.text(PROMPT))
        await until(lambda: caller.awaited)
        assert not call.done()
        assert not server.connections
        call.cancel()


async def test_cancelling_a_call_closes_its_connection(serve):
    server = serve(Reply("Half", fault="stall"))
    async with calling(server) as caller:
        call = asyncio.create_task(caller.model.text(PROMPT))
        await until(lambda: caller.drafts and caller.shown)
        call.cancel()
        await until(lambda: server.abandoned == 1)
        assert call.cancelled()


async def test_calls_in_turn_share_one_connection(serve):
    server = serve(otherwise="Yes.")
    async with calling(server) as caller:
        for _ in range(3):
            await caller.model.text(PROMPT)
    assert server.connections == 1


async def test_tool_calls_and_their_results_make_a_round_trip(serve):
    calls = [("search", {"query": "ATP"}), ("search", {"query": "細胞"})]
    server = serve(Reply("Looking.", thinking="Hmm.", tool_calls=calls), "Found.")
    request = ModelRequest(PROMPT, tools=[SEARCH], max_tokens=500)
    async with calling(server) as caller:
        first = await caller.model.complete(request)
        second = await caller.model.complete(replace(request, later=answered(first, "It is energy.")))
    assert [(call.name, call.arguments) for call in first.message.tool_calls] == calls
    assert second.message.text == "Found."
    assert text_of(server.requests[1]).count("It is energy.") == 2
    assert server.refused == []


async def test_a_last_turn_without_tools_still_sees_their_results(serve):
    server = serve(Reply(thinking="Hmm.", tool_calls=[("search", {"query": "ATP"})]), CARD)
    async with calling(server) as caller:
        first = await caller.model.complete(ModelRequest(PROMPT, tools=[SEARCH]))
        await caller.model.complete(ModelRequest(PROMPT, schema=Card, later=answered(first, "It is energy.")))
    assert "It is energy." in text_of(server.requests[1])
    assert server.refused == []


async def test_a_tool_call_with_broken_arguments_is_asked_for_again(serve):
    server = serve(Reply(tool_calls=[("search", '{"query": ')]), Reply(tool_calls=[("search", "")]))
    async with calling(server) as caller:
        reply = await caller.model.complete(ModelRequest(PROMPT, tools=[SEARCH]))
    assert reply.message.tool_calls[0].arguments == {}
    assert len(server.requests) == 2


async def test_thinking_is_given_only_when_asked_for(serve):
    async with calling(serve(otherwise=Reply("Yes.", thinking="Because."))) as caller:
        assert (await caller.model.complete(ModelRequest(PROMPT, reasoning=True), stream=True)).thinking == "Because."
        assert (await caller.model.complete(ModelRequest(PROMPT))).thinking is None
    assert caller.shown == "Yes."


async def test_an_untidy_conversation_is_sent_in_a_form_that_servers_accept(serve):
    turns = [("assistant", "Orphan"), ("user", "One"), ("user", "Two"), ("assistant", " "), ("user", "Three")]
    server = serve("Yes.")
    async with calling(server) as caller:
        await caller.model.text(Prompt("", "Four"), earlier=[Message(role=role, text=text) for role, text in turns])
    assert text_of(server.requests[0]).split() == ["One", "Two", "Three", "Four"]


async def test_a_set_price_gives_the_cost(serve):
    prices = "scripted=1/2, claude-sonnet-5-6=1/2/0.5"
    server = serve(Reply("Yes.", input_tokens=1000, output_tokens=500))
    async with calling(server, STUDYBUS_MODEL_PRICES=prices) as caller:
        await caller.model.text(PROMPT)
    assert caller.meter.spent.cost_usd == pytest.approx(0.002)
