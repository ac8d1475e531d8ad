"""`courses`."""

import click

from studybus_services.cli.invocation import Invocation, invoked


@click.group(invoke_without_command=True)
@invoked
async def courses(call: Invocation) -> None:
    """List or rename your courses."""
    async with call.connect() as bus:
        found = await bus.documents.courses()
    lines = (f"{each.name}: {each.documents} document{'s' * (each.documents != 1)}" for each in found)
    call.show(found, "\n".join(lines) or "There are no courses yet. Start one with `studybus add FILE --course NAME`.")


@courses.command("rename")
@click.argument("name")
@click.argument("new_name")
@invoked
async def rename_course(call: Invocation, name: str, new_name: str) -> None:
    """Rename a course, with its cards, plans and threads. A name that another course has joins the two."""
    async with call.connect() as bus:
        course = await bus.documents.rename_course(name, new_name)
    call.show(course, f"{name} is now {course.name}.")
