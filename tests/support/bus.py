"""A real nats-server, and services on it, for one test."""

import asyncio
import contextlib
import os
import subprocess
import sys
import time
from pathlib import Path

import studybus
from studybus.bus.presence import ping
from studybus.bus.process import Process
from studybus.settings import Settings
from studybus_services.cli.local.nats_server import find_nats_server
from studybus_services.cli.local.ports import free_port, is_listening
from studybus_services.history.service import History
from studybus_services.router.agent import Router

ROOT = Path(__file__).parents[2]
STUDYBUS = str(Path(sys.executable).with_name("studybus"))


async def eventually(check, seconds=60):
    """The first true value of `check`, which may be async."""
    give_up = time.monotonic() + seconds
    while True:
        value = check()
        if value := await value if asyncio.iscoroutine(value) else value:
            return value
        assert time.monotonic() < give_up, f"{check} did not come true in {seconds} s"
        await asyncio.sleep(0.05)


class NatsServer:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url = f"nats://127.0.0.1:{self.port}"

    async def start(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        config = self.folder / "server.conf"
        config.write_text(
            f'listen: 127.0.0.1:{self.port}\njetstream {{ store_dir: "{self.folder}", max_file_store: 1TB }}\n'
        )
        self.process = subprocess.Popen([find_nats_server(), "-c", config], stderr=subprocess.DEVNULL)
        await eventually(lambda: is_listening(self.port))

    def kill(self):
        self.process.kill()
        self.process.wait()


class Bus:
    """`await bus.serve(...)` runs services in this process, `await bus.spawn(...)` in one that can be killed."""

    def __init__(self, folder):
        self.folder = folder
        self.nats = NatsServer(folder / "nats")
        self.values = {
            "STUDYBUS_HOME": str(folder / "home"),
            "STUDYBUS_NATS_URL": self.nats.url,
            "STUDYBUS_EMBEDDINGS": "off",
            "STUDYBUS_MODEL_RETRY_SECONDS": "0",
            "STUDYBUS_HOP_RETRY_SECONDS": "0",
            "STUDYBUS_DRAIN_SECONDS": "0.2",
        }
        self._cleanup = contextlib.AsyncExitStack()

    def configure(self, **settings):
        """For services started from now on: `configure(max_depth=2)` sets STUDYBUS_MAX_DEPTH."""
        self.values |= {name if name.isupper() else f"STUDYBUS_{name.upper()}": str(v) for name, v in settings.items()}

    @property
    def settings(self):
        return Settings.load(self.values)

    async def __aenter__(self):
        await self.nats.start()
        self._cleanup.callback(self.nats.kill)
        self.client = await self._cleanup.enter_async_context(studybus.connect(settings=self.settings))
        return self

    async def __aexit__(self, *_error):
        await self._cleanup.aclose()

    async def serve(self, *services, model=None):
        """Returns an async function that stops them."""
        running = await self._cleanup.enter_async_context(contextlib.AsyncExitStack())
        await running.enter_async_context(Process(services, self.settings, model))
        return running.aclose

    async def serve_with_core(self, *services, model=None):
        """With history and the router."""
        return await self.serve(History(), Router(), *services, model=model)

    async def spawn(self, target, name=None):
        """`studybus serve target`, once it answers. Returns its Popen."""
        process = subprocess.Popen([STUDYBUS, "serve", target], env=self.environment, cwd=self.folder)
        self._cleanup.callback(lambda: (process.kill(), process.wait()))

        async def answers():
            assert process.poll() is None, f"{target} exited"
            presence = await ping(self.client.link, name or target)
            return presence and presence.pid == process.pid

        await eventually(answers)
        return process

    async def run(self, *arguments, stdin=""):
        """A `studybus` command, as a CompletedProcess."""
        command = [STUDYBUS, *map(str, arguments)]
        return await asyncio.to_thread(
            subprocess.run, command, env=self.environment, cwd=self.folder, input=stdin, capture_output=True, text=True
        )

    @property
    def environment(self):
        return os.environ | self.values | {"PYTHONPATH": str(ROOT)}
