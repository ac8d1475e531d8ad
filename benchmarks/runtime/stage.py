"""A bus on the product's defaults, and a collector that takes spans and drops them."""

import asyncio
import contextlib
import tempfile
import time
from pathlib import Path

import psutil

from tests.support.bus import Bus


@contextlib.asynccontextmanager
async def default_bus():
    with tempfile.TemporaryDirectory() as folder:
        bus = Bus(Path(folder))
        bus.values = {name: bus.values[name] for name in ("STUDYBUS_HOME", "STUDYBUS_NATS_URL")}
        bus.configure(log_level="warning")
        async with bus:
            yield bus


@contextlib.asynccontextmanager
async def collector():
    """Yields the settings that send spans to it."""

    async def swallow(reader, writer):
        with contextlib.closing(writer), contextlib.suppress(EOFError, OSError, asyncio.CancelledError):
            while head := (await reader.readuntil(b"\r\n\r\n")).lower():
                await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
                writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n")

    server = await asyncio.start_server(swallow, "127.0.0.1", 0)
    with contextlib.closing(server):
        yield {"OTEL_EXPORTER_OTLP_ENDPOINT": f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"}


def cpu_seconds(pid):
    return sum(psutil.Process(pid).cpu_times()[:2])


def family_cpu_seconds(pid):
    """With its children, living or not."""
    parent = psutil.Process(pid)
    seconds = sum(parent.cpu_times()[:4])
    for child in parent.children():
        with contextlib.suppress(psutil.NoSuchProcess):
            seconds += sum(child.cpu_times()[:2])
    return seconds


async def drive(one, requests, at_once):
    """Runs `one(worker)` that many times. Returns the requests a second, and each one's seconds."""
    left, latencies, began = iter(range(requests)), [], time.perf_counter()

    async def worker(number):
        for _ in left:
            start = time.perf_counter()
            await one(number)
            latencies.append(time.perf_counter() - start)

    await asyncio.gather(*map(worker, range(at_once)))
    return requests / (time.perf_counter() - began), latencies
