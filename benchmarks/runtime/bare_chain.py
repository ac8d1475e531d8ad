"""The chain's floor: four plain nats-py processes that pass on the messages of one real request.

Each stage has a span, and publishes what ours did. Alone, it reads and writes its envelope with orjson. Given a
database, it does the least that typed, stored requests need: pydantic reads and writes the envelope but for the
thread's turns, and history commits one row to open a request and one to close it. No agent runs, nothing is decided,
and there is no outbox.
"""

import asyncio
import gc
import sqlite3
import sys

import nats
import orjson
import uvloop

from studybus.bus import subjects
from studybus.bus.link import as_json
from studybus.bus.streams import EVENTS, HANDOFFS
from studybus.contracts.envelope import Envelope
from studybus.telemetry import Tracing

STAGES = [f"bare-{name}" for name in ("history", "router", "author", "checker", "author", "router", "history")]
SERVICES = list(dict.fromkeys(STAGES))
EVENTS_A_STAGE = (1, 2, 2, 2, 2, 2, 2)


async def last_request(js):
    """For each stage, its events and the envelope that it hands on. Nothing else may be running."""

    async def last(stream, count):
        end = (await js.stream_info(stream)).state.last_seq
        return [orjson.loads((await js.get_msg(stream, end - back)).data) for back in reversed(range(count))]

    events, envelopes = await last(EVENTS, sum(EVENTS_A_STAGE)), await last(HANDOFFS, len(STAGES) - 1)
    assert (events[0]["type"], events[-1]["type"]) == ("accepted", "finished")
    waiting = iter(events)
    by_stage = [[next(waiting) for _ in range(count)] for count in EVENTS_A_STAGE]
    return list(zip(by_stage, [*envelopes, None], strict=True))


class Untyped:
    def __init__(self, envelopes):
        self._envelopes = envelopes

    async def take(self, _stage, _request, body):
        orjson.loads(body)

    def write(self, stage):
        return orjson.dumps(self._envelopes[stage])


class TypedAndStored:
    def __init__(self, envelopes, database):
        self._turns = [orjson.dumps(envelope.pop("turns")) for envelope in envelopes]
        self._envelopes = [Envelope.model_validate(envelope) for envelope in envelopes]
        self._db = sqlite3.connect(database)
        self._db.executescript(
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL;"
            "CREATE TABLE IF NOT EXISTS rows (request, stage, body, PRIMARY KEY (request, stage))"
        )

    async def take(self, stage, request, body):
        if stage:
            Envelope.model_validate_json(body[: body.index(b"\t")])
        if STAGES[stage] == STAGES[0]:
            self._db.execute("INSERT INTO rows VALUES (?, ?, ?)", (request, stage, body))
            await asyncio.sleep(0)  # Requests that came together share a commit.
            self._db.commit()

    def write(self, stage):
        return b"\t".join((as_json(self._envelopes[stage]), self._turns[stage]))


async def main(url, service, database=None):
    events, envelopes = zip(*orjson.loads(sys.stdin.buffer.readline()), strict=True)
    bodies = TypedAndStored(envelopes[:-1], database) if database else Untyped(envelopes)
    connection = await nats.connect(url)
    js, running, tracer = connection.jetstream(timeout=30), set(), Tracing().tracer("bare")

    async def hop(message):
        with tracer.start_as_current_span(service):
            request, _, before = (message.headers or {}).get("Nats-Msg-Id", "").partition("/")
            request, stage = (request, int(before) + 1) if before else (orjson.loads(message.data)["id"], 0)
            await bodies.take(stage, request, message.data)
            for at, event in enumerate(events[stage], 1):
                subject = subjects.stored_events("bare", request, event["type"])
                body, headers = orjson.dumps(event | {"request": request}), {"Nats-Msg-Id": f"{request}/{stage}/{at}"}
                stored = await (js.publish_async if at == len(events[stage]) else connection.publish)(
                    subject, body, headers=headers
                )
            if envelopes[stage]:
                headers = {"Nats-Msg-Id": f"{request}/{stage}"}
                await js.publish(subjects.handoffs(STAGES[stage + 1]), bodies.write(stage), headers=headers)
            await stored
            await message.ack()

    async def take(message):
        running.add(task := asyncio.create_task(hop(message)))
        task.add_done_callback(running.discard)

    await js.subscribe(subjects.handoffs(service), queue=service, cb=take, manual_ack=True)
    gc.freeze()
    gc.set_threshold(20_000)
    print("null", flush=True)
    await asyncio.Future()


if __name__ == "__main__":
    uvloop.run(main(*sys.argv[1:]))
