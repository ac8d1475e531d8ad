"""`dead-letters`."""

import click

from studybus.contracts.history import GET_REQUEST, LIST_DEAD_LETTERS, ById, DeadLetterQuery
from studybus.errors import NotFound
from studybus_services.cli.invocation import Invocation, invoked


@click.group("dead-letters", invoke_without_command=True)
@click.option("--all", "every_learner", is_flag=True, help="Of every learner.")
@invoked
async def dead_letters(call: Invocation, every_learner: bool) -> None:
    """List the messages that kept failing. --json includes each message."""
    async with call.connect() as bus:
        letters = (await bus.call(LIST_DEAD_LETTERS, DeadLetterQuery(every_learner=every_learner))).letters
    lines = (f"{x.time:%Y-%m-%d %H:%M}  {x.learner}  {x.request}  {x.agent}, hop {x.hop}: {x.cause}" for x in letters)
    call.show(letters, "\n".join(lines) or "There are no dead letters.")


@dead_letters.command()
@click.argument("request")
@invoked
async def retry(call: Invocation, request: str) -> None:
    """Run the request again from its start, as a new request that names the old."""
    async with call.connect() as bus:
        if all(letter.request != request for letter in (await bus.call(LIST_DEAD_LETTERS, DeadLetterQuery())).letters):
            raise NotFound(f"{call.learner} has no dead letter for request {request}.")
        old = await bus.call(GET_REQUEST, ById(id=request))
        sent = await bus.send(old.model_copy(update={"id": None, "retry_of": request}))
    call.show(
        sent.model_dump() | {"retry_of": request}, f"Sent as {sent.request}. See `studybus result {sent.request}`."
    )
