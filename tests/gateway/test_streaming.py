"""What an event stream puts on the wire, and what it leaves behind."""

import asyncio
from types import SimpleNamespace

import pytest

from studybus.contracts.records import Record
from studybus.errors import Unavailable
from studybus_services.gateway import streaming
from studybus_services.gateway.access.limits import Places
from tests.support.bus import eventually


class Wire:
    def __init__(self, records):
        self.sent, self.received, self.closing = [], asyncio.Queue(), asyncio.Event()
        sign_in = SimpleNamespace(learner_of=lambda _request: asyncio.sleep(0))
        state = SimpleNamespace(streams=Places(1, "streams"), closing=self.closing, sign_in=sign_in)
        scope = {"type": "http", "method": "GET", "state": {"learner": "me"}}
        self.serving = asyncio.create_task(streaming.EventStream(state, records)(scope, self.received.get, self._send))

    async def _send(self, message):
        self.sent.append(message)

    @property
    def body(self):
        return b"".join(message.get("body", b"") for message in self.sent)


@pytest.mark.parametrize("error", [None, Unavailable("Down."), KeyError()])
async def test_records_are_one_line_each_and_only_a_fault_cuts_the_stream_short(error):
    async def records():
        yield Record(seq=7, text="a\nb\u2028c")
        yield Record()
        if error:
            raise error

    wire = Wire(records())
    (raised,) = await asyncio.gather(wire.serving, return_exceptions=True)
    assert wire.body.startswith(b'id: 7\ndata: {"seq":7,"text":"a\\nb\\u2028c"}\n\n')
    if isinstance(error, KeyError):
        assert (raised, wire.sent[-1]["more_body"]) == (error, True)
    else:
        assert (raised, wire.sent[-1]["more_body"]) == (None, False)
        assert wire.body.endswith(b"\n\ndata: {}\n\n")


@pytest.mark.parametrize("leaves", [True, False])
async def test_an_idle_stream_has_a_heartbeat_and_its_source_cleans_up_whoever_ends_it(leaves, monkeypatch):
    monkeypatch.setattr(streaming, "HEARTBEAT_SECONDS", 0.01)
    cleaned = []

    async def records():
        try:
            yield await asyncio.Future()
        finally:
            cleaned.append(await asyncio.sleep(0.01, "up"))

    wire = Wire(records())
    await eventually(lambda: wire.body.startswith(b": still here\n\n"))
    wire.received.put_nowait({"type": "http.disconnect"}) if leaves else wire.closing.set()
    await wire.serving
    assert cleaned == ["up"]
