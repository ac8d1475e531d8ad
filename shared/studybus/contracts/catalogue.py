"""How an agent introduces itself to the router."""

from typing import Any

from pydantic import Field

from studybus.contracts.records import Record


class AgentCard(Record):
    name: str
    description: str
    examples: list[str] = Field(description="Requests that it should get, in a learner's words")
    task_schema: dict[str, Any]
    routable: bool = True
    missing: bool = Field(default=False, description="Nobody has served it for a while, so it is not offered")
