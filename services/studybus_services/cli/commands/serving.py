"""`serve` and `migrate`: what containers run."""

import click

from studybus.bus.link import Link
from studybus.bus.retrying import retry
from studybus.bus.streams import declare_everything
from studybus.errors import NotRunning, Unavailable
from studybus.registry import BUILT_IN_RECIPIENTS, expected_services, table_owners
from studybus_services.cli.invocation import Invocation, invoked

_WAIT_SECONDS = 120


@click.command()
@click.argument("names", nargs=-1, required=True)
@invoked
def serve(call: Invocation, names: tuple[str, ...]) -> None:
    """Run those services in this process. Name your own agent as file.py:Class or package.module:Class."""
    from studybus_services.cli.local import serving

    serving.serve(names, call.settings, verbose=call.verbose)


@click.command()
@invoked
async def migrate(call: Invocation) -> None:
    """Create or update the streams, the consumers and the tables. Safe to repeat."""
    from studybus.storage.database import Database

    async def declare() -> None:
        try:
            link = await Link.open(call.settings)
        except NotRunning as error:
            raise Unavailable(error.message) if call.settings.nats_url else error from None
        try:
            await declare_everything(link.js, call.settings, BUILT_IN_RECIPIENTS)
        finally:
            await link.close()

    await retry(declare, _WAIT_SECONDS)
    owners = table_owners(expected_services(call.settings))
    for owner in owners:
        scripts = owner.folder() / "migrations"
        await (await retry(lambda: Database.open(call.settings, owner.name, scripts), _WAIT_SECONDS)).close()  # noqa: B023
    call.show({"migrated": [owner.name for owner in owners]}, "The streams and tables are up to date.")
