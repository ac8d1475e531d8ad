"""`class`."""

import click

from studybus.contracts.classes import Class
from studybus.errors import Failed
from studybus.web_address import WebAddress
from studybus_services.cli.commands import assignments
from studybus_services.cli.invocation import Invocation, invoked
from studybus_services.cli.local.roster import live_roster


@click.group("class", invoke_without_command=True)
@invoked
async def class_(call: Invocation) -> None:
    """Teach a class, or join one. Whoever creates a class is its teacher."""
    await _list(call)


for _command in assignments.COMMANDS:
    class_.add_command(_command)


@class_.command("list")
@invoked
async def list_classes(call: Invocation) -> None:
    """List the classes that you teach or are in."""
    await _list(call)


@class_.command("create")
@click.argument("name")
@click.option("--as", "shown", metavar="NAME", help="Your name, as members see it. [default: the learner's]")
@invoked
async def create_class(call: Invocation, name: str, shown: str | None) -> None:
    """Make the course NAME a class. What you have or add in that course is its material."""
    async with call.connect() as bus:
        created = await bus.classes.create(name, teacher_name=shown)
    _invite(call, created, f"{created.name} is a class. Its material is what you add to that course.")


@class_.command("join")
@click.argument("code", nargs=-1, required=True)
@click.option("--as", "shown", metavar="NAME", help="Your name, as the teacher sees it. [default: the learner's]")
@invoked
async def join_class(call: Invocation, code: tuple[str, ...], shown: str | None) -> None:
    """Join a class by its code or its link."""
    async with call.connect() as bus:
        joined = await bus.classes.join(" ".join(code), member_name=shown)
    call.show(joined, "\n".join([f"You are in {joined.name}, taught by {joined.teacher_name}.", *joined.notices]))


@class_.command("leave")
@click.argument("name")
@invoked
async def leave_class(call: Invocation, name: str) -> None:
    """Leave a class. You lose its material, and keep your own notes, cards, plans and threads."""
    async with call.connect() as bus:
        left = await bus.classes.leave(name)
    call.show(left, f"You have left {left.name}. Your own notes, cards, plans and threads stay.")


@class_.command("members")
@click.argument("name")
@invoked
async def list_members(call: Invocation, name: str) -> None:
    """List the members of a class that you teach."""
    async with call.connect() as bus:
        found = await bus.classes.members(name)
    lines = (each.name if each.name == each.learner else f"{each.name} ({each.learner})" for each in found)
    call.show(found, "\n".join(lines) or "Nobody has joined yet.")


@class_.command("remove")
@click.argument("name")
@click.argument("member")
@invoked
async def remove_member(call: Invocation, name: str, member: str) -> None:
    """Remove a member. The present code does not let them back in."""
    async with call.connect() as bus:
        removed = await bus.classes.remove(name, member)
    call.show(removed, f"Removed {removed.name}. They can rejoin only with a renewed code.")


@class_.command("renew")
@click.argument("name")
@invoked
async def renew_code(call: Invocation, name: str) -> None:
    """Give a class a new code. Members stay."""
    async with call.connect() as bus:
        renewed = await bus.classes.renew(name)
    _invite(call, renewed, f"The old code and link of {renewed.name} no longer work.")


@class_.command("delete")
@click.argument("name")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@invoked
async def delete_class(call: Invocation, name: str, yes: bool) -> None:
    """Delete a class, with its assignments and their results. You keep the course and its documents."""
    if not yes and not (call.interactive and click.confirm(f"Delete the class {name}, with its results?")):
        raise Failed("Nothing was deleted. Add --yes to delete without being asked.")
    async with call.connect() as bus:
        deleted = await bus.classes.delete(name)
    call.show(deleted, f"{deleted.name} is no longer a class. Its documents are yours alone.")


async def _list(call: Invocation) -> None:
    async with call.connect() as bus:
        found = await bus.classes.list()
    lines = (
        f"{each.name}: you teach it, code {each.code}" if each.code else f"{each.name}: taught by {each.teacher_name}"
        for each in found
    )
    call.show(found, "\n".join(lines) or "You are in no class. Try `studybus class join CODE` or `class create NAME`.")


def _invite(call: Invocation, taught: Class, news: str) -> None:
    roster = live_roster(call.settings.home)
    link = f"{(roster and roster.web_url) or call.settings.group(WebAddress).url}/#/join/{taught.code}"
    lines = [news, *taught.notices, f"Code  {taught.code}", f"Link  {link}"]
    call.show({**taught.model_dump(), "link": link}, "\n".join(lines))
