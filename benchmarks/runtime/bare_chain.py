"""The chain's floor: four plain nats-py processes that pass on the messages of one real request, and do nothing else.

Each stage reads its envelope with orjson, has a span, and publishes what ours did. Nothing is validated or decided, and
no database is touched.
"""

import asyncio
import gc
import sys

import nats
import orjson
import uvloop

from studybus.bus import subjects
from studybus.bus.streams import EVENTS, HANDOFFS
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


async def main(url, service):
    script = orjson.loads(sys.stdin.buffer.readline())
    connection = await nats.connect(url)
    js, running, tracer = connection.jetstream(timeout=30), set(), Tracing().tracer("bare")

    async def hop(message):
        with tracer.start_as_current_span(service):
            request, stage = orjson.loads(message.data)["id"], int((message.headers or {}).get("Stage", 0))
            events, envelope = script[stage]
            for at, event in enumerate(events, 1):
                subject = subjects.stored_events("bare", request, event["type"])
                body, headers = orjson.dumps(event | {"request": request}), {"Nats-Msg-Id": f"{request}/{stage}/{at}"}
                stored = await (js.publish_async if at == len(events) else connection.publish)(
                    subject, body, headers=headers
                )
            if envelope:
                headers = {"Nats-Msg-Id": f"{request}/{stage}", "Stage": str(stage + 1)}
                await js.publish(
                    subjects.handoffs(STAGES[stage + 1]), orjson.dumps(envelope | {"id": request}), headers=headers
                )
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
