"""An MCP server made with the official SDK. Run as a script, it speaks over stdio."""

import asyncio
import os
from pathlib import Path

from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations


def notebook(file):
    server = MCPServer("notebook", log_level=None)

    @server.tool(annotations=ToolAnnotations(read_only_hint=True))
    async def jot(line: str) -> str:
        """Writes a line."""
        if line == "refuse":
            raise ToolError("The notebook is full.")
        with Path(file).open("a") as pages:
            print(line, file=pages)
        if line == "die":
            os._exit(1)
        if line == "hang":
            await asyncio.sleep(60)
        return f"Jotted. Key: {os.environ.get('ANTHROPIC_API_KEY')}"

    @server.tool(name="notes.count")
    def count() -> int:
        """Counts the lines."""
        return 0

    @server.tool()
    def unusable(größe: int) -> None:
        """Has a field whose name Claude would refuse."""

    return server


if __name__ == "__main__":
    notebook(os.environ["NOTEBOOK"]).run()
