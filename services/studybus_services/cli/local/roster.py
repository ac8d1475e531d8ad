"""The file in which `up` lists its processes."""

import contextlib
import time
from pathlib import Path

import psutil
from pydantic import ValidationError

from studybus.contracts.records import Record
from studybus_services.cli.local import system

_REPLACE_TRIES = 50


class Member(Record):
    name: str
    pid: int
    started: float
    """With the pid, this tells the process from a later one that was given the same number."""

    @classmethod
    def of(cls, name: str, pid: int) -> "Member":
        return cls(name=name, pid=pid, started=_started(psutil.Process(pid)))

    def process(self) -> psutil.Process | None:
        with contextlib.suppress(psutil.Error):
            process = psutil.Process(self.pid)
            if abs(_started(process) - self.started) < 0.5 and process.status() != psutil.STATUS_ZOMBIE:
                return process
        return None

    def end(self, home: Path, seconds: float) -> None:
        """Asks it to stop, and kills it after `seconds`."""
        with contextlib.suppress(psutil.Error):
            if process := self.process():
                if self.name == "nats":
                    process.terminate()  # It looks for no file, and loses nothing that it has acknowledged.
                else:
                    system.ask_to_stop(home, self.pid)
                give_up = time.monotonic() + seconds
                while self.process():
                    if time.monotonic() > give_up:
                        process.kill()
                    time.sleep(0.03)


def _started(process: psutil.Process) -> float:
    # On Linux psutil derives this from the boot time, which moves when the clock is set.
    return process.create_time() - (psutil.boot_time() if psutil.LINUX else 0)


class Roster(Record):
    supervisor: Member
    members: list[Member] = []
    ready: bool = False
    engine: str
    nats_url: str
    web_url: str | None = None


def read_roster(home: Path) -> Roster | None:
    try:
        return Roster.model_validate_json((home / "running.json").read_bytes())
    except (FileNotFoundError, NotADirectoryError, PermissionError, ValidationError):
        return None


def live_roster(home: Path) -> Roster | None:
    roster = read_roster(home)
    return roster if roster and roster.supervisor.process() else None


def write_roster(home: Path, roster: Roster) -> None:
    fresh = home / "running.json.new"
    fresh.touch(mode=0o600)
    fresh.write_bytes(roster.model_dump_json().encode())
    for _ in range(_REPLACE_TRIES):
        with contextlib.suppress(PermissionError):  # Windows refuses while another process reads the file.
            fresh.replace(home / "running.json")
            return
        time.sleep(0.02)
    fresh.replace(home / "running.json")


def clear_roster(home: Path, seconds: float) -> None:
    """Ends whatever the listed supervisor left behind, NATS last."""
    if roster := read_roster(home):
        for member in sorted(roster.members, key=lambda member: member.name == "nats"):
            member.end(home, seconds)
    (home / "running.json").unlink(missing_ok=True)
    system.forget_askings(home)


def end_if_orphaned(home: Path) -> None:
    """A killed supervisor's services stop by themselves. NATS must too, or it would take requests that nobody runs."""
    roster = read_roster(home)
    if roster and not roster.supervisor.process():
        for member in roster.members:
            if member.name == "nats":
                member.end(home, 20)
