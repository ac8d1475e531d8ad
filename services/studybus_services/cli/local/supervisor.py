"""Keeps NATS and the services running, and starts again any that dies.

It has no thread and no event loop, so on Linux it can fork: services then share the libraries that it loaded,
and a restart takes milliseconds.
"""

import contextlib
import gc
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import BinaryIO
from urllib.parse import urlsplit

from studybus import disk
from studybus.bus.settings import BusSettings, nats_url
from studybus.errors import Failed, StudybusError
from studybus.registry import find_service
from studybus.settings import Settings
from studybus_services.cli.local import nats_server, system
from studybus_services.cli.local.ports import is_listening
from studybus_services.cli.local.roster import Member, Roster, end_if_orphaned, write_roster
from studybus_services.cli.local.serving import serve
from studybus_services.cli.local.store_watch import StoreWatch

_START_SECONDS = 240
_LOG_BYTES = 20 * 2**20
_READY = ""


@dataclass
class _Child:
    """One process, and the services in it."""

    targets: Sequence[str]
    names: Sequence[str]
    process: BaseProcess | None = None
    report: Connection | None = None
    members: list[Member] = field(default_factory=list)
    started: float = 0
    pause: float = 0


class Supervisor:
    def __init__(self, settings: Settings, groups: Sequence[Sequence[str]], web_url: str | None, verbose: bool) -> None:
        self._settings = settings
        self._home = settings.home
        self._self = Member.of("supervisor", os.getpid())
        self._web_url = web_url
        self._verbose = verbose
        self._children = [_Child(group, [find_service(target).name for target in group]) for group in groups]
        self._nats: subprocess.Popen[bytes] | None = None
        self._nats_member: list[Member] = []
        self._store: StoreWatch | None = None
        self._stopping = self._ready = self._unlisted = False

    def run(self, on_ready: Callable[[], None]) -> None:
        """Returns after SIGTERM or Ctrl-C, once everything has stopped."""
        system.on_stop_signal(lambda: setattr(self, "_stopping", True))
        (self._home / "logs").mkdir(exist_ok=True)
        try:
            self._start()
            if not self._stopping:
                self._ready = True
                self._list()
                on_ready()
            while not self._must_stop():
                self._revive()
                if (settings := self._settings.current_or_last()) is not self._settings:
                    self._settings, self._unlisted = settings, True
                if self._unlisted:
                    self._list()
                time.sleep(0.1)
        finally:
            self._stop()

    def _must_stop(self) -> bool:
        self._stopping |= system.was_asked_to_stop(self._home)
        return self._stopping

    def _start(self) -> None:
        give_up = time.monotonic() + _START_SECONDS
        self._nats_url = self._settings.nats_url or ""
        if self._settings.nats_url is None:
            self._nats_command = [nats_server.find_nats_server(), "-c", str(nats_server.configure(self._home))]
            self._nats_url = nats_url(self._settings)
            nats = self._start_nats()
            while not is_listening(urlsplit(self._nats_url).port or 0):
                if nats.poll() is not None or time.monotonic() > give_up:
                    raise Failed(f"nats-server did not start. See {self._log('nats')}.")
                time.sleep(0.02)
            self._store = StoreWatch(self._home, self._nats_url)
        if self._settings.engine == "claude":
            import_module("anthropic")  # Once for all, in place of seconds in each service's first call.
        gc.freeze()  # Else a child's collector would touch, and so copy, every shared page.
        for child in self._children:
            self._start_child(child)
        for child in self._children:
            assert child.report
            while not child.report.poll(0.1):
                if self._must_stop():
                    return
                if time.monotonic() > give_up:
                    raise Failed(f"{child.names[0]} did not become ready. See {self._log(_label(child.names))}.")
            try:
                fault = child.report.recv()
            except EOFError:
                fault = f"It stopped. See {self._log(_label(child.names))}."
            if fault != _READY:
                raise Failed(f"{', '.join(child.names)} could not start. {fault}")

    def _revive(self) -> None:
        if self._store:
            self._store.keep_reserve()
            if self._store.needs_restart():
                self._nats_member[0].end(self._home, 2)
        # Started on a full disk, it could not even write what it recovers.
        if self._nats and self._nats.poll() is not None and disk.can_take(self._home):
            time.sleep(0.1)
            self._start_nats()
        for child in self._children:
            if child.process and not child.process.is_alive() and time.monotonic() >= child.started + child.pause:
                # One that dies at once is started less and less often.
                quick = time.monotonic() - child.started < child.pause + 1
                child.pause = min(child.pause * 2 + 0.25, 10) if quick else 0
                self._start_child(child)

    def _start_nats(self) -> subprocess.Popen[bytes]:
        with _opened(_fresh(self._log("nats"))) as log:
            self._nats = subprocess.Popen(
                self._nats_command,
                cwd=self._home / "nats",
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                **system.apart_from_terminal(),  # Ctrl-C must not stop it before the services have drained.
            )
        self._nats_member = [Member.of("nats", self._nats.pid)]
        self._list()
        return self._nats

    def _start_child(self, child: _Child) -> None:
        child.report, reporting = system.processes.Pipe(duplex=False)
        arguments = (child.targets, _fresh(self._log(_label(child.names))), reporting, self._self, self._verbose)
        child.process = process = system.processes.Process(target=_run_child, args=arguments)
        process.start()
        reporting.close()
        child.started = time.monotonic()
        child.members = [Member.of(name, process.pid) for name in child.names]
        self._list()

    def _stop(self) -> None:
        give_up = time.monotonic() + self._settings.group(BusSettings).drain_seconds + 5
        running = [child.process for child in self._children if child.process and child.process.is_alive()]
        for process in running:
            system.ask_to_stop(self._home, process.pid or 0)
        for process in running:
            process.join(max(give_up - time.monotonic(), 0))
            process.kill()
            process.join()
        for member in self._nats_member:
            member.end(self._home, 20)
        (self._home / "running.json").unlink(missing_ok=True)

    def _list(self) -> None:
        roster = Roster(
            supervisor=self._self,
            members=[*self._nats_member, *(member for child in self._children for member in child.members)],
            ready=self._ready,
            engine=self._settings.engine,
            nats_url=self._nats_url,
            web_url=self._web_url,
        )
        try:
            write_roster(self._home, roster)
            self._unlisted = False
        except OSError as error:
            if not (self._ready and disk.was_full(error)):
                raise
            self._unlisted = True

    def _log(self, name: str) -> Path:
        return self._home / "logs" / f"{name}.log"


def _label(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else "services"


def _fresh(log: Path) -> Path:
    if log.exists() and log.stat().st_size > _LOG_BYTES:
        with contextlib.suppress(OSError):
            log.replace(log.with_suffix(".old.log"))
    return log


def _opened(log: Path) -> BinaryIO:
    """A disk too full for a log must not keep its service from running."""
    with contextlib.suppress(OSError):
        return log.open("ab")
    return Path(os.devnull).open("ab")


def _run_child(targets: Sequence[str], log: Path, report: Connection, parent: Member, verbose: bool) -> None:
    system.leave_terminal()
    with _opened(log) as output:
        os.dup2(output.fileno(), 1)
        os.dup2(output.fileno(), 2)
    try:
        settings = Settings.load()
        serve(targets, settings, verbose=verbose, on_ready=lambda: report.send(_READY), parent=parent)
        if not parent.process():
            end_if_orphaned(settings.home)
    except StudybusError as error:
        print(error.message, file=sys.stderr)
        report.send(error.message)
        sys.exit(1)
