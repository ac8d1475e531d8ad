"""A store that a power cut left shorter than it was, and what /readyz says."""

import asyncio
import contextlib
import datetime as dt
import io
import json
import os
from collections import Counter

import httpx2
import pytest
from nats.errors import TimeoutError as NatsTimeout
from nats.js import JetStreamManager
from nats.js.errors import NotFoundError

from studybus import Continue, Delegate
from studybus.bus import streams, subjects
from studybus.bus.events import last_seq
from studybus.bus.link import Outgoing
from studybus.contracts.requests import Request
from studybus.errors import NotFound, Unavailable
from studybus_services.cli.local.ports import free_port
from studybus_services.history.service import History
from studybus_services.history.stranded import Trail
from studybus_services.router.agent import Router
from tests.support.agents import Echo, note, step
from tests.support.bus import eventually


class Held(Echo):
    """Waits in its first stage and in its second, until each is let go."""

    name = "held"

    def __init__(self):
        self.gates = [asyncio.Event(), asyncio.Event()]
        self.runs = [0, 0]

    async def handle(self, ctx, task):
        await self._wait(0)
        return Continue(self.second)

    async def second(self, ctx, task):
        await self._wait(1)
        return note("let go")

    async def _wait(self, stage):
        self.runs[stage] += 1
        await self.gates[stage].wait()


def sizes(bus):
    return {block: block.stat().st_size for block in bus.nats.folder.rglob("*.blk")}


async def cut(bus, kept):
    """Stops the server in good order, so that its consumers remember everything, and takes the blocks' ends."""
    await bus.client.link.connection.flush()
    bus.nats.process.terminate()
    await asyncio.to_thread(bus.nats.process.wait)
    for block, size in sizes(bus).items():
        os.truncate(block, kept(block, size))
    await bus.nats.start()
    await eventually(lambda: bus.client.link.connection.is_connected)


def only_handoffs(kept):
    return lambda block, size: kept.get(block, 0) if streams.HANDOFFS in block.parts else size


async def has_card(bus, agent):
    with contextlib.suppress(NotFoundError):
        return await bus.client.link.js.get_last_msg(f"KV_{streams.CARDS}", f"$KV.{streams.CARDS}.{agent}")


async def outcome(bus, request):
    async def ended():
        try:
            return await bus.client.result(request)
        except NotFound:
            return None

    return await eventually(ended)


