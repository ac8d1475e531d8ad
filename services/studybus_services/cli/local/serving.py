"""Running services in this process until it is told to stop."""

import asyncio
import contextlib
import gc
import logging
import os
import resource
import signal
from collections.abc import Callable, Sequence

import uvloop

from studybus.bus.process import Process
from studybus.errors import Unavailable
from studybus.logs import log_as_json
from studybus.registry import find_service
from studybus.settings import Settings

log = logging.getLogger(__name__)


def serve(
    names: Sequence[str],
    settings: Settings,
    *,
    verbose: bool = False,
    on_ready: Callable[[], None] | None = None,
    parent: int | None = None,
) -> None:
    """With `parent`, it also stops when that process is gone."""
    services = [find_service(name)() for name in names]
    log_as_json("studybus-" + "+".join(service.name for service in services), settings, verbose=verbose)
    _allow_many_sockets()
    process = Process(services, settings)

    async def run() -> None:
        async with process:
            log.info("Ready")
            gc.freeze()  # What start-up made lives for ever, so the collector need not walk it again.
            gc.set_threshold(20_000)  # Nearly all that a hop makes is freed by its end, with no collector.
            if on_ready:
                on_ready()
            await process.disconnected.wait()
        raise Unavailable("The connection to NATS was closed.")

    async def until_stopped() -> None:
        running = asyncio.create_task(run())

        def stop() -> None:
            if not running.cancelling():
                running.cancel()

        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop)
        while not (await asyncio.wait([running], timeout=1))[0]:
            if parent is not None and os.getppid() != parent:
                stop()
        with contextlib.suppress(asyncio.CancelledError):
            running.result()

    with asyncio.Runner(loop_factory=uvloop.new_event_loop) as runner:
        runner.run(until_stopped())


def _allow_many_sockets() -> None:
    """Each model call in flight holds one, and some systems start a process with room for 256."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 8192 if hard == resource.RLIM_INFINITY else min(8192, hard)
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
