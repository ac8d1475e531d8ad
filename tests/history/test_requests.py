import asyncio
import datetime as dt
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studybus import NotFound, Request
from studybus.bus.link import Link
from studybus.contracts.records import is_id
from studybus_services.history.arrival import read_arrival
from tests.support.agents import Echo, Recaller, Slow, step
from tests.support.bus import eventually

NOW = dt.datetime(2026, 1, 1, tzinfo=dt.UTC)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["agent", "count", "x"]), inner),
    max_leaves=6,
)


@given(
    st.binary()
    | st.dictionaries(st.sampled_from(sorted(Request.model_fields)), json_values).map(json.dumps).map(str.encode)
)
def test_any_bytes_are_a_request_or_a_named_fault(body):
    arrival = read_arrival("me", body, {}, NOW, "fallback")
    assert is_id(arrival.id)
    assert (arrival.request is None) == bool(arrival.fault)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"not json", "JSON"),
        (b"[" * 100_000, "JSON"),
        (b'{"text": "hi", "colour": "red"}', "colour: unknown field"),
        (b'{"text": "   "}', "text or steps"),
        (b'{"text": "hi", "id": "a.b"}', "id"),
        (b'{"text": "hi", "timezone": "../etc"}', "time zone"),
        (b'{"text": "hi", "timezone": "America"}', "time zone"),
        (b'{"steps": [{"agent": "quiz", "count": 41}]}', "step 1 (quiz): count"),
        (b'{"steps": [{"agent": "a", "x": %b}]}' % (b"[" * 40 + b"]" * 40), "nested"),
        (b'{"text": "%b"}' % (b"x" * 600_000), "512 KiB"),
    ],
    ids=range(10),
)
def test_an_invalid_request_names_its_fault(body, cause):
    assert cause in read_arrival("me", body, {}, NOW, "fallback").fault


async def test_an_invalid_request_gets_one_finished_under_its_own_id(bus):
    await bus.serve_with_core()
    await bus.client.link.js.publish("studybus.v1.requests.me", b'{"id": "r", "txet": "hi"}')
    (end,) = [event async for event in bus.client.events("r")]
    assert (end.status, end.error.code) == ("failed", "invalid_request")


async def test_an_id_sent_again_long_after_runs_nothing_and_returns_the_first_run(bus):
    await bus.serve_with_core(Echo())
    first = await bus.client.ask(id="r", steps=step("echo", text="first"))
    js = bus.client.link.js
    await js.purge_stream("STUDYBUS_EVENTS")  # As a week later.
    await js.publish("studybus.v1.requests.me", json.dumps({"id": "r", "steps": step("echo", text="second")}).encode())
    await bus.client.ask(steps=step("echo"))
    again = await bus.client.ask(id="r", steps=step("echo", text="third"))
    assert again.artifacts == first.artifacts
    assert [event.type for event in await bus.client.replay("r")] == ["finished"]
    assert len((await bus.client.thread(first.thread)).exchanges) == 1


async def test_a_cut_stream_resumes_with_each_missed_event_once(bus):
    await bus.serve_with_core(Echo())
    live = [event async for event in bus.client.stream(id="r", steps=step("echo"))]
    assert [event async for event in bus.client.events("r", after=live[2].seq)] == live[3:]
    reply = await bus.client.link.connection.request("studybus.v1.replay.me.r", b"", timeout=30)
    assert [(event["seq"], event["type"]) for event in json.loads(reply.data)] == [(e.seq, e.type) for e in live]


async def test_another_learner_sees_nothing_of_a_request(bus):
    await bus.serve_with_core(Echo())
    end, other = await bus.client.ask(steps=step("echo")), bus.client.for_learner("other")
    assert await other.replay(end.request) == await other.threads() == []
    for look in (other.result(end.request), other.thread(end.thread), other.artifact(end.artifacts[0].id)):
        with pytest.raises(NotFound):
            await look


async def test_an_agent_sees_the_threads_latest_turns_only_on_opt_in(bus):
    await bus.serve_with_core(Echo(), Recaller())
    for number in range(10):
        await bus.client.ask(thread="t", steps=step("echo", text=str(number)), timezone="Asia/Tokyo")
    opted = await bus.client.ask(thread="t", steps=step("recaller", options={"history": True}))
    clean = await bus.client.ask(thread="t", steps=step("recaller"))
    assert opted.artifacts[0].text == f"{list('23456789')} Asia/Tokyo"
    assert clean.artifacts[0].text == "[] Asia/Tokyo"


