import asyncio
import json

import pytest

from studybus.bus.link import Outgoing
from studybus.contracts.history import LIST_DEAD_LETTERS, DeadLetterQuery
from studybus.errors import Unavailable
from studybus.testing import ScriptedModel
from studybus_services.history.service import History
from studybus_services.library.service import Library
from studybus_services.router.agent import Router
from tests.support.agents import Asker, Buggy, Echo, Searcher, Slow, step
from tests.support.bus import eventually
from tests.support.material import add_text


async def heard_by_a_plain_subscriber(bus):
    heard = []

    async def hear(message):
        heard.append(json.loads(message.data))

    await bus.client.link.listen("studybus.v1.events.>", hear)
    await bus.client.link.connection.flush()
    return heard


def count(heard, kind):
    return sum(event["type"] == kind for event in heard)


def runs(gate):
    return len(list(gate.glob("run-*")))


async def dead_letters(bus):
    return (await bus.client.call(LIST_DEAD_LETTERS, DeadLetterQuery())).letters


async def test_a_service_killed_mid_step_leaves_one_result(bus, tmp_path):
    bus.configure(ack_seconds=1)
    victim = await bus.spawn("tests.support.agents:Slow", "slow")
    await bus.serve_with_core()
    heard = await heard_by_a_plain_subscriber(bus)
    asking = asyncio.create_task(bus.client.ask(steps=step("slow", gate=str(tmp_path))))
    await eventually(lambda: runs(tmp_path))
    victim.kill()
    victim.wait()
    (tmp_path / "open").touch()
    await bus.serve(Slow())
    end = await asking
    await eventually(lambda: count(heard, "finished"))
    assert (end.status, len(end.artifacts), runs(tmp_path)) == ("done", 1, 2)
    assert (count(heard, "artifact"), count(heard, "finished")) == (1, 1)


@pytest.mark.parametrize("event", ["accepted", "artifact", "finished"])
async def test_history_killed_between_commit_and_publish_leaves_one_result(bus, event):
    bus.configure(ack_seconds=1, DIE_BEFORE=event)
    await bus.serve(Router(), Echo())
    victim = await bus.spawn("tests.bus.dying:DyingHistory", "history")
    heard = await heard_by_a_plain_subscriber(bus)
    asking = asyncio.create_task(bus.client.ask(steps=step("echo")))
    await eventually(lambda: victim.poll() == -9)
    assert count(heard, event) == 0
    await bus.serve(History())
    end = await asking
    await eventually(lambda: count(heard, "finished"))
    assert [made.text for made in end.artifacts] == ["hello"]
    assert [count(heard, kind) for kind in ("accepted", "artifact", "finished")] == [1, 1, 1]


async def test_a_repeated_hop_that_decides_differently_cannot_fork_the_request(bus):
    model = ScriptedModel("first", "second")
    await bus.serve_with_core(Asker(), model=model)
    heard = await heard_by_a_plain_subscriber(bus)
    end = await bus.client.ask(steps=step("asker"))
    js = bus.client.link.js
    before = (await js.stream_info("STUDYBUS_HANDOFFS")).state.messages
    hop = await js.get_last_msg("STUDYBUS_HANDOFFS", "studybus.internal.handoff.asker")
    # The same hop to a worker, as history sends it again after a power cut.
    again = hop.headers | {"Nats-Msg-Id": "/0".join(hop.headers["Nats-Msg-Id"].rsplit("/", 1))}
    stored = await js.publish(hop.subject, hop.data, headers=again)

    async def acked():
        return (await js.consumer_info("STUDYBUS_HANDOFFS", "asker")).ack_floor.stream_seq >= stored.seq

    await eventually(acked)
    assert len(model.requests) == 2
    assert (await js.stream_info("STUDYBUS_HANDOFFS")).state.messages == before + 1
    assert [made.text for made in (await bus.client.result(end.request)).artifacts] == ["first"]
    assert count(heard, "finished") == 1


async def test_a_hop_that_outlasts_the_ack_timeout_runs_once_with_two_replicas(bus, tmp_path):
    bus.configure(ack_seconds=1.5)
    await bus.serve_with_core(Slow())
    await bus.serve(Slow())
    asking = asyncio.create_task(bus.client.ask(steps=step("slow", gate=str(tmp_path))))
    await eventually(lambda: runs(tmp_path))
    await asyncio.sleep(3.5)
    assert (await bus.client.link.js.consumer_info("STUDYBUS_HANDOFFS", "slow")).num_redelivered == 0
    (tmp_path / "open").touch()
    assert ((await asking).status, runs(tmp_path)) == ("done", 1)


async def test_one_process_holds_hundreds_of_slow_calls_at_once(bus):
    everyone = asyncio.Barrier(200)

    class Crowded(ScriptedModel):
        async def complete(self, request, on_text):
            await everyone.wait()
            return await super().complete(request, on_text)

    model = Crowded(otherwise="Yes.")
    await bus.serve_with_core(Asker(), model=model)
    ends = await asyncio.gather(*(bus.client.for_learner(f"l{n % 20}").ask(steps=step("asker")) for n in range(200)))
    assert {end.status for end in ends} == {"done"}
    assert len(model.requests) == 200


async def test_a_stopping_service_finishes_its_hop_and_repeats_nothing(bus, tmp_path):
    await bus.serve_with_core()
    bus.configure(drain_seconds=60)
    stop = await bus.serve(Slow())
    asking = asyncio.create_task(bus.client.ask(steps=step("slow", gate=str(tmp_path))))
    await eventually(lambda: runs(tmp_path))
    stopping = asyncio.create_task(stop())
    await bus.serve(Slow())
    (tmp_path / "open").touch()
    await stopping
    assert ((await asking).status, runs(tmp_path)) == ("done", 1)


