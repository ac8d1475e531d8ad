"""`approvals`, `approve`, `deny` and `cancel`."""

import click

from studybus.errors import Failed
from studybus_services.cli.invocation import Invocation, invoked
from studybus_services.cli.watching import describe_approval

_which_approval = click.option("--approval", metavar="ID", help="Act only if this is the approval that waits.")


@click.command()
@invoked
async def approvals(call: Invocation) -> None:
    """List what waits for your approval."""
    async with call.connect() as bus:
        waiting = await bus.approvals()
    lines = (f"{each.request}  {describe_approval(each)} (until {each.expires:%d %b %H:%M} UTC)" for each in waiting)
    call.show(waiting, "\n".join(lines) or "Nothing waits for your approval.")


@click.command()
@click.argument("request")
@_which_approval
@invoked
async def approve(call: Invocation, request: str, approval: str | None) -> None:
    """Let the request's waiting tool call or delegation run, with exactly the arguments shown."""
    await _decide(call, request, approval, approved=True)


@click.command()
@click.argument("request")
@_which_approval
@invoked
async def deny(call: Invocation, request: str, approval: str | None) -> None:
    """Refuse what the request waits for. It goes on without a tool call or a delegation; a refused step ends it."""
    await _decide(call, request, approval, approved=False)


@click.command()
@click.argument("request")
@invoked
async def cancel(call: Invocation, request: str) -> None:
    """Stop a request, and any model call that it has in flight."""
    async with call.connect() as bus:
        await bus.cancel(request)
    call.show({"request": request, "state": "cancelled"}, f"Cancelled {request}.")


async def _decide(call: Invocation, request: str, approval: str | None, approved: bool) -> None:
    async with call.connect() as bus:
        asked = (await bus.exchange(request)).approval
        if asked is None:
            raise Failed(f"Request {request} is not waiting for an approval.", code="too_late")
        await (bus.approve if approved else bus.deny)(request, approval or asked.approval)
    state = "approved" if approved else "denied"
    call.show(asked.model_copy(update={"state": state}), f"{state.capitalize()}: {describe_approval(asked)}")
