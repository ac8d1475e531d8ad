import json
import logging

import pytest
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from studybus import sample
from studybus.logs import JsonLines
from studybus.telemetry import Tracing
from tests.support.agents import Echo, step
from tests.support.bus import eventually
from tests.support.product import every_service

OUTER = f"00-{'ab' * 16}-{'cd' * 8}-01"


@pytest.fixture
def spans(monkeypatch):
    exporter = InMemorySpanExporter()
    monkeypatch.setattr(Tracing, "__init__", lambda self: setattr(self, "_processor", SimpleSpanProcessor(exporter)))
    return exporter.get_finished_spans


async def test_a_request_is_one_tree_with_a_span_a_handoff_and_none_of_the_learners_words(bus, spans):
    await bus.serve(*every_service())
    await bus.client.add(sample.CHAPTER)
    end = await bus.client.ask("Explain osmosis, then quiz me on it")
    await eventually(lambda: any(span.name == "close history" for span in spans()))

    trace = [span for span in spans() if f"{span.context.trace_id:032x}" == end.trace_id]
    ids = {span.context.span_id for span in trace}
    assert [span.name for span in trace if span.parent is None or span.parent.span_id not in ids] == ["request"]
    handoffs = sorted((span for span in trace if "gen_ai.agent.name" in span.attributes), key=lambda s: s.start_time)
    assert [(s.attributes["gen_ai.agent.name"], s.attributes["studybus.depth"]) for s in handoffs] == [
        (hop.agent, hop.depth) for hop in (await bus.client.trace(end.request)).hops
    ]
    assert [span.attributes["studybus.depth"] for span in handoffs] == [0, 1, 2, 1, 0, 1, 2, 1, 0]
    assert all(
        s.resource.attributes["service.name"] == f"studybus-{s.attributes['gen_ai.agent.name']}" for s in handoffs
    )
    assert any(span.name.endswith(" library") for span in trace)
    assert "osmosis" not in "".join(span.to_json() for span in trace).lower()


@pytest.mark.parametrize(
    ("header", "joins"), [(OUTER, True), ("nonsense", False), (f"00-{'0' * 32}-{'0' * 16}-01", False)]
)
async def test_a_publishers_trace_is_joined_if_its_header_is_valid(bus, header, joins):
    await bus.serve_with_core(Echo())
    body = json.dumps({"id": "r", "steps": step("echo")}).encode()
    await bus.client.link.js.publish("studybus.v1.requests.me", body, headers={"traceparent": header})
    end = [event async for event in bus.client.events("r")][-1]
    assert (end.trace_id == "ab" * 16) is joins
    assert int(end.trace_id, 16)


def test_an_errors_message_is_logged_only_when_content_is_switched_on():
    error = KeyError("the learner's words")
    record = logging.LogRecord("studybus", logging.ERROR, "", 0, "It failed", (), (KeyError, error, None))
    assert "learner" not in JsonLines("studybus-tutor", with_content=False).format(record)
    assert "learner" in JsonLines("studybus-tutor", with_content=True).format(record)
