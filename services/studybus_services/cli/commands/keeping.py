"""`backup`, `restore` and `erase`."""

from pathlib import Path

import click

from studybus import disk
from studybus.agents.service import erase_call
from studybus.contracts.history import WITHDRAW
from studybus.contracts.records import Nothing
from studybus.errors import DiskFull, Failed
from studybus.registry import expected_services, registered, table_owners
from studybus.storage.archive import read_backup, write_backup
from studybus_services.cli.invocation import Invocation, invoked


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@invoked
def backup(call: Invocation, file: Path) -> None:
    """Write every learner's documents, threads, cards and plans to FILE; with --learner, only theirs."""
    only = call.learner_named
    try:
        learners = write_backup(call.settings, table_owners(sorted(registered())), file.absolute(), only)
    except Exception as error:
        if disk.was_full(error):
            raise DiskFull(f"The disk is full, so {file} was not written. Make room, or name another disk.") from None
        if isinstance(error, OSError):
            raise Failed(f"{file} cannot be written: {error.strerror or error}.") from None
        raise
    call.show(
        {"file": file, "learners": learners}, f"Wrote {file}, with the data of {', '.join(learners) or 'nobody'}."
    )


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@invoked
def restore(call: Invocation, file: Path) -> None:
    """Read a backup in. It never overwrites: a learner who already has data here must be erased first."""
    learners = read_backup(call.settings, table_owners(sorted(registered())), file)
    call.show({"learners": learners}, f"Restored the data of {', '.join(learners) or 'nobody'}.")


@click.command()
@click.option("--yes", is_flag=True, help="Do not ask first.")
@invoked
async def erase(call: Invocation, yes: bool) -> None:
    """Erase all of a learner's data, from the databases and the streams. This cannot be undone."""
    if not yes and not (call.interactive and click.confirm(f"Erase everything of {call.learner}?")):
        raise Failed("Nothing was erased. Add --yes to erase without being asked.")
    async with call.connect() as bus:
        await bus.call(WITHDRAW, Nothing())
        for owner in table_owners(expected_services(call.settings)):
            await bus.call(erase_call(owner.name), Nothing())
        await bus.call(WITHDRAW, Nothing())  # What hops that were being stopped sent meanwhile.
    call.show({"erased": call.learner}, f"Erased everything of {call.learner}.")
