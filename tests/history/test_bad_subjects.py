"""Guards the one private method of nats-py that the link replaces."""

import asyncio

import nats

from tests.support.bus import eventually


async def publish_in_latin_1(bus):
    reader, writer = await asyncio.open_connection("127.0.0.1", bus.nats.port)
    writer.write(b'CONNECT {"verbose": false}\r\nPUB names.jos\xe9 to.jos\xe9 0\r\n\r\nPUB names.ana 0\r\n\r\nPING\r\n')
    await reader.readuntil(b"PONG")
    writer.close()


async def test_the_link_reads_on_past_a_subject_that_is_not_utf8(bus):
    names = await bus.client.link.connection.subscribe("names.*")
    await bus.client.link.connection.flush()
    await publish_in_latin_1(bus)
    heard = [await names.next_msg(timeout=60) for _ in range(2)]
    assert [(each.subject, each.reply) for each in heard] == [("names.jos\ufffd", "to.jos\ufffd"), ("names.ana", "")]


async def test_plain_nats_py_still_stops_reading_there(bus, caplog):
    """Once this fails, delete `_bear_any_subject` and widen the version bound."""
    plain = await nats.connect(bus.nats.url)
    names = await plain.subscribe("names.*")
    await plain.flush()
    await publish_in_latin_1(bus)
    await eventually(lambda: "UnicodeDecodeError" in caplog.text or names.pending_msgs)
    assert not names.pending_msgs
    await plain.close()
