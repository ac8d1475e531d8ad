"""The peer: the same five hops in LangGraph. Reads "requests at_once" lines, and answers each with a line of JSON.

Equal durability: a checkpoint is committed before the next hop, to SQLite in WAL mode with synchronous=NORMAL.
The same 13 events are stored. Like ours, `active` is not waited for: it is committed with the `done` after it.
"""

import asyncio
import datetime as dt
import json
import sys
import uuid
from typing import TypedDict

import aiosqlite
import uvloop
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.graph import END, START, StateGraph

from benchmarks.runtime.agents import TEXT, instant_model
from benchmarks.runtime.stage import drive
from studybus.telemetry import Tracing

HOPS = ("router", "author", "checker", "author-checked", "router-after")


class State(TypedDict):
    request: str
    text: str


async def main(path):
    tracer = Tracing().tracer("langgraph")
    async with aiosqlite.connect(path) as db:
        saver = AsyncSqliteSaver(db)
        await saver.setup()
        await db.execute("PRAGMA synchronous=NORMAL")
        await db.execute("CREATE TABLE events (seq INTEGER PRIMARY KEY, request TEXT, body TEXT)")
        await db.execute("CREATE INDEX events_by_request ON events (request)")

        async def store(request, *events):
            now = dt.datetime.now(dt.UTC).isoformat()
            rows = [(request, json.dumps({"request": request, "time": now, **event})) for event in events]
            # This call hands back no cursor, which is unsafe to free outside the connection's thread.
            insert = "INSERT INTO events (request, body) VALUES " + ", ".join(["(?, ?)"] * len(rows))
            await db.execute_fetchall(insert, [value for row in rows for value in row])
            await db.commit()

        def node(name):
            async def hop(state):
                with tracer.start_as_current_span(f"invoke_agent {name}", attributes={"gen_ai.agent.name": name}):
                    text = await instant_model(state["text"]) if name in ("author", "checker") else state["text"]
                    events = [{"type": "agent", "agent": name, "state": each} for each in ("active", "done")]
                    events += [{"type": "artifact", "text": text}] * (name == "author-checked")
                    await store(state["request"], *events)
                    return {"text": text}

            return hop

        builder = StateGraph(State)
        for name in HOPS:
            builder.add_node(name, node(name))
        for before, after in zip((START, *HOPS), (*HOPS, END), strict=True):
            builder.add_edge(before, after)
        graph = builder.compile(checkpointer=saver)

        async def one(_worker):
            request = uuid.uuid4().hex
            with tracer.start_as_current_span("request"):
                await store(request, {"type": "accepted"})
                config = {"configurable": {"thread_id": request}}
                state = await graph.ainvoke({"request": request, "text": "osmosis"}, config, durability="sync")
                await store(request, {"type": "finished", "text": state["text"]})
            assert state["text"] == TEXT

        while line := await asyncio.to_thread(sys.stdin.readline):
            print(json.dumps(await drive(one, *map(int, line.split()))), flush=True)


if __name__ == "__main__":
    uvloop.run(main(sys.argv[1]))
