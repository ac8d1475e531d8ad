"""The product as real processes: two replicas of each service, on a real NATS server and PostgreSQL."""

import asyncio
import contextlib
import multiprocessing
import os
import time

from studybus.bus import streams
from tests.chaos import replica
from tests.support.bus import Bus, eventually
from tests.support.postgres import Postgres
from tests.support.small_disk import SmallDisk

# Forked from a process that has the libraries loaded, as `studybus up` does: a start then costs little.
processes = multiprocessing.get_context("forkserver")
processes.set_forkserver_preload(["tests.chaos.replica"])


class Replica:
    def __init__(self, cluster, name, number):
        self.name, self._cluster = name, cluster
        self._log = cluster.bus.folder / f"{name}-{number}.log"
        self.in_use = asyncio.Lock()
        self.process = None

    async def start(self):
        ready, telling = processes.Pipe(duplex=False)
        arguments = (self.name, self._cluster.bus.values, self._log, telling, self._cluster.with_ids)
        self.process = processes.Process(target=replica.run, args=arguments)
        self.process.start()

        def is_ready():
            assert self.process.is_alive(), f"{self.name} exited: see {self._log}"
            return ready.poll()

        with ready, telling:
            await eventually(is_ready, 180)

    def signal(self, number):
        os.kill(self.process.pid, number)

    async def exited(self):
        await eventually(lambda: not self.process.is_alive(), 180)


class Cluster:
    def __init__(self, folder, model, with_ids):
        self.bus, self.model, self.with_ids = Bus(folder), model, with_ids
        self.replicas = [Replica(self, name, number) for name in replica.SERVICES for number in (1, 2)]
        # One stream is enough: the server stops at its first failed write, and the others outgrow a small disk.
        self.disk = SmallDisk(self.bus.nats.folder / "jetstream/$G/streams" / streams.REQUESTS, 48)
        self.nats_in_use, self.database_in_use, self.model_in_use = (asyncio.Lock() for _ in range(3))
        self.cuts = []
        """For each cut of the store: when it was last synced, and when it was cut."""
        self._cleanup = contextlib.AsyncExitStack()

    async def __aenter__(self):
        async with self._cleanup as cleanup:
            cleanup.enter_context(self.disk)
            self.postgres = cleanup.enter_context(Postgres())
            url = self.postgres.new_database()
            self.database = url.rpartition("/")[2]
            # The product's own timings, in place of the tests' quick ones.
            self.bus.values = {key: self.bus.values[key] for key in ("STUDYBUS_HOME", "STUDYBUS_NATS_URL")}
            self.bus.configure(database_url=url, embeddings="off", **self.model.env)
            await cleanup.enter_async_context(self.bus)
            cleanup.callback(self._kill_all)
            await asyncio.gather(*(replica.start() for replica in self.replicas))
            self._cleanup = cleanup.pop_all()
        self.started = time.monotonic()
        return self

    async def __aexit__(self, *_error):
        await self._cleanup.aclose()

    def rows(self, query):
        return self.postgres.execute(query, self.database)

    def count(self, query):
        return self.rows(query)[0][0]

    def _kill_all(self):
        for each in self.replicas:
            if each.process:
                each.process.kill()
                each.process.join()
