import asyncio

import pytest
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from studybus import telemetry
from studybus.contracts.envelope import Limits
from studybus.errors import LimitExceeded, Misconfigured, ModelUnavailable
from studybus.models.choice import engine_for
from studybus.models.engine import AttemptFailed, Prompt
from studybus.models.prices import priced
from studybus.models.relay import Relay
from studybus.settings import Settings
from studybus.testing import ScriptedModel
from tests.models.calling import PROMPT, Caller, calling, until
from tests.support.model_servers import ClaudeServer, HttpError, Reply


@pytest.fixture
def pauses(monkeypatch):
    asked = []

    async def sleep(seconds):
        asked.append(seconds)

    monkeypatch.setattr(asyncio, "sleep", sleep)
    return asked


async def test_back_off_doubles_with_jitter_and_none_follows_the_last_attempt(pauses):
    caller = Caller({"STUDYBUS_MODEL_RETRY_SECONDS": "1"}, ScriptedModel(otherwise=AttemptFailed("down")))
    for _ in range(10):
        with pytest.raises(ModelUnavailable, match="down"):
            await caller.model.text(PROMPT)
    assert len(set(pauses)) == 20
    assert all(0.5 <= pause <= 1.5 for pause in pauses[::2])
    assert all(1 <= pause <= 3 for pause in pauses[1::2])


@pytest.mark.parametrize(("retry_after", "expected"), [(7, [7] * 4), (86_400, [20, 20])])
async def test_retry_after_is_obeyed_within_a_bounded_total(pauses, retry_after, expected):
    engine = ScriptedModel(otherwise=AttemptFailed("busy", retry_after=retry_after))
    with pytest.raises(ModelUnavailable):
        await Caller({"STUDYBUS_MODEL_ATTEMPTS": "5"}, engine).model.text(PROMPT)
    assert pauses == expected
    assert len(engine.requests) == len(expected) + 1


async def test_retries_count_toward_the_requests_limit():
    engine = ScriptedModel(otherwise=AttemptFailed("down"))
    with pytest.raises(LimitExceeded):
        await Caller({}, engine, Limits(model_calls=2)).model.text(PROMPT)
    assert len(engine.requests) == 2


async def test_the_first_delta_goes_at_once_and_the_rest_are_gathered_but_not_kept_back():
    caller = Caller({})
    async with Relay(caller, stream=True, notice_seconds=600) as relay:
        for piece in "abc":
            await relay.hear(piece)
        assert caller.drafts == [["a"]]
        await until(lambda: caller.drafts == [["a", "bc"]])
        await relay.hear("d")
    assert caller.shown == "abcd"


async def test_text_that_proves_to_be_thinking_is_replaced():
    caller = Caller({})
    async with Relay(caller, stream=True, notice_seconds=600) as relay:
        await relay.hear("Hmm")
        await relay.hear("</think>Hint")
    assert caller.drafts == [["Hmm"], ["Hint"]]


@pytest.mark.parametrize("content", [False, True])
async def test_each_attempt_has_a_span_with_text_only_on_request(content):
    exporter, provider = InMemorySpanExporter(), TracerProvider(shutdown_on_exit=False)
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    telemetry.current_tracer.set(provider.get_tracer("test"))
    server = ClaudeServer(HttpError(529, message="secret"), Reply("secret", input_tokens=10, output_tokens=5))
    async with calling(server, STUDYBUS_TRACE_CONTENT=str(content)) as caller:
        await caller.model.text(Prompt("secret", "secret", "secret"))
    failed, answered = exporter.get_finished_spans()
    assert failed.name == answered.name == "chat claude-sonnet-5-6"
    assert failed.attributes["error.type"] == "overloaded"
    assert [answered.attributes[f"gen_ai.usage.{side}_tokens"] for side in ("input", "output")] == [10, 5]
    assert ("secret" in failed.to_json() + answered.to_json()) == content


@pytest.mark.parametrize(
    ("model", "fresh", "cost"),
    [
        ("claude-haiku-5-5", 100_000, 0.01),
        ("claude-haiku-5-5", 200_000, 0.1),
        ("claude-haiku-4-5-20251001", 1_000_000, 1),
        ("claude-sonnet-5-9", 1000, None),
    ],
)
def test_cost_is_the_listed_price_or_unknown(model, fresh, cost):
    assert priced(model, {}, fresh=fresh, output=0).cost_usd == pytest.approx(cost)


@pytest.mark.parametrize(
    ("setting", "value"),
    [
        *(("STUDYBUS_MODEL_PRICES", prices) for prices in ("cheap", "a=1", "a=1/nan", "a=-1/2", "=1/2")),
        *(("STUDYBUS_OPENAI_BASE_URL", url) for url in ("localhost:11434", "http://localhost:port", "http://")),
        ("STUDYBUS_CONTEXT_TOKENS", "4k"),
        ("STUDYBUS_MODEL_CONCURRENCY", "0"),
    ],
)
def test_a_wrong_setting_is_named_at_the_start(setting, value):
    with pytest.raises(Misconfigured, match=setting):
        engine_for(Settings.load({"STUDYBUS_ENGINE": "openai", setting: value}))
