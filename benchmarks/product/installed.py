"""The installed product on its defaults, started by its own command in a temporary home."""

import asyncio
import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

import studybus
from studybus.settings import Settings

COMMAND = Path(sys.executable).with_name("studybus")
MEGABYTE = 10**6


class Product:
    def __init__(self, folder, settings):
        self.folder = folder
        self._values = {"STUDYBUS_HOME": str(folder / "home"), "STUDYBUS_PORT": "0", **settings}
        self.settings = Settings.load(self._values)
        self._connection = contextlib.AsyncExitStack()

    async def command(self, *arguments):
        """Returns the seconds that it took."""
        # An installed product has its bytecode cached.
        inherited = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
        options = {"env": inherited | self._values, "cwd": self.folder, "capture_output": True, "text": True}
        began = time.perf_counter()
        done = await asyncio.to_thread(subprocess.run, [COMMAND, *arguments], stdin=subprocess.DEVNULL, **options)
        if done.returncode:
            raise RuntimeError(f"studybus {arguments[0]} exited {done.returncode}: {done.stderr}")
        return time.perf_counter() - began

    async def up(self, *flags):
        seconds = await self.command("up", "--detach", *flags)
        self.client = await self._connection.enter_async_context(studybus.connect(settings=self.settings))
        roster = json.loads(self._roster.read_text())
        members = {member["pid"]: member["name"] for member in (roster["supervisor"], *roster["members"])}
        self.processes = {name: psutil.Process(pid) for pid, name in members.items()}
        return seconds

    async def down(self):
        await self._connection.aclose()
        if self._roster.exists():
            await self.command("down")

    def megabytes(self, *names):
        """Proportional set size: a page that processes share is counted once. Linux alone reports it."""
        return sum(self.processes[name].memory_full_info().pss for name in names or self.processes) / MEGABYTE

    def cpu(self):
        return {name: sum(process.cpu_times()[:4]) for name, process in self.processes.items()}

    def cpu_since(self, before, requests):
        """Milliseconds a request, in all and for each process that took a real share."""
        used = {name: 1000 * (seconds - before[name]) / requests for name, seconds in self.cpu().items()}
        shares = sorted(((ms, name) for name, ms in used.items() if ms > sum(used.values()) / 50), reverse=True)
        return f"CPU {sum(used.values()):.0f} ms a request ({', '.join(f'{name} {ms:.0f}' for ms, name in shares)})"

    @property
    def _roster(self):
        return self.settings.home / "running.json"


@contextlib.asynccontextmanager
async def installed(**settings):
    """Not yet started."""
    with tempfile.TemporaryDirectory(prefix="studybus-bench-") as folder:
        product = Product(Path(folder), settings)
        try:
            yield product
        finally:
            await product.down()


@contextlib.asynccontextmanager
async def running(**settings):
    async with installed(**settings) as product:
        await product.up()
        yield product


async def timed(work):
    began = time.perf_counter()
    await work
    return time.perf_counter() - began


def done(end):
    """A request that did not do its job must not pass for a quick one."""
    if end.status != "done":
        raise RuntimeError(f"A request ended {end.status}: {end.error}")
    return end
