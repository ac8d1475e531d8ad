"""Two replicas on a real bus. NATS gives each call to either."""

import asyncio

import pytest

from studybus.bus import calls
from studybus.contracts.library import GATHER, OUTLINE, Gather, OutlineQuery
from studybus_services.library import holders, indexes
from studybus_services.library.service import Library


@pytest.fixture
async def replicas(bus, tmp_path):
    """Each with what stops it. The learner has a document."""
    running = {library: await bus.serve(library) for library in (Library(), Library())}
    (tmp_path / "sea.md").write_text("Tides rise.")
    await bus.client.add(tmp_path / "sea.md")
    return running


async def builds_in(client, searches):
    before = indexes.builds._value.get()
    for _ in range(searches):
        assert [hit.passage.text for hit in (await client.documents.search("tides")).hits] == ["Tides rise."]
    return indexes.builds._value.get() - before


def holder_and_other(replicas):
    return sorted(replicas, key=lambda library: -library._indexes.size)


async def test_calls_go_to_the_replica_with_the_index_as_replicas_come_and_go(bus, replicas):
    assert await builds_in(bus.client, 20) == 1
    for _ in range(10):
        assert (await bus.client.call(GATHER, Gather())).passages
        assert (await bus.client.call(OUTLINE, OutlineQuery())).sections
    holder, other = holder_and_other(replicas)
    assert other._indexes.size == 0
    await bus.serve(Library())
    assert await builds_in(bus.client, 20) == 0
    await replicas[holder]()
    assert await builds_in(bus.client, 20) == 1


async def test_a_replica_that_has_dropped_an_index_is_no_longer_asked(bus, replicas):
    await builds_in(bus.client, 1)
    holder, other = holder_and_other(replicas)
    await holder._indexes.forget("me")
    await other.outline("me", OutlineQuery())
    assert holder_and_other(replicas) == [other, holder]


async def test_a_busy_holder_lets_another_replica_build_the_index(bus, replicas, monkeypatch):
    await builds_in(bus.client, 1)
    _, other = holder_and_other(replicas)
    monkeypatch.setattr(holders, "MOST_TAKEN", 0)
    assert (await other.outline("me", OutlineQuery())).sections
    assert other._indexes.size > 0


async def test_a_call_is_answered_though_the_holder_dies_with_it(bus, replicas, monkeypatch):
    await builds_in(bus.client, 1)
    holder, other = holder_and_other(replicas)
    monkeypatch.setattr(calls, "_PULSE_SECONDS", 0.1)

    async def die(*_arguments):
        await holder._holders._answering.stop(0)
        await asyncio.Event().wait()

    monkeypatch.setattr(holder._finder, "outline", die)
    assert (await other.outline("me", OutlineQuery())).sections
    assert other._indexes.size > 0
