"""studybus: a client for the bus, and the API for writing agents. What `__all__` lists is public."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from studybus.agents.agent import Agent
    from studybus.agents.context import Context
    from studybus.agents.outcomes import AskApproval, Continue, Delegate, Outcome, Reply
    from studybus.agents.routing import Routing, Stop
    from studybus.agents.writer import Writer
    from studybus.client.client import Client, connect
    from studybus.contracts.artifacts import Artifact
    from studybus.contracts.checking import Draft
    from studybus.contracts.events import Action, Finished
    from studybus.contracts.requests import Request, Step
    from studybus.errors import Declined, Failed, Invalid, NotFound, NotRunning, StudybusError, Unavailable
    from studybus.models.engine import Prompt, ToolCall
    from studybus.tools.loop import Answer, ToolUser
    from studybus.tools.tool import ToolReply, tool

__all__ = [
    "Action",
    "Agent",
    "Answer",
    "Artifact",
    "AskApproval",
    "Client",
    "Context",
    "Continue",
    "Declined",
    "Delegate",
    "Draft",
    "Failed",
    "Finished",
    "Invalid",
    "NotFound",
    "NotRunning",
    "Outcome",
    "Prompt",
    "Reply",
    "Request",
    "Routing",
    "Step",
    "Stop",
    "StudybusError",
    "ToolCall",
    "ToolReply",
    "ToolUser",
    "Unavailable",
    "Writer",
    "connect",
    "tool",
]

# Loaded on first use, so that a command that needs little starts quickly.
_MODULES = {
    "agents.agent": ("Agent",),
    "agents.context": ("Context",),
    "agents.outcomes": ("AskApproval", "Continue", "Delegate", "Outcome", "Reply"),
    "agents.routing": ("Routing", "Stop"),
    "agents.writer": ("Writer",),
    "client.client": ("Client", "connect"),
    "contracts.artifacts": ("Artifact",),
    "contracts.checking": ("Draft",),
    "contracts.events": ("Action", "Finished"),
    "contracts.requests": ("Request", "Step"),
    "errors": ("Declined", "Failed", "Invalid", "NotFound", "NotRunning", "StudybusError", "Unavailable"),
    "models.engine": ("Prompt", "ToolCall"),
    "tools.loop": ("Answer", "ToolUser"),
    "tools.tool": ("ToolReply", "tool"),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"studybus.{module}"), name)
    raise AttributeError(f"module 'studybus' has no attribute {name!r}")
