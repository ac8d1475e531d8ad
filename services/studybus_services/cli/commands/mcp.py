"""`mcp`: studybus as a tool of other assistants."""

import click

from studybus_services.cli.invocation import Invocation, invoked


@click.command()
@invoked
async def mcp(call: Invocation) -> None:
    """Serve search, ask and quiz over standard input and output, as the learner given."""
    from studybus_services.cli.mcp_server import build_server

    if call.interactive:
        call.note("This waits for an MCP client on standard input. Name `studybus mcp` in your assistant's settings.")
    await build_server(call.connect).run_stdio_async()
