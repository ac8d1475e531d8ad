"""The peer: one LangGraph worker with the same five hops. It takes orders as lines of JSON, and answers each with one.

Equal durability: a checkpoint is committed before the next hop, to PostgreSQL, or to SQLite in WAL mode with
synchronous=NORMAL. The state is plain dicts, LangGraph's quickest kind. The same 13 events are stored, in batches that
all of the worker's requests share. Only `finished` is waited for.
"""

import asyncio
import contextlib
import datetime as dt
import gc
import json
import sys
import uuid
from typing import TypedDict

import orjson
import uvloop
from langgraph.graph import END, START, StateGraph

from benchmarks.runtime import job
from benchmarks.runtime.langgraph_resuming import Leases
from benchmarks.runtime.langgraph_storage import Events, storage
from benchmarks.runtime.stage import drive
from studybus.telemetry import Tracing


class State(TypedDict):
    request: str
    text: str
    turns: list[dict]
    draft: dict | None
    artifact: dict | None


async def route(_state):
    return {"draft": None, "artifact": None}


async def write(state):
    return {"draft": await job.write(state["request"])}


async def check(state):
    return {"artifact": await job.check(state["request"], state["draft"]["artifact"]["text"])}


async def deliver(_state):
    return {"draft": None}


async def close(state):
    excerpt = {name: state["artifact"][name] for name in ("kind", "title", "text")}
    turn = {"request": state["request"], "text": state["text"], "status": "done", "artifacts": [excerpt]}
    return {"turns": [*state.get("turns", ()), turn][-job.TURNS :]}


HOPS = (route, write, check, deliver, close)


class Chain:
    def __init__(self, saver, events):
        self._events, self._tracer = events, Tracing().tracer("langgraph")
        builder, names = StateGraph(State), [hop.__name__ for hop in HOPS]
        for hop in HOPS:
            builder.add_node(hop.__name__, self._observed(hop))
        for before, after in zip((START, *names), (*names, END), strict=True):
            builder.add_edge(before, after)
        self.graph = builder.compile(checkpointer=saver)

    async def run(self, thread, request, resuming=False):
        with self._tracer.start_as_current_span("request"):
            if not resuming:
                self._tell(request, "accepted")
            given = None if resuming else {"request": request, "text": job.QUESTION}
            state = await self.graph.ainvoke(given, {"configurable": {"thread_id": thread}}, durability="sync")
            self._tell(request, "finished", artifacts=[state["artifact"]])
            await self._events.flush()
        assert state["artifact"]["text"] == job.TEXT

    def _observed(self, hop):
        name, number = hop.__name__, HOPS.index(hop) + 1

        async def node(state):
            with self._tracer.start_as_current_span(f"invoke_agent {name}", attributes={"gen_ai.agent.name": name}):
                self._tell(state["request"], "agent", agent=name, hop=number, state="active")
                changes = await hop(state)
                self._tell(state["request"], "agent", agent=name, hop=number, state="done")
                if hop is deliver:
                    self._tell(state["request"], "artifact", artifact=state["artifact"])
                return changes

        return node

    def _tell(self, request, kind, **fields):
        event = {"type": kind, "request": request, "time": dt.datetime.now(dt.UTC), **fields}
        self._events.add(request, orjson.dumps(event).decode())


async def main(database):
    async with storage(database) as (saver, insert_events), contextlib.AsyncExitStack() as stack:
        chain, name = Chain(saver, await stack.enter_async_context(Events(insert_events))), uuid.uuid4().hex
        run = chain.run
        if database.startswith("postgresql:"):
            run = (await stack.enter_async_context(Leases(saver.conn, chain))).run
        gc.freeze()  # As `studybus serve` does.
        gc.set_threshold(20_000)
        print("null", flush=True)
        while line := await asyncio.to_thread(sys.stdin.readline):
            figures = await drive(lambda worker: run(f"{name}-{worker}", uuid.uuid4().hex), *json.loads(line))
            print(json.dumps(figures), flush=True)


if __name__ == "__main__":
    uvloop.run(main(sys.argv[1]))
