"""`studybus export`."""

import os
import uuid
from pathlib import Path

import click

from studybus.errors import Failed
from studybus.exports.markdown import to_markdown
from studybus_services.cli.invocation import Invocation, invoked

_FILE = click.Path(dir_okay=False, path_type=Path)
_course = click.option("--course", metavar="NAME", help="Only that course.")


@click.group()
@invoked
def export(_run: Invocation) -> None:
    """Take your cards, plans or any artifact elsewhere."""


@export.command()
@click.argument("file", type=_FILE)
@_course
@invoked
async def anki(run: Invocation, file: Path, course: str | None) -> None:
    """Write your cards as an Anki package (.apkg). Importing it again gives no duplicates."""
    async with run.connect() as bus:
        save(run, file, await bus.study.anki(course))


@export.command()
@click.argument("file", type=_FILE)
@_course
@invoked
async def calendar(run: Invocation, file: Path, course: str | None) -> None:
    """Write your current plans as an iCalendar file (.ics)."""
    async with run.connect() as bus:
        save(run, file, await bus.plans.calendar(course))


@export.command()
@click.argument("artifact")
@click.argument("file", type=_FILE, required=False)
@invoked
async def markdown(run: Invocation, artifact: str, file: Path | None) -> None:
    """Write an artifact as Markdown, with its sources and verdict, to FILE or to standard output."""
    async with run.connect() as bus:
        text = to_markdown(await bus.study.with_keys(await bus.plans.as_it_stands(artifact)))
    if file:
        save(run, file, text.encode())
    else:
        run.show({"markdown": text}, text.rstrip())


def save(run: Invocation, file: Path, content: bytes) -> None:
    try:
        if file.exists() and not file.is_file():
            file.write_bytes(content)  # A pipe or a device must not be replaced.
        else:
            _replace(file.resolve(), content)
    except OSError as error:
        raise Failed(f"{file} could not be written: {error.strerror}. Choose another place.") from None
    run.show({"file": str(file), "bytes": len(content)}, f"Wrote {file}.")


def _replace(file: Path, content: bytes) -> None:
    """Whole or not at all, so that a full disk does not cost the last export."""
    draft = file.with_name(f".{uuid.uuid4().hex}.part")
    try:
        draft.write_bytes(content)
        os.replace(draft, file)
    finally:
        draft.unlink(missing_ok=True)