async def test_threads_are_listed_reopened_and_deleted(bus):
    await bus.serve_with_core(Echo())
    old = await bus.client.ask("An old \x00 one", id="old", steps=step("echo", text="a secret"))
    new = await bus.client.ask("A new one", steps=step("echo"))
    listed = await bus.client.threads()
    assert [thread.id for thread in listed] == [new.thread, old.thread]
    assert await bus.client.threads(before=listed[0].updated) == listed[1:]
    assert (await bus.client.thread(old.thread)).exchanges[0].finished.artifacts == old.artifacts

    await bus.client.delete_thread(old.thread)
    assert [thread.id for thread in await bus.client.threads()] == [new.thread]
    left = await bus.client.ask(id="old", steps=step("echo"))
    assert "a secret" not in left.model_dump_json() + (await bus.client.exchange("old")).model_dump_json()
    assert left.artifacts == []


async def test_a_flood_waits_its_turn_starves_nobody_and_is_refused_past_the_backlog(bus, tmp_path):
    bus.configure(learner_requests=2, learner_backlog=3)
    await bus.serve_with_core(Echo(), Slow())
    flood = [asyncio.create_task(bus.client.ask(steps=step("slow", gate=str(tmp_path)))) for _ in range(7)]
    await eventually(lambda: sum(task.done() for task in flood) == 2 and len(list(tmp_path.glob("run-*"))) == 2)
    assert (await bus.client.for_learner("other").ask(steps=step("echo"))).status == "done"
    assert len(list(tmp_path.glob("run-*"))) == 2
    (tmp_path / "open").touch()
    outcomes = [end.error.code if end.error else end.status for end in await asyncio.gather(*flood)]
    assert sorted(outcomes) == ["done"] * 5 + ["overloaded"] * 2


async def test_a_queued_requests_work_does_not_overtake_its_acceptance(bus, tmp_path, monkeypatch):
    store, stalled, released = Link.store, asyncio.Event(), asyncio.Event()

    async def stalling(link, message, *args, **kwargs):
        """As when the server dies under a message, whose sender then waits for the ack."""
        if message.subject.endswith(".second.accepted") and not stalled.is_set():
            stalled.set()
            await released.wait()
        await store(link, message, *args, **kwargs)

    monkeypatch.setattr(Link, "store", stalling)
    bus.configure(learner_requests=1)
    await bus.serve_with_core(Echo(), Slow())
    first = asyncio.create_task(bus.client.ask(steps=step("slow", gate=str(tmp_path))))
    await eventually(lambda: list(tmp_path.glob("run-*")))
    heard = []
    second = asyncio.create_task(bus.client.ask(id="second", steps=step("echo"), on_event=heard.append))
    await stalled.wait()
    (tmp_path / "open").touch()
    await asyncio.gather(first, second)
    released.set()
    assert [event.type for event in heard if event.type != "agent"] == ["accepted", "artifact", "finished"]


async def test_nothing_follows_finished_whether_or_not_the_stream_still_has_it(bus):
    await bus.serve_with_core(Echo())
    end = await bus.client.ask(id="r", steps=step("echo"))
    assert [event async for event in bus.client.events("r", after=end.seq)] == []
    await bus.client.link.js.purge_stream("STUDYBUS_EVENTS")
    (kept,) = await eventually(lambda: bus.client.replay("r"))
    assert await bus.client.replay("r", after=kept.seq) == []


async def test_a_learners_name_that_is_not_utf8_harms_nobody(bus):
    await bus.serve_with_core(Echo())
    reader, writer = await asyncio.open_connection("127.0.0.1", bus.nats.port)
    writer.write(b'CONNECT {"verbose": false}\r\nPUB studybus.v1.requests.jos\xe9 2\r\n{}\r\nPING\r\n')
    await reader.readuntil(b"PONG")
    writer.close()
    assert (await bus.client.ask(steps=step("echo"))).status == "done"


async def test_a_full_handoff_stream_does_not_hold_back_the_outcome(bus):
    bus.configure(deadline_seconds=1)
    await bus.serve_with_core(Echo())
    js = bus.client.link.js
    await js.update_stream((await js.stream_info("STUDYBUS_HANDOFFS")).config.evolve(max_bytes=200))
    assert (await bus.client.ask(steps=step("echo"))).error.code == "deadline_exceeded"


async def test_the_client_says_when_history_itself_is_awaited(bus):
    await bus.serve(Echo())
    async for event in bus.client.stream(steps=step("echo")):
        assert (event.type, event.on) == ("waiting", "history")
        break


async def test_a_thread_of_typed_steps_is_titled_by_what_they_do(bus):
    await bus.serve_with_core(Echo())
    grading = {"agent": "reviewer", "action": "grade", "card": "c", "answer": "the cell wall"}
    await bus.client.ask(steps=[grading], dry_run=True)
    assert [each.title for each in await bus.client.threads()] == ["Typed answers to cards"]
