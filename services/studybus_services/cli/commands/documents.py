"""`add` and `docs`."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from difflib import get_close_matches
from pathlib import Path
from typing import get_args

import click

from studybus.client.client import Client
from studybus.client.documents import NotAllAdded, opened
from studybus.contracts.documents import Added, AddReport, Document, Refusal, Role
from studybus.contracts.figures import Picture
from studybus.contracts.pages import page_label, page_unit
from studybus.errors import Failed, NotFound
from studybus_services.cli.invocation import FAILED, Invocation, invoked
from studybus_services.cli.progress_bars import progress_bars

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
    """Add files or folders, and wait until they are searchable. A new version of a file replaces the old."""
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
    """List, show, move, replace or remove your documents."""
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
    call.show(document, f"{_label(document)} is {_USES[role]}.{_sharing(document)}")


@docs.command("move")
@click.argument("name")
@click.argument("to", required=False)
@_course
@invoked
async def move_document(call: Invocation, name: str, to: str | None, course: str | None) -> None:
    """Move a document, with its cards, to the course TO. Without TO it is in no course."""
    async with call.connect() as bus, _suggesting(bus, name, course):
        moved = await bus.documents.move(name, to, course)
    call.show(moved, f"{moved.name} is now in {moved.course or 'no course'}.{_sharing(moved)}")


@docs.command("replace")
@click.argument("name")
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@_course
@invoked
async def replace_document(call: Invocation, name: str, file: Path, course: str | None) -> None:
    """Make a file of any name the document's next version."""
    with opened(file, file.name) as content, progress_bars() as draw:
        async with call.connect() as bus, _suggesting(bus, name, course):
            added = await bus.documents.replace(name, file.name, content, course, on_progress=draw)
    call.show(added, _announcement(added))
    _note_the_rest(call, AddReport(added=[added]))


@docs.command("undo")
@click.argument("name")
@_course
@invoked
async def undo_replacement(call: Invocation, name: str, course: str | None) -> None:
    """Bring back the version that a document last replaced."""
    async with call.connect() as bus, _suggesting(bus, name, course):
        restored = await bus.documents.undo(name, course)
    call.show(restored, f"{_label(restored)} is as it was before: {_extent(restored)}.")


@docs.command("reread")
@click.argument("name", required=False)
@_course
@invoked
async def reread_documents(call: Invocation, name: str | None, course: str | None) -> int:
    """Read a document again from its file, keeping your progress. Without NAME, all that an earlier release read."""
    added, refused = [], []
    async with call.connect() as bus, _suggesting(bus, name or "", course):
        wanted = [await bus.documents.get(name, course)] if name else await bus.documents.list(course)
        for document in (each for each in wanted if name or each.outdated):
            try:
                with progress_bars() as draw:
                    added.append(await bus.documents.reread(document.id, on_progress=draw))
            except Failed as error:
                refused.append(Refusal(name=document.name, code=error.code, message=error.message))
    report = AddReport(added=added, refused=refused)
    lines = [f"Read {_label(each.document)} again: {_extent(each.document)}." for each in added]
    call.show(report, "\n".join(lines) if added or refused else "No document was read by an earlier release.")
    _note_the_rest(call, report)
    return FAILED if refused else 0


@docs.command("figures")
@click.argument("name")
@_course
@click.option("--save", type=click.Path(path_type=Path, file_okay=False), help="Write the pictures into this folder.")
@invoked
async def list_figures(call: Invocation, name: str, course: str | None, save: Path | None) -> None:
    """List a document's figures."""
    async with call.connect() as bus, _suggesting(bus, name, course):
        figures = await bus.documents.figures(name, course)
        for number, figure in enumerate(figures, 1):
            if save:
                await asyncio.to_thread(_save_picture, await bus.documents.picture(figure.id), save, number)
    described = (filter(None, (page_label(each.document, each.page), each.caption)) for each in figures)
    lines = (f"{number}. {': '.join(words)}" for number, words in enumerate(described, 1))
    call.show(figures, "\n".join(lines) or f"{name} has no figures.")


def _save_picture(picture: Picture, folder: Path, number: int) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"figure-{number}.{picture.media_type.partition('/')[2]}").write_bytes(picture.content)
    except OSError as error:
        raise Failed(f"The pictures cannot be written into {folder}: {error.strerror}.") from None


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
        f"{_label(each):{width}}  {each.role:8}  {each.added.astimezone():%Y-%m-%d}  {_extent(each)}"
        + ("  from the class" if each.read_only else "  shared with the class" if each.class_id else "")
        for each in found
    )
    where = f" in the course {course}" if course else ""
    call.show(found, "\n".join(lines) or f"There are no documents{where} yet. Add one with `studybus add FILE`.")
    if outdated := sum(each.outdated for each in found):
        call.note(
            f"An earlier release read {outdated} of them. `studybus docs reread` reads them again, more faithfully."
        )


async def _add(
    call: Invocation, bus: Client, files: Sequence[Path], course: str | None, role: Role | None = None
) -> AddReport:
    with progress_bars() as draw:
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
    if any(each.change == "replaced" for each in report.added):
        call.note("`studybus docs undo NAME` brings back what was replaced.")
    if any(name.lower().endswith(".apkg") for name in report.skipped):
        call.note("`studybus cards import FILE` reads an Anki deck.")
    if skipped := report.skipped:
        more = f" and {len(skipped) - _SKIPPED_SHOWN} more" if len(skipped) > _SKIPPED_SHOWN else ""
        call.note(f"Skipped, as not documents: {', '.join(skipped[:_SKIPPED_SHOWN])}{more}.")
    for refusal in report.refused:
        call.note(refusal.message)


def _sharing(document: Document) -> str:
    return " The class's members can read it." if document.class_id else ""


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
    minutes = document.seconds and max(1, round(document.seconds / 60))
    counts = (
        (document.pages, page_unit(document.name)),
        (minutes, "minute"),
        (document.words, "word"),
        (document.figures, "figure"),
    )
    parts = [f"{count:,} {unit}{'s' * (count != 1)}" for count, unit in counts if count]
    return ", ".join([*parts, f"{len(document.unread_pages)} unread"] if document.unread_pages else parts)
