"""`rotate-backups`: what a scheduled backup runs."""

import datetime as dt
import shutil
import time
from pathlib import Path

import click
from filelock import FileLock

from studybus.errors import Failed
from studybus.registry import registered, table_owners
from studybus.storage.archive import write_backup
from studybus_services.cli.invocation import Invocation, invoked

_DATED = "studybus-????-??-??T??????Z.zip"
_LAST_RUN = "last-run"
_LOOK_SECONDS = 60


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--keep", type=click.IntRange(1), default=14, show_default=True, help="How many backups stay.")
@click.option("--every-hours", type=click.FloatRange(0, min_open=True), help="Keep running, and repeat.")
@invoked
def rotate_backups(call: Invocation, folder: Path, keep: int, every_hours: float | None) -> None:
    """Write a dated backup into FOLDER, point latest.zip at it, and then remove the oldest."""
    try:
        if every_hours is None:
            _rotate(call, folder.absolute(), keep)
            return
        while True:
            stamp = folder / _LAST_RUN
            due = stamp.stat().st_mtime + every_hours * 3600 if stamp.exists() else 0
            if due <= time.time():
                _rotate(call, folder.absolute(), keep)
            else:
                time.sleep(min(max(due - time.time(), 0), _LOOK_SECONDS))
    except OSError as error:
        raise Failed(f"No backup can be written in {folder}: {error.strerror or error}.") from None


def _rotate(call: Invocation, folder: Path, keep: int) -> None:
    with FileLock(folder / "lock"):
        work = folder / "unfinished"
        shutil.rmtree(work, ignore_errors=True)  # What a killed run left.
        work.mkdir()
        name = f"studybus-{dt.datetime.now(dt.UTC):%Y-%m-%dT%H%M%SZ}.zip"
        learners = write_backup(call.settings, table_owners(sorted(registered())), work / name)
        # An empty database may be a lost one, whose backups must not be pushed out.
        if learners:
            (work / name).replace(folder / name)
            (work / "link").symlink_to(name)
            (work / "link").replace(folder / "latest.zip")
            for old in sorted(set(folder.glob(_DATED)) - {folder / name}, reverse=True)[keep - 1 :]:
                old.unlink()
        shutil.rmtree(work)
        (folder / _LAST_RUN).touch()
    kept = sorted(file.name for file in folder.glob(_DATED))
    done = (
        f"Wrote {name}, for {len(learners)} learner(s)." if learners else "The database is empty: nothing was written."
    )
    call.show({"file": name if learners else None, "kept": kept}, f"{done} Kept: {', '.join(kept) or 'none'}.")
