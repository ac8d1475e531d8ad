"""`ask`."""

import sys
from pathlib import Path

import click

from studybus.errors import Invalid
from studybus.text.decoding import decode
from studybus.time_zones import local_zone
from studybus_services.cli.invocation import Invocation, check_id, invoked
from studybus_services.cli.watching import Watcher


@click.command()
@click.argument("text", nargs=-1)
@click.option(
    "--image",
    "images",
    metavar="FILE",
    multiple=True,
    type=click.Path(path_type=Path),
    help="A photo of a problem or of your working.",
)
@click.option("--thread", metavar="ID", callback=check_id, help="Go on with this conversation.")
@click.option("--continue", "-c", "go_on", is_flag=True, help="Go on with your latest conversation.")
@click.option("--course", metavar="NAME", help="Use only this course's material.")
@click.option("--reasoning", is_flag=True, help="Think at length, with no tools, and show a summary of the thinking.")
@click.option("--location", metavar="PLACE", help="Where you are, for tools such as the weather.")
@click.option("--timezone", metavar="ZONE", help="An IANA name. [default: this machine's]")
@click.option("--dry-run", is_flag=True, help="Only show which agents would run.")
@invoked
async def ask(
    call: Invocation,
    text: tuple[str, ...],
    images: tuple[Path, ...],
    thread: str | None,
    go_on: bool,
    course: str | None,
    reasoning: bool,
    location: str | None,
    timezone: str | None,
    dry_run: bool,
) -> int:
    """Ask in plain words, such as "Explain osmosis, then quiz me on it". A `-` stands for standard input."""
    if not text and not images:
        raise click.UsageError("Missing argument 'TEXT...'.")
    asked = " ".join(_piped() if word == "-" else word for word in text)
    asked = asked if asked.strip() or not images else "Help me with this."
    if not asked.strip():
        raise Invalid('There is nothing to ask. Say what you want, such as "Explain osmosis".')
    async with call.connect() as bus:
        if go_on and thread is None:
            from studybus.client.study import ANSWERS_THREAD

            thread = next((each.id for each in await bus.threads() if not each.id.startswith(ANSWERS_THREAD)), None)
        watcher = Watcher(call, bus)
        zone = timezone or local_zone()
        end = await watcher.watch(
            bus.stream(
                asked,
                images=images,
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
        code = await watcher.conclude(end)
        if course and end.error and end.error.code == "not_in_material":
            courses = [each.name for each in await bus.documents.courses()]
            if courses and course not in courses:
                call.note(f"Your courses are: {', '.join(courses)}.")
        return code


def _piped() -> str:
    try:
        return decode(sys.stdin.buffer.read())
    except ValueError:
        raise Invalid("Standard input is not text. To use a file such as a PDF, `studybus add` it.") from None