async def test_requests_run_after_a_cut_also_those_published_before_two_replicas_repair_it(bus):
    stop = await bus.serve_with_core(Echo())
    for _ in range(6):
        await bus.client.ask(steps=step("echo"))
    await stop()
    await cut(bus, lambda _block, size: size // 3)
    assert await streams.missing_messages(bus.client.link.js, streams.REQUESTS) > 1
    body = json.dumps({"id": "early", "steps": step("echo")}).encode()
    await bus.client.link.store(Outgoing("me", "studybus.v1.requests.me", body))

    await bus.serve(Echo(), Router())
    await asyncio.gather(bus.serve(History()), bus.serve(History()))
    ends = await asyncio.gather(outcome(bus, "early"), *(bus.client.ask(steps=step("echo")) for _ in range(5)))
    assert [end.error for end in ends] == [None] * 6
    assert len(await bus.client.threads()) == 12


async def test_requests_run_that_closed_the_gap_themselves_while_history_was_down(bus):
    stop = await bus.serve_with_core(Echo())
    await bus.client.ask(steps=step("echo"))
    synced = sizes(bus)
    for _ in range(3):
        await bus.client.ask(steps=step("echo"))
    await stop()
    await cut(bus, lambda block, size: synced.get(block, 0) if streams.REQUESTS in block.parts else size)
    names = [f"late{number}" for number in range(4)]
    for name in names:
        body = json.dumps({"id": name, "steps": step("echo")}).encode()
        await bus.client.link.store(Outgoing("me", "studybus.v1.requests.me", body))
    assert not await streams.missing_messages(bus.client.link.js, streams.REQUESTS)

    await bus.serve_with_core(Echo())
    assert [(await outcome(bus, name)).status for name in names] == ["done"] * 4


async def test_a_request_that_ran_is_not_opened_again_on_a_database_that_lacks_it(bus, tmp_path):
    stop = await bus.serve_with_core(Echo())
    await bus.client.ask(steps=step("echo"))
    await stop()
    js = bus.client.link.js
    # Taken by no consumer, so that its outcome shows that the stream was read again.
    taker = await js.subscribe(subjects.requests("*"), queue="requests", stream=streams.REQUESTS, manual_ack=True)
    await js.publish("studybus.v1.requests.me", json.dumps({"id": "next", "steps": step("echo")}).encode())
    await (await taker.next_msg()).ack_sync()
    await taker.unsubscribe()

    bus.configure(home=str(tmp_path / "another"))
    await bus.serve_with_core(Echo())
    assert (await outcome(bus, "next")).status == "done"
    assert len(await bus.client.threads()) == 1


async def test_services_that_outlive_the_cut_repair_it_when_they_reconnect(bus):
    await bus.serve_with_core(Echo())
    await bus.client.ask(steps=step("echo"))
    await cut(bus, lambda _block, _size: 0)
    assert (await bus.client.ask(steps=step("echo"))).status == "done"
    await eventually(lambda: has_card(bus, "echo"))


async def test_a_consumer_that_awaits_messages_from_a_hole_goes_on_with_the_rest(bus):
    await (await bus.serve_with_core(Echo()))()
    link, subject, taken = bus.client.link, subjects.handoffs("echo"), []

    async def take(message):
        taken.append(message)

    taker = await link.connection.subscribe(subjects.deliveries("echo"), queue="echo", cb=take)
    await link.js.publish(subjects.handoffs("~"), headers={streams.FILLER: "1"})
    lost = [(await link.js.publish(subject)).seq for _ in range(30)]
    await eventually(lambda: len(taken) >= 30)
    await taker.unsubscribe()
    await link.js.publish(subjects.handoffs("~"), headers={streams.FILLER: "1"})
    await cut(bus, lambda _block, size: size)
    [state] = bus.nats.folder.rglob("obs/echo/o.dat")
    awaiting = state.read_bytes()
    for seq in lost:
        await link.js.delete_msg(streams.HANDOFFS, seq)
    await cut(bus, lambda _block, size: state.write_bytes(awaiting) and size)
    assert (await link.js.consumer_info(streams.HANDOFFS, "echo")).num_ack_pending == 30

    await bus.serve_with_core(Echo())
    assert (await link.js.consumer_info(streams.HANDOFFS, "echo")).ack_floor.stream_seq >= lost[-1]
    assert (await bus.client.ask(steps=step("echo"))).status == "done"


async def test_a_request_that_lost_handoffs_goes_on_from_the_last_that_is_left(bus):
    held = Held()
    await bus.serve_with_core()
    stop = await bus.serve(held)
    await bus.client.send(Request(id="r", steps=step("held")))
    await eventually(lambda: held.runs[0])
    synced = sizes(bus)
    held.gates[0].set()
    await eventually(lambda: held.runs[1])
    await stop()
    await cut(bus, only_handoffs(synced))
    held.gates[1].set()
    await bus.serve(held)
    end = await outcome(bus, "r")
    assert (end.status, [made.text for made in end.artifacts], held.runs) == ("done", ["let go"], [2, 2])


async def test_a_lost_handoff_is_found_while_an_earlier_hop_of_that_agent_runs_on(bus):
    runs, synced, gate = Counter(), {}, asyncio.Event()

    class Slow(Echo):
        name, may_delegate_to = "slow", ("held",)

        async def handle(self, ctx, task):
            runs[ctx.request.id] += 1
            if ctx.request.id == "long":
                await gate.wait()
                return note("at last")
            synced.update(sizes(bus))
            return Delegate("held", {}, then=self.after)

        async def after(self, ctx, task):
            return note("found")

    bus.configure(ack_seconds=2)
    held = Held()
    await bus.serve_with_core(Slow())
    stop = await bus.serve(held)
    await bus.client.send(Request(id="long", steps=step("slow")))
    await eventually(lambda: runs["long"])
    await bus.client.send(Request(id="lost", steps=step("slow")))
    await eventually(lambda: held.runs[0])
    await stop()
    await cut(bus, only_handoffs(synced))
    for each in held.gates:
        each.set()
    await bus.serve(held)
    assert [made.text for made in (await outcome(bus, "lost")).artifacts] == ["found"]
    gate.set()
    assert (await outcome(bus, "long")).status == "done"
    assert runs == {"long": 1, "lost": 2}


async def test_finding_a_handoff_behind_much_traffic_takes_no_round_trip_or_body_for_each(bus):
    """Or else a busy bus that is restarted often never gets to the end of the search."""
    link, since = bus.client.link, dt.datetime.now(dt.UTC)
    await streams.declare_streams(link.js, bus.settings, update=False)

    async def hand_off(request, hop):
        await link.store(
            Outgoing("me", "studybus.internal.handoff.echo", b"x" * 5000, {"Nats-Msg-Id": f"me/{request}/{hop}"})
        )

    for request, hop in [("old", 2), ("old", 1), *((f"later{number}", 1) for number in range(300))]:
        await hand_off(request, hop)
    trail, before = Trail(link, since), dict(link.connection.stats)
    await trail.read_on()
    assert (len(trail.latest), trail.latest["me", "old"].hop) == (301, 2)
    assert link.connection.stats["out_msgs"] - before["out_msgs"] < 20
    assert link.connection.stats["in_bytes"] - before["in_bytes"] < 300 * 500

    await hand_off("old", 3)
    before = dict(link.connection.stats)
    await trail.read_on()
    assert trail.latest["me", "old"].hop == 3
    assert link.connection.stats["in_msgs"] - before["in_msgs"] < 20


async def test_with_no_handoff_left_a_request_starts_again_or_ends_with_what_it_has_made(bus):
    held = Held()
    stop = await bus.serve_with_core(Echo(), held)
    await bus.client.send(Request(id="fresh", steps=step("held")))
    await bus.client.send(Request(id="halfway", steps=step("echo") + step("held")))
    await eventually(lambda: held.runs[0] == 2)
    await stop()
    await cut(bus, only_handoffs({}))
    for gate in held.gates:
        gate.set()
    await bus.serve_with_core(Echo(), held)
    fresh, halfway = await outcome(bus, "fresh"), await outcome(bus, "halfway")
    assert (fresh.status, len(fresh.artifacts)) == ("done", 1)
    assert (halfway.error.code, [made.text for made in halfway.artifacts]) == ("interrupted", ["hello"])


@pytest.mark.parametrize("written_first", [False, True])
async def test_a_bucket_that_was_cut_to_before_its_first_message_keeps_what_it_is_given(bus, written_first):
    js = bus.client.link.js
    await streams.declare_streams(js, bus.settings, update=False)
    for number in range(20):
        await js.publish(f"$KV.{streams.CARDS}.agent{number % 4}", b"card")
    await cut(bus, lambda _block, size: size // 2)
    if written_first:
        await js.publish(f"$KV.{streams.CARDS}.early", b"card")
    await bus.serve(Echo())
    assert await has_card(bus, "echo")


async def test_a_follower_who_has_seen_more_than_is_left_still_hears_the_end(bus):
    await bus.serve_with_core(Echo())
    end = await bus.client.ask(steps=step("echo"))
    assert [event.type async for event in bus.client.events(end.request, after=end.seq)] == []
    assert [event.type async for event in bus.client.events(end.request, after=end.seq + 50)] == ["finished"]


async def test_a_follower_hears_an_end_that_got_the_number_of_an_event_before_the_cut(bus):
    held = Held()
    await bus.serve_with_core(held)
    await bus.client.send(Request(id="r", steps=step("held")))
    events = bus.client.events("r")
    while (heard := await anext(events)).type != "agent" or heard.agent != "held":
        pass
    await cut(bus, lambda block, size: size - (streams.EVENTS in block.parts))
    js = bus.client.link.js
    await bus.client.cancel("r")
    assert await eventually(lambda: last_seq(js, "me", "r", "finished")) == heard.seq
    assert [event.type async for event in events][-1:] == ["finished"]


async def test_a_replay_has_the_end_though_the_stream_has_it_before_the_opening(bus):
    await bus.serve_with_core(Echo())
    end, js = await bus.client.ask(steps=step("echo")), bus.client.link.js
    opening = await js.get_last_msg(streams.EVENTS, f"studybus.internal.events.me.{end.request}.accepted")
    await js.publish(opening.subject, opening.data)
    assert (await bus.client.replay(end.request))[-1].type == "finished"


async def test_an_upload_that_lost_chunks_is_not_waited_for(bus):
    await bus.serve(Echo())
    blobs, js = bus.client.blobs, bus.client.link.js
    name = await blobs.put("me", io.BytesIO(b"x"))
    await js.delete_msg(f"OBJ_{streams.BLOBS}", 1)
    with pytest.raises(NotFound, match="Send it again"):
        await blobs.get("me", name, io.BytesIO())


async def test_readyz_fails_with_the_cause_while_a_request_could_not_run(bus):
    bus.configure(health_port=(port := free_port()))
    await bus.serve(echo := Echo())
    del bus.values["STUDYBUS_HEALTH_PORT"]
    js = bus.client.link.js

    async def says(words):
        async with httpx2.AsyncClient(verify=False, trust_env=False) as web:
            reply = await web.get(f"http://127.0.0.1:{port}/readyz")
        return words in reply.text and reply.status_code == (200 if words == "ready" else 503)

    assert await says("ready")
    with pytest.raises(Unavailable, match="history service does not answer"):
        await echo.host.readiness.of_requests()

    config = (await js.stream_info(streams.HANDOFFS)).config
    await js.update_stream(config.evolve(max_bytes=1000))
    assert await says("The bus is full")
    await js.update_stream(config)

    async def is_taken():
        return (await js.consumer_info(streams.HANDOFFS, "echo")).ack_floor.stream_seq

    await js.publish("studybus.internal.handoff.echo", b"")
    await eventually(is_taken)
    await cut(bus, lambda _block, _size: 0)
    await eventually(lambda: says("damaged"))
    await bus.serve(History(), Router())
    assert await says("ready")
    await asyncio.sleep(0.5)
    await echo.host.readiness.of_requests()


async def test_a_service_that_loses_the_server_while_it_starts_waits_for_it(bus, monkeypatch):
    await bus.serve(History(), Router())
    consumer_info, unanswered = JetStreamManager.consumer_info, [NatsTimeout()]

    async def after_one_timeout(manager, stream, consumer, *arguments, **options):
        if consumer == Echo.name and unanswered:
            raise unanswered.pop()
        return await consumer_info(manager, stream, consumer, *arguments, **options)

    monkeypatch.setattr(JetStreamManager, "consumer_info", after_one_timeout)
    await bus.serve(Echo())
    assert not unanswered
    assert (await bus.client.ask(steps=step(Echo.name))).status == "done"
