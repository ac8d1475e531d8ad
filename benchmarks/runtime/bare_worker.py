"""The floor: plain nats-py making a hop's publishes. `active` unacked, `done` and the handoff acked, then the ack."""

import asyncio
import datetime as dt
import json
import sys

import nats
import uvloop


async def main(url):
    connection = await nats.connect(url)
    js, running = connection.jetstream(timeout=30), set()

    async def hop(message):
        envelope = json.loads(message.data)
        learner, request, number = envelope["request"]["learner"], envelope["request"]["id"], envelope["hop"]
        subject = f"studybus.internal.events.{learner}.{request}.agent"

        def status(state):
            event = {"type": "agent", "request": request, "time": dt.datetime.now(dt.UTC).isoformat(), "agent": "bare"}
            event |= {"state": state, "depth": 1, "hop": number, "stage": "handle", "attempt": 1}
            return json.dumps(event).encode(), {"Nats-Msg-Id": f"{learner}/{request}/agent/{number}/{state}"}

        body, headers = status("active")
        await connection.publish(subject, body, headers=headers)
        body, headers = status("done")
        done = await js.publish_async(subject, body, headers=headers)
        if number <= envelope["stack"][-1]["task"]["hops"]:
            headers = message.headers | {"Nats-Msg-Id": f"{learner}/{request}/{number + 1}"}
            await js.publish(message.subject, json.dumps(envelope | {"hop": number + 1}).encode(), headers=headers)
        else:
            await connection.publish(f"bare.done.{request}")
        await done
        await message.ack()

    async def take(message):
        running.add(task := asyncio.create_task(hop(message)))
        task.add_done_callback(running.discard)

    await js.subscribe("studybus.internal.handoff.bare", queue="bare", cb=take, manual_ack=True)
    print("ready", flush=True)
    await asyncio.Future()


if __name__ == "__main__":
    uvloop.run(main(sys.argv[1]))
