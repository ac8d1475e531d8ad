"""`ask`."""

import sys

import click
from tzlocal import get_localzone_name

from studybus.errors import Invalid
from studybus.text.decoding import decode
from studybus_services.cli.invocation import Invocation, invoked
from studybus_services.cli.watching import Watcher


@click.command()
@click.argument("text", nargs=-1, required=True)
@click.option("--thread", metavar="ID", help="Go on with this conversation.")
@click.option("--course", metavar="NAME", help="Use only this course's material.")
@click.option("--reasoning", is_flag=True, help="Think at length, with no tools, and show a summary of the thinking.")
@click.option("--location", metavar="PLACE", help="Where you are, for tools such as the weather.")
@click.option("--timezone", metavar="ZONE", help="An IANA name. [default: this machine's]")
@click.option("--dry-run", is_flag=True, help="Only show which agents would run.")
@invoked
async def ask(
    call: Invocation,
    text: tuple[str, ...],
    thread: str | None,
    course: str | None,
    reasoning: bool,
    location: str | None,
    timezone: str | None,
    dry_run: bool,
) -> int:
    """Ask in plain words, such as "Explain osmosis, then quiz me on it". A `-` stands for standard input."""
    asked = " ".join(_piped() if word == "-" else word for word in text)
    async with call.connect() as bus:
        watcher = Watcher(call, bus)
        zone = timezone or _own_zone()
        end = await watcher.watch(
            bus.stream(
                asked,
                thread=thread,
                course=course,
                reasoning=reasoning,
                location=location,
                timezone=zone,
                dry_run=dry_run,
            )
        )
        if dry_run and not call.json:
            call.show(None, "\n".join(step.model_dump_json() for step in end.steps))
        return await watcher.conclude(end)


def _piped() -> str:
    try:
        return decode(sys.stdin.buffer.read())
    except ValueError:
        raise Invalid("Standard input is not text. To use a file such as a PDF, `studybus add` it.") from None


def _own_zone() -> str | None:
    try:
        return get_localzone_name()
    except (LookupError, ValueError):
        return None