async def test_a_killed_nats_server_loses_and_repeats_no_event(bus, tmp_path):
    await bus.serve_with_core(Slow(), Echo())
    seen = []
    asking = asyncio.create_task(
        bus.client.ask(steps=step("slow", gate=str(tmp_path)) + step("echo"), on_event=seen.append)
    )
    await eventually(lambda: any(getattr(event, "agent", "") == "slow" for event in seen))
    bus.nats.kill()
    (tmp_path / "open").touch()
    await bus.nats.start()
    end = await asking
    assert (end.status, len(end.artifacts), runs(tmp_path)) == ("done", 2, 1)
    assert [event for event in seen if event.seq] == await bus.client.replay(end.request)


async def test_a_library_that_is_down_is_waited_for_and_not_taken_for_empty(bus):
    library = Library()
    stop = await bus.serve(library)
    await add_text(library.host, "tides.md", "The moon pulls the tides.")
    await stop()
    await bus.serve_with_core(Searcher())
    seen = []
    asking = asyncio.create_task(bus.client.ask(steps=step("searcher", text="tides"), on_event=seen.append))
    await eventually(lambda: any(event.type == "waiting" and event.on == "library" for event in seen))
    await bus.serve(Library())
    assert [made.text for made in (await asking).artifacts] == ["1 hits"]


async def test_the_learner_is_told_which_stopped_agent_is_awaited_and_then_gets_one_result(bus):
    await (await bus.serve(Echo()))()
    await bus.serve_with_core()
    seen = []
    asking = asyncio.create_task(bus.client.ask(steps=step("echo"), on_event=seen.append))
    await eventually(lambda: any(event.type == "waiting" and event.on == "echo" for event in seen))
    await bus.serve(Echo())
    assert len((await asking).artifacts) == 1


async def test_a_passing_fault_is_retried(bus):
    await bus.serve_with_core(Buggy())
    assert (await bus.client.ask(steps=step("buggy", size=2))).status == "done"


async def test_a_message_that_keeps_failing_ends_its_request_and_is_kept_and_can_run_again(bus):
    await bus.serve_with_core(buggy := Buggy())
    end = await bus.client.ask(steps=step("buggy", size=3, text="a secret"))
    (letter,) = await dead_letters(bus)
    assert (end.error.code, buggy.runs, letter.request, letter.agent) == ("internal_error", 3, end.request, "buggy")
    assert "KeyError" in letter.cause
    assert "a secret" in letter.message
    assert "a secret" not in letter.cause + end.error.message

    again = json.loads((await bus.run("dead-letters", "retry", end.request, "--json")).stdout)["request"]
    assert [event async for event in bus.client.events(again)][-1].status == "done"
    assert (await bus.client.exchange(again)).retry_of == end.request


async def test_a_message_that_kills_its_worker_ends_its_request(bus):
    bus.configure(ack_seconds=0.5, max_deliveries=1)
    victim = await bus.spawn("tests.support.agents:Deadly", "deadly")
    bus.configure(max_deliveries=100)
    await bus.serve_with_core()
    asking = asyncio.create_task(bus.client.ask(steps=step("deadly")))
    await eventually(lambda: victim.poll() is not None)
    bus.configure(max_deliveries=1)
    await bus.spawn("tests.support.agents:Deadly", "deadly")
    assert (await asking).error.code == "internal_error"
    assert "died" in (await dead_letters(bus))[0].cause


async def test_an_unreadable_handoff_ends_its_request(bus):
    await bus.serve_with_core(Echo())
    seen = []
    asking = asyncio.create_task(bus.client.ask(id="r", steps=step("quiz"), on_event=seen.append))
    await eventually(lambda: seen)
    await bus.client.link.js.publish("studybus.internal.handoff.echo", b"{", headers={"Nats-Msg-Id": "me/r/7"})
    assert (await asking).error.code == "internal_error"
    assert (await dead_letters(bus))[0].message == "{"


async def test_bodies_past_the_size_of_a_message_travel_whole(bus):
    await bus.serve_with_core(Echo())
    seen, long = [], "é" * 700_000
    end = await bus.client.ask(steps=step("echo", text=long, size=5), on_event=seen.append)
    assert end.artifacts[0].text == long + "xxxxx"
    assert seen[-1].artifacts[0].truncated
    assert (await bus.client.artifact(seen[-1].artifacts[0].id)).text == long + "xxxxx"

    async def all_released():
        return not await bus.client.blobs.names("me")

    await eventually(all_released)


async def test_large_bodies_of_several_requests_do_not_disturb_each_other(bus):
    await bus.serve_with_core(Echo())
    ends = await asyncio.gather(*(bus.client.ask(steps=step("echo", size=1_000_000 + n)) for n in range(4)))
    assert [len(end.artifacts[0].text) for end in ends] == [1_000_005 + n for n in range(4)]


async def test_a_full_stream_refuses_new_work_with_the_cause(bus):
    bus.configure(stream_mb=8)
    await bus.serve(Echo())
    link = bus.client.link
    filler = Outgoing("me", "studybus.v1.requests.me", b"x" * 800_000)
    await link.store(filler)
    await link.store(filler)
    with pytest.raises(Unavailable, match="full"):
        await link.store(filler, wait_seconds=0)
