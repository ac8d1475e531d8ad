"""`add` and `docs`."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import get_args

import click
from rich import progress as bars
from rich.console import Console

from studybus.client.client import Client
from studybus.client.documents import NotAllAdded
from studybus.contracts.documents import Added, AddReport, Document, Progress, Refusal, Role
from studybus.errors import NotFound
from studybus_services.cli.invocation import FAILED, Invocation, invoked, printable

_SKIPPED_SHOWN = 10
_ROLES = click.Choice(get_args(Role), case_sensitive=False)
_USES = {
    "material": "material: answers and questions come from it",
    "syllabus": "a syllabus: it gives your exam's date and scope, and no facts",
    "exam": "an exam: it gives questions to practise, and no facts",
}
_course = click.option("--course", metavar="NAME", help="Only in this course.")


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path, readable=False))
@click.option("--course", metavar="NAME", help="The course that they belong to.")
@click.option("--role", type=_ROLES, help="What they are. Without it, each one's role is guessed.")
@invoked
async def add(call: Invocation, files: tuple[Path, ...], course: str | None, role: Role | None) -> int:
    """Add files or folders, and wait until they are searchable. A file replaces the document of its name."""
    async with call.connect() as bus:
        report = await _add(call, bus, files, course, role)
    call.show(report, "\n".join(map(_announcement, report.added)))
    _note_the_rest(call, report)
    return FAILED if report.refused else 0


async def add_with_progress(call: Invocation, bus: Client, files: Sequence[Path]) -> tuple[list[Added], list[Refusal]]:
    """For a command whose result is something else: all is told on standard error."""
    report = await _add(call, bus, files, None)
    for added in report.added:
        call.note(_announcement(added))
    _note_the_rest(call, report)
    return report.added, report.refused


@click.group(invoke_without_command=True)
@invoked
async def docs(call: Invocation) -> None:
    """List, show or remove your documents."""
    await _list(call, None)


@docs.command("list")
@_course
@invoked
async def list_documents(call: Invocation, course: str | None) -> None:
    """List your documents."""
    await _list(call, course)


@docs.command("show")
@click.argument("name")
@_course
@invoked
async def show_document(call: Invocation, name: str, course: str | None) -> None:
    """Print a document's text as it was read."""
    async with call.connect() as bus, _suggesting(bus, name, course):
        shown = await bus.documents.show(name, course)
    call.show({**shown.document.model_dump(), "text": shown.text}, shown.text)
    for notice in shown.document.notices:
        call.note(notice)


@docs.command("remove")
@click.argument("name")
@_course
@invoked
async def remove_document(call: Invocation, name: str, course: str | None) -> None:
    """Remove a document. What was made from it stays."""
    async with call.connect() as bus, _suggesting(bus, name, course):
        removed = await bus.documents.remove(name, course)
    call.show(removed, f"Removed {_label(removed)}.")


@docs.command("role")
@click.argument("name")
@click.argument("role", type=_ROLES)
@_course
@invoked
async def set_role(call: Invocation, name: str, role: Role, course: str | None) -> None:
    """Say what a document is: material to learn, a syllabus, or an exam paper."""
    async with call.connect() as bus, _suggesting(bus, name, course):
        document = await bus.documents.set_role(name, role, course)
    call.show(document, f"{_label(document)} is {_USES[role]}.")


@asynccontextmanager
async def _suggesting(bus: Client, name: str, course: str | None) -> AsyncIterator[None]:
    """Where no document has the name, the error names the nearest."""
    try:
        yield
    except NotFound as error:
        names = [each.name for each in await bus.documents.list(course)]
        near = [each for each in names if name.casefold() in each.casefold()] or get_close_matches(name, names)
        hint = f"Did you mean {' or '.join(near[:3])}?" if near else "`studybus docs` lists them."
        raise NotFound(f"{error.message} {hint}") from None


async def _list(call: Invocation, course: str | None) -> None:
    async with call.connect() as bus:
        found = await bus.documents.list(course)
    width = min(60, max((len(_label(each)) for each in found), default=0))
    lines = (
        f"{_label(each):{width}}  {each.role:8}  {each.added.astimezone():%Y-%m-%d}  {_extent(each)}" for each in found
    )
    where = f" in the course {course}" if course else ""
    call.show(found, "\n".join(lines) or f"There are no documents{where} yet. Add one with `studybus add FILE`.")


async def _add(
    call: Invocation, bus: Client, files: Sequence[Path], course: str | None, role: Role | None = None
) -> AddReport:
    console = Console(stderr=True)
    columns = (bars.TextColumn("{task.description}", markup=False), bars.BarColumn(), bars.TaskProgressColumn())
    shown: dict[str, bars.TaskID] = {}
    with bars.Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as display:

        def draw(name: str, progress: Progress) -> None:
            if name not in shown:
                shown[name] = display.add_task("", total=None)
            if progress.added or progress.stage == "refused":
                display.remove_task(shown.pop(name))
            else:
                description = f"{progress.stage.capitalize()} {printable(name)[-50:]}"
                display.update(shown[name], description=description, completed=progress.done, total=progress.total)

        try:
            return await bus.documents.add(*files, course=course, on_progress=draw, role=role)
        except NotAllAdded as error:
            return error.report


def _note_the_rest(call: Invocation, report: AddReport) -> None:
    for notice in dict.fromkeys(_with_name(added, notice) for added in report.added for notice in added.notices):
        call.note(notice)
    for document in (each.document for each in report.added if each.change != "unchanged"):
        if document.role != "material" and not document.role_stated:
            call.note(f"{document.name} looks like {_USES[document.role]}. `studybus docs role` changes that.")
    if skipped := report.skipped:
        more = f" and {len(skipped) - _SKIPPED_SHOWN} more" if len(skipped) > _SKIPPED_SHOWN else ""
        call.note(f"Skipped, as not documents: {', '.join(skipped[:_SKIPPED_SHOWN])}{more}.")
    for refusal in report.refused:
        call.note(refusal.message)


def _with_name(added: Added, notice: str) -> str:
    document = added.document
    return f"{document.name}: {notice}" if notice in document.notices and document.name not in notice else notice


def _announcement(added: Added) -> str:
    document = added.document
    if added.change == "unchanged":
        return f"{_label(document)} is unchanged."
    if added.change == "replaced":
        return f"Replaced {_label(document)} with version {document.version}: {_extent(document)}."
    return f"Added {_label(document)}: {_extent(document)}."


def _label(document: Document) -> str:
    return f"{document.name} ({document.course})" if document.course else document.name


def _extent(document: Document) -> str:
    counts = ((document.pages, "slide" if document.format == "pptx" else "page"), (document.words, "word"))
    parts = [f"{count:,} {unit}{'s' * (count != 1)}" for count, unit in counts if count]
    return ", ".join([*parts, f"{len(document.unread_pages)} unread"] if document.unread_pages else parts)
