"""Running services in this process until it is told to stop."""

import asyncio
import contextlib
import gc
import logging
import sys
from collections.abc import Callable, Sequence

from studybus.bus.process import Process
from studybus.errors import Unavailable
from studybus.logs import log_as_json
from studybus.registry import find_service
from studybus.settings import Settings
from studybus_services.cli.local import system
from studybus_services.cli.local.roster import Member

log = logging.getLogger(__name__)
_SWITCH_SECONDS = 0.001
"""How long a computing thread can keep the event loop waiting, each time that the loop wakes. Python's own is 5 ms."""


def serve(
    names: Sequence[str],
    settings: Settings,
    *,
    verbose: bool = False,
    on_ready: Callable[[], None] | None = None,
    parent: Member | None = None,
) -> None:
    """With `parent`, it also stops when that process is gone."""
    services = [find_service(name)() for name in names]
    log_as_json("studybus-" + "+".join(service.name for service in services), settings, verbose=verbose)
    system.allow_many_sockets()
    sys.setswitchinterval(_SWITCH_SECONDS)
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

        loop = asyncio.get_running_loop()
        system.on_stop_signal(lambda: loop.is_closed() or loop.call_soon_threadsafe(stop))
        while not (await asyncio.wait([running], timeout=1))[0]:
            if system.was_asked_to_stop(settings.home) or (parent and not parent.process()):
                stop()
        with contextlib.suppress(asyncio.CancelledError):
            running.result()

    with asyncio.Runner(loop_factory=system.new_event_loop) as runner:
        runner.run(until_stopped())
