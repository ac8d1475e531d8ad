"""`threads` and `memory`."""

import click

from studybus_services.cli import rendering
from studybus_services.cli.invocation import Invocation, invoked


@click.group(invoke_without_command=True)
@click.option("--limit", type=click.IntRange(1, 500), default=50, show_default=True)
@invoked
async def threads(call: Invocation, limit: int) -> None:
    """List your conversations, the latest first. Go on with one by `ask --thread ID`."""
    async with call.connect() as bus:
        found = await bus.threads(limit)
    lines = (f"{each.id}  {each.updated.astimezone():%Y-%m-%d %H:%M}  {each.title}" for each in found)
    call.show(found, "\n".join(lines) or "There are no conversations yet.")


@threads.command("show")
@click.argument("thread")
@invoked
async def show_thread(call: Invocation, thread: str) -> None:
    """Print a conversation."""
    async with call.connect() as bus:
        found = await bus.thread(thread)
    if call.json:
        return call.print_json(found)
    console = rendering.console()
    for exchange in found.exchanges:
        asked, end = exchange.text or ", ".join(step.agent for step in exchange.steps), exchange.finished
        console.print(rendering.plain(f"> {asked}\n", "bold cyan"))
        for artifact in end.artifacts if end else ():
            console.print(rendering.artifact_view(artifact))
        if end is None or end.error:
            console.print(rendering.plain(f"{end.error.message if end and end.error else exchange.state}\n", "italic"))
    return None


@threads.command("delete")
@click.argument("thread")
@invoked
async def delete_thread(call: Invocation, thread: str) -> None:
    """Delete a conversation and what it made. Cards, plans and remembered facts stay."""
    async with call.connect() as bus:
        await bus.delete_thread(thread)
    call.show({"deleted": thread}, f"Deleted {thread}.")


@click.group(invoke_without_command=True)
@invoked
async def memory(call: Invocation) -> None:
    """List the lasting facts that you have stated: level, goals, exam dates and preferences."""
    async with call.connect() as bus:
        facts = await bus.memory()
    call.show(facts, "\n".join(f"{fact.id:24}{fact.text}" for fact in facts) or "Nothing is remembered about you.")


@memory.command("delete")
@click.argument("fact")
@invoked
async def delete_fact(call: Invocation, fact: str) -> None:
    """Forget one fact."""
    async with call.connect() as bus:
        await bus.forget(fact)
    call.show({"deleted": fact}, f"Forgot {fact}.")
