"""The product as real processes: two replicas of each service, on a real NATS server and PostgreSQL."""

import asyncio
import contextlib
import subprocess
import sys
import time

from tests.support.bus import Bus, eventually
from tests.support.postgres import Postgres

SERVICES = ("history", "router", "library", "tutor", "quiz", "critic", "reviewer")


class Replica:
    def __init__(self, cluster, name, number):
        self.name, self._cluster = name, cluster
        self._log = cluster.bus.folder / f"{name}-{number}.log"

    async def start(self):
        bus, seen = self._cluster.bus, self._readies()
        with self._log.open("ab") as log:
            command = [sys.executable, "-m", self._cluster.program, "serve", self.name]
            self.process = subprocess.Popen(command, env=bus.environment, cwd=bus.folder, stdout=log, stderr=log)

        def ready():
            assert self.process.poll() is None, f"{self.name} exited: see {self._log}"
            return self._readies() > seen

        await eventually(ready, 180)

    async def exited(self):
        await eventually(lambda: self.process.poll() is not None, 180)

    def _readies(self):
        return self._log.read_text().count('"Ready"') if self._log.exists() else 0


class Cluster:
    def __init__(self, folder, model, program):
        self.bus, self.model, self.program = Bus(folder), model, program
        self.replicas = [Replica(self, name, number) for name in SERVICES for number in (1, 2)]
        self._cleanup = contextlib.AsyncExitStack()

    async def __aenter__(self):
        async with self._cleanup as cleanup:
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

    def count(self, query):
        return self.postgres.execute(query, self.database)[0][0]

    def _kill_all(self):
        for replica in self.replicas:
            if process := getattr(replica, "process", None):
                process.kill()
                process.wait()
