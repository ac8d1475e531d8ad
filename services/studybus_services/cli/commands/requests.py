"""`result` and `trace`."""

import click

from studybus.contracts.artifacts import Quiz
from studybus.errors import Failed
from studybus_services.cli import rendering
from studybus_services.cli.invocation import FAILED, Invocation, invoked

_UNFINISHED = {
    "queued": "waits for your earlier requests",
    "running": "is still running",
    "paused": "waits for approval",
}


@click.command()
@click.argument("request")
@invoked
async def result(call: Invocation, request: str) -> int:
    """Show a request's outcome, without waiting for one."""
    async with call.connect() as bus:
        exchange = await bus.exchange(request)
    end = exchange.finished
    if end is None:
        raise Failed(f"Request {request} {_UNFINISHED[exchange.state]}.", code="unfinished")
    if call.json:
        call.print_json(end)
    else:
        console = rendering.console()
        for artifact in end.artifacts:
            console.print(rendering.artifact_view(artifact))
            if isinstance(artifact, Quiz):
                console.print(rendering.how_to_answer(artifact))
        console.print(rendering.closing_view(end))
    if end.error:
        call.note(end.error.message)
    return 0 if end.status == "done" else FAILED


@click.command()
@click.argument("request")
@invoked
async def trace(call: Invocation, request: str) -> None:
    """Show a request's handoffs as a waterfall. No tracing backend is needed."""
    async with call.connect() as bus:
        waterfall = await bus.trace(request)
    if call.json:
        call.print_json(waterfall)
    else:
        rendering.console().print(rendering.waterfall_view(waterfall))
