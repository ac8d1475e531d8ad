"""The two sides of the chain, each driven in the same way."""

import asyncio
import contextlib
import json
import os
import statistics
import sys
import time
import uuid
from dataclasses import dataclass

import orjson

from benchmarks.findings import percentile, spread
from benchmarks.runtime import bare_chain, job
from benchmarks.runtime.stage import cpu_seconds, default_bus, drive, family_cpu_seconds
from studybus.bus import subjects
from studybus.bus.streams import declare_everything

AGENTS = {name: f"benchmarks.runtime.agents:{name.title()}" for name in ("author", "checker")}
SERVICES = {"history": "history", "router": "router"} | AGENTS


async def spawn(bus):
    """A process for each service, by its name."""
    processes = await asyncio.gather(*(bus.spawn(target, name) for name, target in SERVICES.items()))
    return dict(zip(SERVICES, processes, strict=True))


@dataclass(frozen=True)
class Round:
    rate: float
    milliseconds: list[float]
    cpu: dict[str, float]
    """Milliseconds a request, by process."""

    @property
    def total_cpu(self):
        return sum(self.cpu.values())

    @property
    def latency(self):
        return statistics.median(self.milliseconds)


class Side:
    """A round's CPU runs from the end of the round before, so that work put off until later is counted too."""

    def __init__(self, pids):
        self._pids = pids
        self._used = self._cpu()

    async def round(self, requests, at_once, **servers):
        """`servers` are the pids of any that both sides use."""

        def shared():
            used = {name: family_cpu_seconds(pid) for name, pid in servers.items()}
            return used | {"client and collector": cpu_seconds(os.getpid())}

        before, began = self._used | shared(), time.perf_counter()
        seconds = await self.load(requests, at_once)
        rate, self._used = requests / (time.perf_counter() - began), self._cpu()
        used = {name: now - before[name] for name, now in (self._used | shared()).items()}
        return Round(rate, [1000 * each for each in seconds], {name: 1000 * s / requests for name, s in used.items()})

    def _cpu(self):
        return {name: cpu_seconds(pid) for name, pid in self._pids.items()}


class Studybus(Side):
    """As an engineer would: publish with an ack, and listen for `finished`. Each place is a learner with a thread."""

    @classmethod
    async def over(cls, bus, pids):
        side = cls(pids | {"nats": bus.nats.process.pid})
        side._js, side._waiting = bus.client.link.js, {}
        await bus.client.link.listen("studybus.v1.events.*.*.finished", side._hear)
        return side

    async def load(self, requests, at_once):
        return (await drive(self.ask, requests, at_once))[1]

    async def ask(self, place):
        request = {"id": uuid.uuid4().hex, "thread": "thread", "steps": [{"agent": "author", "text": job.QUESTION}]}
        end = self._waiting[request["id"]] = asyncio.get_running_loop().create_future()
        await self._js.publish(self._subject(place), orjson.dumps(request))
        assert (await end)["artifacts"][0]["text"] == job.TEXT
        return request["id"]

    def _subject(self, place):
        return f"studybus.v1.requests.learner{place}"

    async def _hear(self, message):
        end = orjson.loads(message.data)
        self._waiting.pop(end["request"]).set_result(end)


class Bare(Studybus):
    """It repeats the last request of `ours`, on a NATS of its own."""

    @classmethod
    @contextlib.asynccontextmanager
    async def repeating(cls, ours, environment, *database):
        script = orjson.dumps(await bare_chain.last_request(ours._js))
        async with default_bus() as bus:
            await declare_everything(bus.client.link.js, bus.settings, bare_chain.SERVICES)
            commands = [("bare_chain", bus.nats.url, name, *database) for name in bare_chain.SERVICES]
            async with _workers(commands, environment, script + b"\n") as workers:
                pids = {name: worker.pid for name, worker in zip(bare_chain.SERVICES, workers, strict=True)}
                yield await cls.over(bus, pids)

    def _subject(self, _place):
        return subjects.handoffs(bare_chain.STAGES[0])


class LangGraph(Side):
    """A worker for each database. Each makes its own requests, so that no queue or network is charged to it."""

    @classmethod
    @contextlib.asynccontextmanager
    async def running(cls, databases, environment):
        async with _workers([("langgraph_chain", database) for database in databases], environment) as workers:
            side = cls({f"worker {number}": worker.pid for number, worker in enumerate(workers, 1)})
            side.workers = workers
            yield side

    async def load(self, requests, at_once):
        return [each for worker in self.order(requests, at_once) for each in (await _answer(worker))[1]]

    def order(self, requests, at_once):
        """Shares them out, and returns the workers that got some."""
        busy = self.workers[:at_once]
        for worker in busy:
            worker.stdin.write(b"[%d, %d]\n" % (requests // len(busy), at_once // len(busy)))
        return busy


@contextlib.asynccontextmanager
async def _workers(commands, environment, first_line=b""):
    workers, pipes = [], dict.fromkeys(("stdin", "stdout"), asyncio.subprocess.PIPE)
    try:
        for module, *arguments in commands:
            command = (sys.executable, "-m", f"benchmarks.runtime.{module}", *arguments)
            workers.append(await asyncio.create_subprocess_exec(*command, env=environment, limit=2**24, **pipes))
            workers[-1].stdin.write(first_line)
            await _answer(workers[-1])
        yield workers
    finally:
        for worker in workers:
            with contextlib.suppress(ProcessLookupError):
                worker.kill()
            await worker.wait()


async def _answer(worker):
    if line := await worker.stdout.readline():
        return json.loads(line)
    raise RuntimeError("A worker ended.")


def describe(rounds, at_once):
    milliseconds = [each for one in rounds for each in one.milliseconds]
    parts = (f"{name} {statistics.median(one.cpu[name] for one in rounds):.2f}" for name in rounds[0].cpu)
    return (
        f"{spread([one.rate for one in rounds], 0)} requests/s; p50 {percentile(milliseconds, 0.5):.0f} ms and "
        f"p95 {percentile(milliseconds, 0.95):.0f} ms at {at_once} at once; "
        f"CPU {spread([one.total_cpu for one in rounds])} ms a request ({', '.join(parts)})"
    )
