"""Guards what is replaced inside nats-py."""

import asyncio

import nats
import pytest
import uvloop
from nats.aio.transport import TcpTransport

from studybus.bus import streams, subjects
from studybus.bus.link import Link, Outgoing
from tests.support.bus import eventually


async def listen_for_names(connection):
    names = await connection.subscribe("names.*")
    await connection.flush()
    await connection.flush()  # The first ping can overtake the subscription, which waits in a buffer.
    return names


async def publish_in_latin_1(bus):
    reader, writer = await asyncio.open_connection("127.0.0.1", bus.nats.port)
    writer.write(b'CONNECT {"verbose": false}\r\nPUB names.jos\xe9 to.jos\xe9 0\r\n\r\nPUB names.ana 0\r\n\r\nPING\r\n')
    await reader.readuntil(b"PONG")
    writer.close()


async def test_the_link_reads_on_past_a_subject_that_is_not_utf8(bus):
    names = await listen_for_names(bus.client.link.connection)
    await publish_in_latin_1(bus)
    heard = [await names.next_msg(timeout=60) for _ in range(2)]
    assert [(each.subject, each.reply) for each in heard] == [("names.jos\ufffd", "to.jos\ufffd"), ("names.ana", "")]


async def test_plain_nats_py_still_stops_reading_there(bus, caplog):
    """Once this fails, delete `bear_any_subject`."""
    plain = await nats.connect(bus.nats.url)
    names = await listen_for_names(plain)
    await publish_in_latin_1(bus)
    await eventually(lambda: "UnicodeDecodeError" in caplog.text or names.pending_msgs)
    assert not names.pending_msgs
    await plain.close()


async def store_as_the_socket_closes(settings):
    link = await Link.open(settings)
    try:
        await streams.declare_streams(link.js, settings, update=False)
        link.connection._transport._io_writer.transport.abort()
        await link.connection.publish("earlier")
        await asyncio.sleep(0)  # The flusher meets the closed socket before the reader does.
        await link.store(Outgoing("ana", subjects.requests("ana"), b"{}", {subjects.MESSAGE_ID: "ana/1"}))
        return (await link.js.stream_info(streams.REQUESTS)).state.messages
    finally:
        await eventually(lambda: link.connection.stats["reconnects"] and link.connection.is_connected)
        await link.close()


async def test_a_message_sent_as_the_socket_closes_is_stored_after_the_reconnect(bus):
    assert await asyncio.to_thread(uvloop.run, store_as_the_socket_closes(bus.settings)) == 1


async def test_plain_nats_py_still_raises_there_under_uvloop(bus, monkeypatch):
    """Once this fails, delete `bear_lost_sockets`."""
    monkeypatch.setattr(nats.aio.client, "TcpTransport", TcpTransport)
    with pytest.raises(RuntimeError, match="closed"):
        await asyncio.to_thread(uvloop.run, store_as_the_socket_closes(bus.settings))
