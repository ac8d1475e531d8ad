"""Starting and stopping the product of one home."""

import asyncio
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from studybus import disk
from studybus.bus.settings import BusSettings
from studybus.errors import DiskFull, Failed, Misconfigured
from studybus.settings import Settings
from studybus.web_address import WebAddress
from studybus_services.cli.local import system
from studybus_services.cli.local.ports import free_port, is_free
from studybus_services.cli.local.roster import Roster, clear_roster, live_roster

_LOCAL_DRAIN_SECONDS = "20"


def run_in_foreground(settings: Settings, compact: bool, verbose: bool, on_ready: Callable[[Roster], None]) -> None:
    from studybus.registry import expected_services
    from studybus_services.cli.local.supervisor import Supervisor

    home = _made(settings.home)
    with system.alone_in(home):
        clear_roster(home, 5)
        names = expected_services(settings)
        if settings.nats_url:
            asyncio.run(_reach_nats(settings))
        os.environ.setdefault("STUDYBUS_DRAIN_SECONDS", _LOCAL_DRAIN_SECONDS)
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # A pool of threads would not survive the fork.
        web_url = _fix_web_port(settings) if "gateway" in names else None
        supervisor = Supervisor(Settings.load(), [names] if compact else [[name] for name in names], web_url, verbose)

        def announce() -> None:
            if roster := live_roster(home):
                on_ready(roster)

        supervisor.run(announce)


def start_detached(home: Path, environment: dict[str, str], *flags: str) -> Roster:
    """Returns once every service is ready. The same home started twice is started once."""
    log = _made(home) / "up.log"
    child = None
    if not live_roster(home):
        with log.open("wb") as output:
            child = subprocess.Popen(
                [sys.executable, "-P", "-m", "studybus_services.cli", "up", *flags],
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=output,
                **system.apart_from_terminal(),
            )
    try:
        while not ((roster := live_roster(home)) and roster.ready):
            if roster is None and (child is None or child.poll() is not None):
                raise Failed(log.read_text(errors="replace").strip()[-1000:] or "studybus stopped while starting.")
            time.sleep(0.03)
    except KeyboardInterrupt:
        if child:
            system.ask_to_stop(home, roster.supervisor.pid if (roster := live_roster(home)) else child.pid)
            child.wait()
        raise
    return roster


def stop(settings: Settings) -> bool:
    """Returns once all has stopped, and says whether anything ran."""
    roster = live_roster(settings.home)
    if roster:
        roster.supervisor.end(settings.home, settings.group(BusSettings).drain_seconds + 30)
    left_behind = (settings.home / "running.json").exists()
    clear_roster(settings.home, 25)
    return bool(roster) or left_behind


async def _reach_nats(settings: Settings) -> None:
    """A service would wait for NATS for ever. Someone at a terminal wants to be told."""
    from studybus.bus.link import Link

    await (await Link.open(settings)).close()


def _made(home: Path) -> Path:
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        if not disk.was_full(error):
            message = f"The home folder {home} cannot be made ({error.strerror}). Set STUDYBUS_HOME."
            raise Misconfigured(message) from None
    if not (home.is_dir() and disk.has_room(home)):
        raise DiskFull(f"The disk is full. Make room on the disk that holds {home}, and start studybus again.")
    return home


def _fix_web_port(settings: Settings) -> str:
    """Chosen here, so that a restarted gateway keeps it."""
    address = settings.group(WebAddress)
    port = address.port
    if port and not is_free(port) and "port" in address.model_fields_set:
        raise Misconfigured(f"Port {port} is in use. Set STUDYBUS_PORT to another, or to 0 for any free one.")
    os.environ["STUDYBUS_PORT"] = str(port if port and is_free(port) else free_port())
    return Settings.load().group(WebAddress).url
